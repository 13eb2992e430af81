package dev.thresh.apps.events;

import dev.thresh.io.calendar.Cycle;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The convex combination of several left-out predictions that has the least squared error
 * (stacking). Negative weights are barred, since they could take a value back out of its own mean.
 */
final class Blend {
  /** The weights are found from so many ticks, in runs of a length that no cycle shares. */
  private static final int SAMPLE = 20_000;

  private static final int RUN = 101;

  private static final int SWEEPS = 30;

  private final List<float[]> predictions = new ArrayList<>();
  private final double[][] errors;
  private final double[] shares;

  /** The part of the squared error of 0 that the best constant would remove. */
  private double offset;

  /**
   * Blends 0, some seasonal means and any other prediction.
   *
   * @param weights those of the values in each mean
   * @param precisions those of the errors in the loss
   */
  Blend(
      List<SeasonalMean> seasonalMeans,
      float @Nullable [] other,
      double[] values,
      double[] weights,
      double[] precisions) {
    float[] coarser = new float[values.length];
    predictions.add(coarser);
    for (SeasonalMean seasonalMean : seasonalMeans) {
      predictions.add(seasonalMean.mean(values, weights, coarser));
      coarser = seasonalMean.isPlain() ? predictions.getLast() : coarser;
    }
    if (other != null) {
      predictions.add(other);
    }
    errors = errorProducts(values, precisions);
    shares = onSimplex(errors);
  }

  double[] prediction() {
    double[] sum = new double[predictions.getFirst().length];
    for (int j = 1; j < shares.length; j++) {
      float[] prediction = predictions.get(j);
      for (int t = 0; t < sum.length; t++) {
        sum[t] += shares[j] * prediction[t];
      }
    }
    return sum;
  }

  /** The cycles of which a seasonal mean predicts clearly better than all those of shorter ones. */
  Set<Cycle> shown(List<SeasonalMean> seasonalMeans) {
    Set<Cycle> shown = EnumSet.noneOf(Cycle.class);
    double shorter = errors[0][0] - offset;
    double least = shorter;
    for (int i = 0; i < seasonalMeans.size(); i++) {
      Cycle cycle = seasonalMeans.get(i).cycle();
      shorter = i > 0 && cycle != seasonalMeans.get(i - 1).cycle() ? least : shorter;
      // One that fades also follows the level, with no cycle at all.
      least = seasonalMeans.get(i).decay() < 1 ? least : Math.min(least, errors[i + 1][i + 1]);
      if (least < shorter * (0.99 - 4.0 / predictions.getFirst().length)) {
        shown.add(cycle);
      }
    }
    return shown;
  }

  private double[][] errorProducts(double[] values, double[] precisions) {
    int count = predictions.size();
    double[][] products = new double[count][count];
    double[] own = new double[count];
    int stride = Math.ceilDiv(values.length, SAMPLE);
    double sum = 0;
    double weight = Double.MIN_NORMAL;
    for (int t = 0; t < values.length; t += (t + 1) % RUN == 0 ? 1 + (stride - 1) * RUN : 1) {
      sum += precisions[t] * values[t];
      weight += precisions[t];
      for (int i = 0; i < count && precisions[t] > 0; i++) {
        own[i] = values[t] - predictions.get(i)[t];
        for (int j = 0; j <= i; j++) {
          products[i][j] += precisions[t] * own[i] * own[j];
        }
      }
    }
    for (int i = 0; i < count; i++) {
      for (int j = 0; j < i; j++) {
        products[j][i] = products[i][j];
      }
    }
    offset = sum * sum / weight;
    return products;
  }

  /** Minimises w'Gw by moving weight between pairs, from the best single prediction. */
  private static double[] onSimplex(double[][] gram) {
    int count = gram.length;
    int best = 0;
    for (int i = 0; i < count; i++) {
      best = gram[i][i] < gram[best][best] ? i : best;
    }
    double[] shares = new double[count];
    shares[best] = 1;
    double[] slopes = gram[best].clone();
    for (int pair = 0; pair < SWEEPS * count * count; pair++) {
      int i = pair % count;
      int j = pair / count % count;
      double curvature = gram[i][i] + gram[j][j] - 2 * gram[i][j];
      if (j < i && curvature > 1e-12 * gram[i][i]) {
        double move =
            Math.max(-shares[i], Math.min(shares[j], (slopes[j] - slopes[i]) / curvature));
        shares[i] += move;
        shares[j] -= move;
        for (int k = 0; move != 0 && k < count; k++) {
          slopes[k] += move * (gram[i][k] - gram[j][k]);
        }
      }
    }
    return shares;
  }
}

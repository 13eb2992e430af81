package dev.thresh.apps.events;

import dev.thresh.Workers;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The series whose departures go with one series' own, as thermometers share the weather. Their
 * median predicts it, and no single one of them can mislead that.
 *
 * @param members their indices; one that goes the opposite way has the complement, ~index
 * @param slope that of the series' departures on the median
 * @param rest the standard deviation that this leaves
 */
@SuppressWarnings("ArrayRecordComponent")
record Peers(int[] members, double slope, double rest) {
  static final int MOST = 15;
  static final Peers NONE = new Peers(new int[0], 0, 1);

  private static final int LEAST = 3;

  /** Peers are sought among so many neighbouring series, at so many ticks. */
  private static final int GROUP = 500;

  private static final int TICKS = 4000;

  private static final double LEAST_CORRELATION = 0.1;

  /** Medians are taken of so many ticks at a time, in fixed point with this unit. */
  private static final int CHUNK = 512;

  private static final float FIXED = 1 << 16;

  /** For each series, the members; the departures are NaN in events. */
  static List<int[]> choose(List<float[]> usual, double[] redundancies, Workers workers) {
    int groups = Math.ceilDiv(usual.size(), GROUP);
    return workers
        .map(
            groups,
            g ->
                choose(
                    usual,
                    redundancies,
                    (int) ((long) g * usual.size() / groups),
                    (int) ((g + 1L) * usual.size() / groups)))
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  /** Regresses a series' usual departures on the median of these members. */
  static Peers fit(int[] members, float[] own, List<float[]> usual) {
    float[] median = new Peers(members, 1, 1).predict(usual, own.length);
    double[] sums = {1e-9, 0, 1e-9, 0};
    for (int t = 0; t < own.length; t++) {
      if (!Float.isNaN(own[t] + median[t])) {
        sums[0] += median[t] * median[t];
        sums[1] += median[t] * own[t];
        sums[2] += own[t] * own[t];
        sums[3]++;
      }
    }
    double explained = sums[1] * sums[1] / sums[0];
    return explained < 0.02 * sums[2]
        ? NONE
        : new Peers(
            members, sums[1] / sums[0], Math.sqrt(Math.max(1e-4, (sums[2] - explained) / sums[3])));
  }

  boolean isEmpty() {
    return members.length == 0;
  }

  /** The departures that they predict; NaN where most are absent or in events. */
  float[] predict(List<float[]> usual, int ticks) {
    float[] predicted = new float[ticks];
    Arrays.fill(predicted, Float.NaN);
    int size = members.length;
    int[][] lanes = new int[size][Math.min(CHUNK, ticks)];
    for (int from = 0; from < ticks && size > 0; from += CHUNK) {
      int count = Math.min(CHUNK, ticks - from);
      int[] absent = new int[count];
      for (int i = 0; i < size; i++) {
        int member = members[i];
        load(
            usual.get(member < 0 ? ~member : member),
            from,
            member < 0 ? -FIXED : FIXED,
            lanes[i],
            absent);
      }
      // An odd-even transposition sort of all the ticks at once, which has no branch to mispredict.
      for (int round = 0; round < size; round++) {
        for (int i = round % 2; i + 1 < size; i += 2) {
          order(lanes[i], lanes[i + 1]);
        }
      }
      for (int t = 0; t < count; t++) {
        if (size - absent[t] >= LEAST && 2 * absent[t] < size) {
          predicted[from + t] =
              (float)
                  (slope / FIXED / 2 * ((double) lanes[(size - 1) / 2][t] + lanes[size / 2][t]));
        }
      }
    }
    return predicted;
  }

  /** Absent values go to either end in turn, which leaves the median in the middle. */
  private static void load(float[] values, int from, float scale, int[] into, int[] absent) {
    for (int t = 0; t < absent.length; t++) {
      float value = values[from + t];
      if (Float.isNaN(value)) {
        into[t] = absent[t]++ % 2 == 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
      } else {
        into[t] = (int) (value * scale);
      }
    }
  }

  private static void order(int[] low, int[] high) {
    for (int t = 0; t < low.length; t++) {
      int one = low[t];
      int other = high[t];
      low[t] = Math.min(one, other);
      high[t] = Math.max(one, other);
    }
  }

  private static List<int[]> choose(List<float[]> usual, double[] redundancies, int from, int to) {
    int ticks = usual.getFirst().length;
    Matrix sample = Matrix.zeros(Precision.SINGLE, Math.min(ticks, TICKS), to - from);
    int[] counts = new int[to - from];
    for (int s = from; s < to; s++) {
      for (int i = 0; i < sample.rows(); i++) {
        float value = usual.get(s)[(int) ((long) i * ticks / sample.rows())];
        sample.set(i, s - from, Float.isNaN(value) ? 0 : Math.clamp(value, -3, 3));
        counts[s - from] += Float.isNaN(value) ? 0 : 1;
      }
    }
    Matrix gram = sample.transpose().times(sample);
    double significant = NullDistribution.deviate(0.02 / (to - from));
    List<int[]> chosen = new ArrayList<>();
    for (int s = 0; s < to - from; s++) {
      int own = s;
      double[] correlations = new double[to - from];
      Arrays.setAll(
          correlations,
          j -> gram.get(own, j) / Math.sqrt(gram.get(own, own) * gram.get(j, j) + 1e-30));
      double independent = counts[s] / Math.max(1, redundancies[from + s] * sample.rows() / ticks);
      double least = Math.max(LEAST_CORRELATION, Math.tanh(significant / Math.sqrt(independent)));
      int[] members =
          IntStream.range(0, to - from)
              .filter(j -> j != own && Math.abs(correlations[j]) > least)
              .boxed()
              .sorted(Comparator.comparingDouble(j -> -Math.abs(correlations[j])))
              .limit(MOST)
              .mapToInt(j -> correlations[j] < 0 ? ~(from + j) : from + j)
              .toArray();
      chosen.add(members.length < LEAST ? new int[0] : members);
    }
    return chosen;
  }
}

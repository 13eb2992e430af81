package dev.thresh.fit;

import dev.thresh.linalg.Buffer;
import dev.thresh.model.split.Split;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import dev.thresh.tensor.modes.Separable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Looks for a sparse term of rank one among the outliers, by cross approximation. The fibres
 * through one of its entries predict the rest, s[i', j'] = s[i', j] s[i, j'] / s[i, j], which
 * damage seldom bears out. So it shows a term of a few dozen entries among thousands of spikes.
 */
final class Cross {
  /** The outliers are held as a dense tensor, of at most so many entries. */
  private static final int LARGEST = 1 << 20;

  /** The search ends after about so many looks at an entry. */
  private static final long BUDGET = 1 << 23;

  /** A prediction is borne out within this share of itself. */
  private static final double CLOSE = 0.25;

  /** A term has so many predictions borne out, and this share of them beyond chance. */
  private static final int LEAST_HITS = 6;

  private static final double LEAST_SHARE = 0.4;

  private final Shape shape;
  private final double[] outliers;
  private final double smallest;
  private final double density;
  private long looks;

  /** An outlier on a fibre through the pivot, so many entries from it. */
  private record Arm(int mode, int index, int distance, double ratio) {}

  private record Term(int pivot, List<Arm> arms, int hits) {}

  private Cross(Shape shape, double[] outliers) {
    this.shape = shape;
    this.outliers = outliers;
    var sizes = Arrays.stream(outliers).map(Math::abs).filter(s -> s > 0).summaryStatistics();
    smallest = sizes.getMin();
    density = (double) sizes.getCount() / outliers.length;
  }

  /** The term that predicts the most outliers below a size, divided by a unit. Takes a sweep. */
  static Optional<Separable> find(Sweeper data, Split split, double unit, double most) {
    return data.shape().size() > LARGEST
        ? Optional.empty()
        : new Cross(data.shape(), data.run(new Outliers(split))).best(unit, most);
  }

  /** How many of a term's loadings are not zero. */
  static double loadings(Separable term) {
    return IntStream.range(0, term.shape().order())
        .mapToDouble(mode -> Arrays.stream(term.mode(mode)).filter(value -> value != 0).count())
        .sum();
  }

  private Optional<Separable> best(double unit, double most) {
    var best = new Term(0, List.of(), LEAST_HITS - 1);
    for (int pivot = 0; pivot < outliers.length && looks < BUDGET; pivot++) {
      double size = Math.abs(outliers[pivot]);
      Term term = size > 0 && size < most ? through(pivot) : best;
      best = term.hits > best.hits ? term : best;
    }
    Term found = best;
    Separable term = Separable.of(shape, (mode, i) -> i == index(found.pivot, mode) ? 1 : 0);
    found.arms.forEach(arm -> term.mode(arm.mode)[arm.index] = arm.ratio);
    Buffer.wrap(term.mode(0)).scale(outliers[found.pivot] / unit, shape.length(0));
    return found.arms.isEmpty() ? Optional.empty() : Optional.of(term);
  }

  /** The term through a pivot, with those arms whose predictions are borne out. */
  private Term through(int pivot) {
    List<Arm> all = arms(pivot);
    List<Arm> kept = new ArrayList<>();
    int total = 0;
    for (Arm arm : all) {
      int hits = 0;
      int tests = 0;
      for (Arm other : all) {
        double predicted = outliers[pivot] * arm.ratio * other.ratio;
        if (other.mode != arm.mode && Math.abs(predicted) > smallest) {
          tests++;
          double found = outliers[pivot + arm.distance + other.distance];
          hits += Math.abs(found / predicted - 1) < CLOSE ? 1 : 0;
        }
      }
      if (hits > (LEAST_SHARE + density) * tests) {
        kept.add(arm);
        total += hits;
      }
    }
    looks += (long) all.size() * all.size();
    return new Term(pivot, kept, total / 2);
  }

  private List<Arm> arms(int pivot) {
    List<Arm> arms = new ArrayList<>();
    for (int mode = 0; mode < shape.order(); mode++) {
      int own = index(pivot, mode);
      for (int index = 0; index < shape.length(mode); index++, looks++) {
        int distance = (int) ((index - own) * shape.stride(mode));
        if (distance != 0 && outliers[pivot + distance] != 0) {
          arms.add(new Arm(mode, index, distance, outliers[pivot + distance] / outliers[pivot]));
        }
      }
    }
    return arms;
  }

  private int index(int entry, int mode) {
    return (int) (entry / shape.stride(mode) % shape.length(mode));
  }

  private record Outliers(Split split) implements Pass<double[]> {
    @Override
    public double[] visit(TensorSource data, Box block) {
      double[] outliers = new double[(int) data.shape().size()];
      Tensor dense = Tensor.wrap(outliers, data.shape().lengths());
      split.visit(data, block, (tile, _, _, sparse) -> dense.write(tile, sparse));
      return outliers;
    }

    @Override
    public double[] merge(double[] total, double[] next) {
      Buffer.wrap(total).add(1, Buffer.wrap(next), total.length);
      return total;
    }
  }
}

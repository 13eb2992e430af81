package dev.thresh.bench;

import dev.thresh.Workers;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Cp;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Tucker;
import dev.thresh.solve.Solver;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/** A CP model of 2 to 4 modes with the statistics of one kind of measurement, drawn from a seed. */
final class MeasuredProblem implements Problem {
  /**
   * An answer is right within this factor of least squares that is told the ranks and sees no
   * spike.
   */
  private static final double SLACK = 2;

  private final long seed;
  private final Measurement kind;
  private final Shape shape;
  private final int rank;
  private final double spikes;
  private final double usualNoise;
  private final SplittableRandom random;

  /** Each slice of the last mode is multiplied by its unit, and then has its offset added. */
  private final double[] units;

  private final double[] offsets;
  private final double[] truth;
  private final double[] readings;
  private final double[] data;

  MeasuredProblem(long seed) {
    this.seed = seed;
    random = new SplittableRandom(seed);
    List<Measurement> kinds = List.of(Measurement.values());
    kind = kinds.get((int) (seed % kinds.size()));
    shape = drawShape();
    rank =
        kind == Measurement.SMALL_TABLE
            ? 1
            : random.nextInt(
                kind == Measurement.ROUNDED ? 2 : 1, kind == Measurement.MIXED_UNITS ? 3 : 6);
    spikes = random.nextBoolean() ? 0 : random.nextDouble(0.005, 0.05);
    usualNoise = Math.pow(10, random.nextDouble(-2, -0.8));
    int length = shape.length(shape.order() - 1);
    boolean mixed = kind == Measurement.MIXED_UNITS;
    double offset =
        kind == Measurement.LARGE_OFFSET
            ? Math.pow(10, random.nextDouble(2, 8))
            : kind == Measurement.DARK_LEVEL ? 500 : 0;
    units = random.doubles(length, -3, 3).map(x -> mixed ? Math.pow(10, x) : 1).toArray();
    offsets =
        Arrays.stream(units)
            .map(unit -> mixed ? unit * Math.pow(10, random.nextDouble(3)) : offset)
            .toArray();
    truth = drawSignal();
    readings = new double[truth.length];
    data = new double[truth.length];
    for (int i = 0; i < truth.length; i++) {
      double deviation = kind.deviation(truth[i], usualNoise, 5 * (i % length) < length);
      readings[i] = kind.read(truth[i], deviation, random);
      double spike = random.nextDouble() < spikes ? deviation * random.nextDouble(20, 80) : 0;
      data[i] =
          isHidden(i)
              ? Double.NaN
              : (readings[i] + spike) * units[i % length] + offsets[i % length];
    }
  }

  private Shape drawShape() {
    if (kind == Measurement.SMALL_TABLE) {
      return Shape.of(random.nextInt(10, 40), random.nextInt(6, 14));
    }
    int order =
        kind == Measurement.MISSING_FIBRES || kind == Measurement.MOSTLY_MISSING
            ? 3
            : random.nextInt(2, 5);
    double entries =
        (kind == Measurement.MOSTLY_MISSING ? 5 : 1) * Math.pow(10, random.nextDouble(4.3, 5.4));
    int last =
        kind == Measurement.NARROW_PEAKS
            ? random.nextInt(100, 300)
            : kind == Measurement.MIXED_UNITS ? random.nextInt(order == 2 ? 10 : 5, 20) : 0;
    double side =
        last > 0 ? Math.pow(entries / last, 1.0 / (order - 1)) : Math.pow(entries, 1.0 / order);
    int[] lengths = new int[order];
    Arrays.setAll(lengths, _ -> (int) Math.max(6, side * Math.exp(random.nextDouble(-0.5, 0.5))));
    lengths[order - 1] = last > 0 ? last : lengths[order - 1];
    return Shape.of(lengths);
  }

  private double[] drawSignal() {
    List<Matrix> factors = new ArrayList<>();
    for (int mode = 0; mode < shape.order(); mode++) {
      Matrix factor = Matrix.zeros(Precision.DOUBLE, shape.length(mode), rank);
      for (int j = 0; j < rank; j++) {
        double centre = (j + random.nextDouble(0.2, 0.8)) / rank;
        for (int i = 0; i < factor.rows(); i++) {
          factor.set(
              i, j, kind.factor(mode, shape.order(), (double) i / factor.rows(), centre, random));
        }
      }
      factors.add(factor);
    }
    double[] ones = new double[rank];
    Arrays.fill(ones, 1);
    Tensor signal = new Cp(ones, factors).toTensor();
    double size = Algebra.parallel().norm(signal) / Math.sqrt((double) shape.size());
    return Arrays.stream(signal.toArray())
        .map(x -> x * kind.size() / Math.max(size, 1e-9))
        .toArray();
  }

  private boolean isHidden(int entry) {
    boolean corner = true;
    for (int mode = 0; mode < shape.order(); mode++) {
      corner &= entry / shape.stride(mode) % shape.length(mode) < shape.length(mode) / 2;
    }
    long fibre = entry / shape.length(shape.order() - 1);
    return switch (kind) {
      case MISSING_CORNER -> corner;
      case MISSING_FIBRES -> new SplittableRandom(seed * 7919 + fibre).nextDouble() < 0.4;
      case MOSTLY_MISSING -> random.nextDouble() < 0.95;
      default -> false;
    };
  }

  @Override
  public String family() {
    return kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  @Override
  public Outcome solve(Solver<?, ?> solver) {
    Decomposition<?> result = solver.decompose(Tensor.wrap(data, shape.lengths()));
    double[] low = result.lowRank().toArray();
    double[] sparse = result.sparse().toArray();
    int observed = 0;
    int accused = 0;
    for (int i = 0; i < low.length; i++) {
      int slice = i % units.length;
      low[i] = (low[i] - offsets[slice]) / units[slice];
      observed += Double.isNaN(data[i]) ? 0 : 1;
      accused += sparse[i] != 0 && data[i] == readings[i] * units[slice] + offsets[slice] ? 1 : 0;
    }
    // The oracle sees every entry, and need not find the offset.
    double handicap =
        Math.sqrt((double) low.length / observed * (offsets[0] == 0 ? 1 : 1 + 1.0 / rank));
    handicap *= kind == Measurement.MISSING_CORNER ? 1.3 : 1;
    int[] ranks = new int[shape.order()];
    Arrays.fill(ranks, rank);
    Tensor clean = Tensor.wrap(truth, shape.lengths());
    Tensor oracle =
        Tucker.hosvd(Tensor.wrap(readings, shape.lengths()), ranks, new Algebra(new Workers(1)))
            .toTensor();
    double ratio =
        Planted.error(clean, Tensor.wrap(low, shape.lengths()))
            / Planted.error(clean, oracle)
            / handicap;
    boolean right = !(ratio > SLACK) && accused <= 2 + 0.01 * observed;
    return new Outcome(
        this,
        result,
        right,
        String.format(
            Locale.ROOT, "%.2f times the oracle's error, %d false outliers", ratio, accused));
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "seed %d: %s, %s of rank %d, noise %.2f, %.1f%% spikes",
        seed,
        family(),
        shape,
        rank,
        usualNoise,
        100 * spikes);
  }
}

package dev.thresh.bench;

import dev.thresh.model.Cp;
import dev.thresh.model.Decomposition;
import dev.thresh.solve.Solver;
import dev.thresh.synthetic.Planted;
import dev.thresh.synthetic.PlantedCp;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A planted problem drawn from a seed: 2 to 5 modes, ranks up to 60, and any conditioning, noise,
 * outliers and gaps, from easy to hopeless.
 *
 * @param spike the outliers are uniform from {@code leastSpike} to 1 times this times the largest
 *     entry
 */
record RecoveryProblem(
    long seed,
    Shape shape,
    Shape ranks,
    double condition,
    double noise,
    double outliers,
    double leastSpike,
    double spike,
    double missing)
    implements Problem {
  private static final int HIGHEST_RANK = 60;
  private static final int[] ORDERS = {2, 2, 3, 3, 3, 3, 4, 5};
  private static final double[] SPIKES = {0.1, 1, 1, 1, 10, 1e4};

  /** Either sign, one sign, and one sign with nothing small. */
  private static final double[] LEAST_SPIKES = {-1, -1, 0, 0.5};

  /** Two problems in three keep to the shares and the conditioning of the promise. */
  static RecoveryProblem draw(long seed, boolean trilinear) {
    var random = new SplittableRandom(seed);
    boolean mild = random.nextInt(3) > 0;
    int order = ORDERS[random.nextInt(ORDERS.length)];
    double side = Math.pow(random.nextDouble(3e4, 3e5), 1.0 / order);
    int[] lengths = new int[order];
    Arrays.setAll(lengths, _ -> (int) (side * Math.exp(random.nextDouble(-0.7, 0.7))));
    return new RecoveryProblem(
        seed,
        Shape.of(lengths),
        trilinear ? Shape.of(random.nextInt(1, 9)) : drawRanks(lengths, random),
        random.nextBoolean() ? 1 : Math.pow(mild ? 100 : 1e4, random.nextDouble()),
        random.nextInt(4) > 0 ? 0 : Math.pow(10, random.nextDouble(-5, -1)),
        random.nextDouble(mild ? 0.3 : 0.7),
        LEAST_SPIKES[random.nextInt(LEAST_SPIKES.length)],
        SPIKES[random.nextInt(SPIKES.length)],
        random.nextBoolean() ? 0 : random.nextDouble(mild ? 0.5 : 0.95));
  }

  /** Mostly up to 12, sometimes up to 60, and sometimes at the extremes: tiny or full. */
  private static Shape drawRanks(int[] lengths, SplittableRandom random) {
    int most = random.nextInt(4) == 0 ? HIGHEST_RANK : 12;
    boolean extreme = lengths.length > 2 && random.nextInt(5) == 0;
    int[] ranks = new int[lengths.length];
    do {
      for (int mode = 0; mode < ranks.length; mode++) {
        int edge = random.nextBoolean() ? 1 : Math.min(HIGHEST_RANK, lengths[mode]);
        boolean atEdge = extreme && random.nextBoolean();
        ranks[mode] = atEdge ? edge : 1 + random.nextInt(Math.min(most, lengths[mode]));
      }
    } while (!Arrays.equals(Shape.of(ranks).fullRanks(), ranks));
    return Shape.of(ranks);
  }

  /** Clean entries for each parameter, of the whole model or of a slice's row if that is fewer. */
  double entriesPerParameter() {
    double clean = (double) shape.size() * (1 - outliers) * (1 - missing);
    double parameters = (double) ranks.size();
    double least = Double.POSITIVE_INFINITY;
    for (int mode = 0; mode < shape.order(); mode++) {
      int rank = ranks.length(isTrilinear() ? 0 : mode);
      parameters += rank * (double) (shape.length(mode) - (isTrilinear() ? 1 : rank));
      least = Math.min(least, clean / shape.length(mode) / rank);
    }
    return Math.min(least, clean / parameters);
  }

  private boolean isTrilinear() {
    return ranks.order() == 1;
  }

  @Override
  public String family() {
    boolean promised =
        outliers <= 0.3 && missing <= 0.5 && condition <= 100 && entriesPerParameter() >= 20;
    return promised ? "planted, inside the promise" : "planted, outside it";
  }

  private Tensor truth(Planted planted) {
    if (!isTrilinear()) {
      return planted.tuckerModel(shape, ranks.lengths(), condition).toTensor();
    }
    Cp equal = new PlantedCp(seed).correlated(shape, ranks.length(0), seed % 3 / 4.0).canonical();
    double[] weights = new double[equal.rank()];
    Arrays.setAll(
        weights,
        j ->
            Math.sqrt((double) shape.size())
                * Math.pow(condition, -j / Math.max(1.0, weights.length - 1)));
    return new Cp(weights, IntStream.range(0, shape.order()).mapToObj(equal::factor).toList())
        .toTensor();
  }

  /**
   * With noise the error must be below it. Without, it must be below 1e-6, and the ranks exact
   * unless the conditioning puts directions below that.
   */
  @Override
  public Outcome solve(Solver<?, ?> solver) {
    var planted = new Planted(seed);
    Tensor truth = truth(planted);
    Tensor noisy = noise > 0 ? planted.noise(truth, noise) : truth;
    Tensor data = planted.hide(planted.spikes(noisy, outliers, leastSpike * spike, spike), missing);
    Decomposition<?> result = solver.decompose(data);
    double error = Planted.error(truth, result.model().toTensor());
    boolean exactRanks = Shape.of(result.model().ranks()).equals(ranks);

    boolean recovered = noise > 0 ? error < noise : error < 1e-6 && (exactRanks || condition > 100);
    return new Outcome(this, result, recovered, String.format(Locale.ROOT, "error %.1e", error));
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "seed %d: %s, ranks %s, condition %.0f, noise %.0e, %.0f%% outliers in [%s, %s], %.0f%% missing",
        seed,
        shape,
        ranks,
        condition,
        noise,
        100 * outliers,
        leastSpike * spike,
        spike,
        100 * missing);
  }
}

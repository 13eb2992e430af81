package dev.thresh.solve.tucker;

import dev.thresh.Memory;
import dev.thresh.linalg.Weighting;
import dev.thresh.model.Tucker;
import dev.thresh.solve.Run;
import dev.thresh.solve.Settings;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Shape;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The iteration that the Tucker solvers share: sweep, then step. */
final class TuckerFit {
  /** Enough columns to find most models in one go, and few enough to keep a sweep cheap. */
  private static final int FIRST_WIDTH = 12;

  private static final int LEAST_SPARES = 3;

  /** Arrays of a factor's or the core's size that are alive at once, at most. */
  private static final int WORKING_COPIES = 12;

  /** Steps that repeat or undo less than this share of the one before are of the right length. */
  private static final double ABOUT_RIGHT = 0.3;

  private static final double SHORTEST = 0.1;
  private static final double LONGEST = 1.5;

  private final Sweeper data;
  private final Run run;
  private final double unit;
  private final int[] leastWidths;
  private final Algebra algebra;
  private final SliceScales scales;
  private final TuckerIterate iterate;
  private final Workspaces workspaces;
  private TuckerStep last = new TuckerStep(0);
  private double stepLength = 1;
  private int steps;

  /** Works on the data divided by {@code unit}, with room for any given ranks from the start. */
  TuckerFit(
      Sweeper data, Run run, Settings settings, TuckerStart start, int @Nullable [] givenRanks) {
    this.data = data;
    this.run = run;
    Shape shape = data.shape();
    int[] widths = firstWidths(shape);
    leastWidths = new int[widths.length];
    for (int mode = 0; givenRanks != null && mode < widths.length; mode++) {
      leastWidths[mode] = Math.min(givenRanks[mode] + LEAST_SPARES, shape.fullRank(mode));
      widths[mode] = leastWidths[mode];
    }
    for (int mode = 0; start.kind() != TuckerStart.Kind.COLD && mode < widths.length; mode++) {
      widths[mode] =
          Math.clamp(
              start.model().ranks()[mode] + LEAST_SPARES, leastWidths[mode], shape.fullRank(mode));
    }
    requireRoom(widths);
    unit = start.unit();
    algebra = new Algebra(settings.workers());
    workspaces = new Workspaces(run.precision());
    scales = new SliceScales(shape);
    iterate = new TuckerIterate(start, widths, algebra, settings.seed());
  }

  /** With many modes, the first core is kept to a small share of the data. */
  private static int[] firstWidths(Shape shape) {
    int[] widths = new int[shape.order()];
    for (int width = FIRST_WIDTH; ; width--) {
      for (int mode = 0; mode < widths.length; mode++) {
        widths[mode] = Math.min(width, shape.fullRank(mode));
      }
      if (width == 2 || Shape.of(widths).size() <= Math.max(2000, shape.size() / 30)) {
        return widths;
      }
    }
  }

  private void requireRoom(int[] widths) {
    double numbers = (double) Shape.of(widths).size();
    for (int mode = 0; mode < widths.length; mode++) {
      numbers += (double) widths[mode] * data.shape().length(mode);
    }
    if (!Memory.fits(numbers * WORKING_COPIES * Double.BYTES)) {
      Memory.require(
          numbers * WORKING_COPIES * Double.BYTES,
          "a model of " + data.shape() + " with ranks up to " + Arrays.toString(widths));
    }
  }

  /** Compares the model with the data. */
  TuckerEstimate sweep(Weighting weighting) {
    TuckerPass pass = iterate.pass(run.precision(), unit, scales, weighting, workspaces);
    return iterate.estimate(new TuckerPull(data.shape(), data.run(pass)), stepLength);
  }

  /** Moves to the given ranks and towards the estimate, with so many columns in each factor. */
  void advance(TuckerEstimate estimate, int[] ranks, int[] widths) {
    requireRoom(widths);
    TuckerStep step = iterate.advance(estimate, ranks, widths, scales);
    // The first steps start from nothing, and say little about the curvature.
    if (steps > 3) {
      adaptStepLength(step.repeats(last));
    }
    last = step;
    steps++;
  }

  /** The ranks and one spare, for a fit that is closing in and so has no use for more. */
  int[] leanWidths(int[] ranks) {
    int[] widths = new int[ranks.length];
    Arrays.setAll(widths, mode -> Math.min(ranks[mode] + 1, data.shape().fullRank(mode)));
    return widths;
  }

  /** The ranks and a few spares, or more while a rank is using them up. */
  int[] widths(TuckerEstimate estimate, int[] ranks) {
    int[] widths = new int[ranks.length];
    for (int mode = 0; mode < widths.length; mode++) {
      widths[mode] = Math.max(leastWidths[mode], width(estimate, mode, ranks[mode]));
    }
    return widths;
  }

  private int width(TuckerEstimate estimate, int mode, int rank) {
    int before = estimate.core().shape().length(mode);
    boolean grew = rank > estimate.rank(mode);
    int spares = grew && rank >= before - 1 ? rank / 2 + 2 : rank / (grew ? 3 : 6);
    boolean searching = grew || (steps < 5 && rank < 3);
    int width = Math.max(rank + Math.max(LEAST_SPARES, spares), searching ? before : 0);
    return Math.min(width, data.shape().fullRank(mode));
  }

  private void adaptStepLength(double repeated) {
    if (repeated < -ABOUT_RIGHT) {
      stepLength = Math.max(SHORTEST, stepLength / (1 - repeated / 2));
    } else if (repeated > ABOUT_RIGHT) {
      stepLength = Math.min(LONGEST, stepLength * (1 + ABOUT_RIGHT * repeated));
    } else {
      stepLength = Math.clamp(1.0, 0.85 * stepLength, 1.05 * stepLength);
    }
  }

  Shape shape() {
    return data.shape();
  }

  double unit() {
    return unit;
  }

  int steps() {
    return steps;
  }

  SliceScales scales() {
    return scales;
  }

  TuckerStep lastStep() {
    return last;
  }

  /** The last step, relative to the model. */
  double change() {
    return last.size() / Math.max(iterate.norm(), Double.MIN_NORMAL);
  }

  /** The root mean square of the model's entries. */
  double rms() {
    return iterate.norm() / Math.sqrt((double) data.shape().size());
  }

  /** The model of the data in this fit's unit. */
  Tucker modelInUnits() {
    return scales.unscaled(iterate.model(), 1).canonical(algebra);
  }

  /** The model in the data's own units, in canonical form. */
  Tucker model() {
    return scales.unscaled(iterate.model(), unit).canonical(algebra);
  }
}

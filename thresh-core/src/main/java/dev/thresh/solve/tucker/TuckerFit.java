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
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The iteration that the Tucker solvers share: sweep, then step. */
final class TuckerFit {
  /** Arrays of a factor's or the core's size that are alive at once, at most. */
  private static final int WORKING_COPIES = 12;

  /** Steps that repeat or undo less than this share of the one before are of the right length. */
  private static final double ABOUT_RIGHT = 0.3;

  private static final double SHORTEST = 0.1;
  private static final double LONGEST = 1.5;

  private final Sweeper data;
  private final Run run;
  private final double unit;
  private final SpareColumns spares;
  private final Algebra algebra;
  private final SliceScales scales;
  private final TuckerIterate iterate;
  private final Workspaces workspaces;
  private TuckerStep last = new TuckerStep(0, List.of());
  private double stepLength = 1;
  private int steps;

  /** Works on the data divided by {@code unit}, with room for any given ranks from the start. */
  TuckerFit(
      Sweeper data, Run run, Settings settings, TuckerStart start, int @Nullable [] givenRanks) {
    this.data = data;
    this.run = run;
    Shape shape = data.shape();
    spares = new SpareColumns(shape, givenRanks);
    int[] widths = spares.first(start);
    requireRoom(widths);
    unit = start.unit();
    algebra = new Algebra(settings.workers());
    workspaces = new Workspaces(run.precision());
    scales = new SliceScales(shape);
    iterate = new TuckerIterate(start, widths, algebra, settings.seed());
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
    TuckerStep step =
        iterate.advance(estimate, ranks, widths, scales, mode -> spares.rest(mode, steps));
    // The first steps start from nothing, and say little about the curvature.
    if (steps > 3) {
      adaptStepLength(step.repeats(last));
    }
    last = step;
    steps++;
  }

  /** The widths for the next step; {@code lean} if the fit is closing in and needs one spare. */
  int[] widths(TuckerEstimate estimate, int[] ranks, boolean lean) {
    return lean ? spares.around(ranks, 1) : spares.next(estimate, ranks, steps);
  }

  /** Whether new spares may still turn out to hold more of the model. */
  boolean isSearching() {
    return spares.areUnripe(steps - 1);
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

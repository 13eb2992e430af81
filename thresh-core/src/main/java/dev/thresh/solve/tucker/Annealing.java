package dev.thresh.solve.tucker;

import dev.thresh.linalg.Precision;
import dev.thresh.linalg.Weighting;
import dev.thresh.solve.Run;
import dev.thresh.sweep.Magnitudes;
import dev.thresh.sweep.Survey;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.List;

/** Takes a robust fit through its stages as the residual falls, and knows when it is done. */
final class Annealing {
  /** A residual that shrinks to less than this in an iteration is falling fast. */
  private static final double FALLING = 0.7;

  /** A residual that keeps more than this over two iterations has stalled. */
  private static final double STALLED = 0.85;

  /** A residual that changes by less than this share in three iterations is flat. */
  private static final double FLAT = 0.05;

  /** A slice's scale that grows by this factor in an iteration has not come to rest. */
  private static final double RISING = 1.15;

  /** Once the residual is flat, a stage waits at most so many iterations for small steps. */
  private static final int PATIENCE = 30;

  /** With a residual below this share of the signal, the ranks seldom grow any more. */
  private static final double CLOSE = 0.01;

  /** Eight bits alone leave more noise than this share of the signal. */
  private static final double FINER_THAN_A_PICTURE = 2e-3;

  /** Deviations from which on a residual is an outlier: normal noise gets there once in 150,000. */
  private static final double OUTLIER = 4.5;

  /** What is left of the error sits in a few entries, which can be this far above its mean. */
  private static final double WORST_ENTRY = 1000;

  /** A mode no longer than this may be a picture's colours. */
  private static final int CHANNELS = 4;

  /** A fit that keeps drifting back from its residuals' peak has skewed noise, not outliers. */
  private static final int MOST_SHIFTS = 2;

  private final TuckerFit fit;
  private final Precision precision;
  private final double tolerance;
  private final TuckerStart.Kind start;
  private final boolean oneSigned;
  private final Cutoff cutoff;
  private final List<Double> deviations = new ArrayList<>();
  private AnnealingStage stage = AnnealingStage.SEARCH;
  private int stageStart;
  private int shifts;
  private boolean finished;
  private double peak;

  /** The relative error that the noise inside the cutoff causes. */
  private double injected;

  /** The error that the last step left, as a share of the one that it found. */
  private double remainder = 1;

  private double previousStep = 1;
  private double previousScale = 1;

  Annealing(TuckerFit fit, Survey survey, Run run, TuckerStart start) {
    this.fit = fit;
    this.start = start.kind();
    precision = run.precision();
    tolerance = run.tolerance();
    oneSigned = Math.abs(survey.median()) > 0.9 * survey.unit();
    cutoff = new Cutoff(fit, precision, start.kind());
    deviations.add(start.deviation());
  }

  /** The weights for the next sweep. */
  Weighting weighting() {
    return cutoff.weighting(stage, deviation());
  }

  /** Takes in a sweep's residuals, and says how readily ranks may grow on it. */
  TuckerRanks.Growth measure(TuckerPull pull) {
    Magnitudes residuals = pull.sample().residuals();
    if (start == TuckerStart.Kind.COLD && deviations.size() == 1 && isPicture(residuals)) {
      enter(AnnealingStage.OUTLINE);
    }
    double deviation = residuals.inlierDeviation();
    peak = pull.sample().peak(deviation);
    if (cutoff.isShifted()) {
      // These residuals are from before the shift, and say nothing about those after it.
      deviations.add(cutoff.value() / AnnealingStage.SQUEEZE.cutoff);
    } else {
      deviations.add(deviation);
      // The slices through a patch must not be taken for noisy ones.
      fit.scales().update(pull, (stage.picture ? 10 : 1) * cutoff.value());
    }
    if (deviations.size() > 2 && fallOver(1) < FALLING) {
      return TuckerRanks.Growth.NONE;
    }
    return stage != AnnealingStage.OUTLINE && cutoff.value() <= 3 * stage.cutoff * deviation()
        ? TuckerRanks.Growth.FREE
        : TuckerRanks.Growth.CAUTIOUS;
  }

  /** Two long modes at most, and entries of one sign and much the same size. */
  private boolean isPicture(Magnitudes data) {
    Shape shape = fit.shape();
    int longModes = 0;
    for (int mode = 0; mode < shape.order(); mode++) {
      longModes += shape.length(mode) > CHANNELS ? 1 : 0;
    }
    return longModes <= 2 && oneSigned && data.quantile(0.8) < 2;
  }

  /** A colour that joined a picture's model late would have been rejected wherever it shows. */
  boolean needsFullRank(int mode) {
    return stage.picture && !isPolishing() && fit.shape().length(mode) <= CHANNELS;
  }

  /** Takes in the step that followed a sweep. */
  void stepped(TuckerEstimate estimate) {
    double step = fit.lastStep().size();
    // Errors are measured before a step. Steps that shrink fast leave less than that, slow ones
    // more.
    double rate = Math.min(0.9, Math.max(fallOver(1), step / previousStep));
    remainder = Math.clamp(3 * rate, 0.1, 1) / (1 - rate);
    previousStep = Math.max(step, Double.MIN_NORMAL);
    double sampling = TuckerRanks.noise(estimate) * Math.sqrt(estimate.parameters());
    injected = sampling / Math.sqrt((double) fit.shape().size()) / Math.max(fit.rms(), 1);
    cutoff.stepped(estimate, deviation());
    int age = deviations.size() - stageStart;
    boolean flat = age > 4 && !fit.isSearching() && Math.abs(fallOver(3) - 1) < FLAT;
    double scale = fit.scales().least();
    boolean calm = fit.lastStep().scaledSize() < 0.7 * sampling && scale < RISING * previousScale;
    previousScale = scale;
    boolean settled = flat && (calm || age > PATIENCE);
    switch (stage) {
      case SEARCH -> search(settled);
      case SQUEEZE -> {
        if (age > 3 && (fallOver(age - 1) < 0.1 || hasStalled())) {
          enter(AnnealingStage.SEARCH);
        }
      }
      case OUTLINE, DETAIL -> paint(flat, settled);
      case POLISH, FINISH -> finished = settled;
    }
  }

  private void paint(boolean flat, boolean settled) {
    cutoff.hold(0);
    if (deviation() < FINER_THAN_A_PICTURE * fit.rms()) {
      enter(AnnealingStage.SEARCH);
      cutoff.hold(10);
    } else if (stage == AnnealingStage.OUTLINE && flat) {
      enter(AnnealingStage.DETAIL);
    } else if (settled) {
      enter(AnnealingStage.FINISH);
    }
  }

  private void search(boolean settled) {
    if (hasStalled() && peak != 0 && shifts < MOST_SHIFTS) {
      shifts++;
      cutoff.shiftTo(peak);
      enter(AnnealingStage.SQUEEZE);
    } else if (settled) {
      enter(AnnealingStage.POLISH);
    }
  }

  private void enter(AnnealingStage next) {
    stage = next;
    stageStart = deviations.size() - 1;
  }

  private double fallOver(int iterations) {
    double before = deviations.get(deviations.size() - 1 - iterations);
    return before > 0 ? deviation() / before : 1;
  }

  private boolean hasStalled() {
    return deviations.size() > 4 && fallOver(2) > STALLED;
  }

  /** The standard deviation of the inliers' residuals in the last sweep. */
  double deviation() {
    return deviations.getLast();
  }

  /** Whether the residual is already small and has been falling fast. */
  boolean isClosingIn() {
    return deviations.size() > 3
        && fallOver(2) < FALLING * FALLING
        && deviation() < CLOSE * fit.rms();
  }

  /** Whether the residuals gather somewhere other than at zero. */
  boolean isOffCentre() {
    return peak != 0 && deviation() > WORST_ENTRY * tolerance * fit.rms();
  }

  /** Whether a pruned fit has stalled far above the residual that it started from. */
  boolean isHopeless() {
    return start == TuckerStart.Kind.PRUNED
        && hasStalled()
        && deviation() > 3 * deviations.getFirst();
  }

  /** Whether the search for ranks is over. */
  boolean isPolishing() {
    return stage == AnnealingStage.POLISH || stage == AnnealingStage.FINISH || isExact();
  }

  /** Whether the model has stopped moving and fits the inliers to the tolerance. */
  boolean isExact() {
    double before =
        Math.max(Math.max(fit.change(), injected), deviation() / Math.max(fit.rms(), 1));
    return deviations.size() > 2 && before * remainder < tolerance;
  }

  /** Whether it is exact, or all that still changes is well within the noise. */
  boolean isDone() {
    return finished || (isExact() && deviations.size() > stageStart + 1);
  }

  /** The least residual of an outlier: clear of the noise, and of the model's own error. */
  double threshold() {
    double error = isExact() ? Math.min(1e-4, WORST_ENTRY * Math.max(fit.change(), injected)) : 0;
    double rounding = 300 * precision.epsilon();
    return Math.max(OUTLIER * deviation(), Math.max(error, rounding) * fit.rms());
  }
}

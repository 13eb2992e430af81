package dev.thresh.solve.tucker;

import dev.thresh.linalg.Precision;
import dev.thresh.linalg.Weighting;
import dev.thresh.solve.Run;
import dev.thresh.sweep.Magnitudes;
import dev.thresh.sweep.Survey;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.List;

/**
 * Lowers the cutoff between inliers and outliers as the fit improves, and knows when it is done.
 * Too fast, and good entries that the model has not reached yet are lost for good; too slow, and
 * outliers keep the error up. So the cutoff falls by how little of the pull the last step used.
 */
final class Annealing {
  /** A residual that shrinks to less than this in an iteration is falling fast. */
  private static final double FALLING = 0.7;

  /** A residual that changes by less than this share in three iterations is flat. */
  private static final double FLAT = 0.05;

  /** Once the residual is flat, a stage waits at most so many iterations for small steps. */
  private static final int PATIENCE = 30;

  /** Eight bits alone leave more noise than this share of the signal. */
  private static final double FINER_THAN_A_PICTURE = 2e-3;

  /** Deviations from which on a residual is an outlier: normal noise gets there once in 150,000. */
  private static final double OUTLIER = 4.5;

  /** What is left of the error sits in a few entries, which can be this far above its mean. */
  private static final double WORST_ENTRY = 1000;

  /** A cutoff of so many times the error loses no inlier of a well-sampled model. */
  private static final double AMPLE = 100;

  /** A mode no longer than this may be a picture's colours. */
  private static final int CHANNELS = 4;

  private static final int REHEATS = 1;

  /** The model's error at an entry, in units of its size there times the last relative step. */
  private static final double LOCAL_ERROR = 4;

  private final TuckerFit fit;
  private final Precision precision;
  private final double tolerance;
  private final boolean oneSigned;
  private final List<Double> deviations = new ArrayList<>();
  private AnnealingStage stage = AnnealingStage.SEARCH;
  private int stageStart;
  private boolean squeezed;
  private boolean finished;

  /** The cutoff stays at least this wide, whatever the deviation. */
  private double held;

  /** The relative error that the noise inside the cutoff causes. */
  private double injected;

  private double cutoff;

  /** The error that the last step left, as a share of the one that it found. */
  private double remainder = 1;

  private double previousStep = 1;
  private double offset;
  private int reheats;
  private boolean reheating;

  Annealing(TuckerFit fit, Survey survey, Run run) {
    this.fit = fit;
    precision = run.precision();
    tolerance = run.tolerance();
    oneSigned = Math.abs(survey.median()) > 0.9 * survey.unit();
    // The zero model leaves the data itself, whose median magnitude is the unit.
    deviations.add(1 / Magnitudes.NORMAL_MEDIAN);
  }

  /** The weights for the next sweep. */
  Weighting weighting() {
    double rounding = Math.max(8 * precision.epsilon() * Math.max(fit.rms(), 1), 1e-11);
    cutoff = Math.max(stage.cutoff * Math.max(deviation(), rounding), held);
    double norm = fit.rms() * Math.sqrt((double) fit.shape().size());
    double moved = fit.lastStep().scaledSize() / Math.max(norm, Double.MIN_NORMAL);
    double ordinary = stage.steepness > 0 || stage.picture ? 2 * fit.rms() : offset;
    return new Weighting(cutoff, stage.steepness, ordinary, LOCAL_ERROR * Math.min(1, moved));
  }

  /** Takes in a sweep's residuals, and says how readily ranks may grow on it. */
  TuckerRanks.Growth measure(TuckerPull pull) {
    if (deviations.size() == 1 && isPicture(pull.sample().residuals())) {
      enter(AnnealingStage.OUTLINE);
    }
    offset = Math.abs(pull.sample().mean());
    deviations.add(pull.sample().residuals().inlierDeviation());
    if (reheating) {
      fit.scales().reset();
    } else if (stage.picture) {
      // The slices through a patch must not be taken for noisy ones.
      fit.scales().update(pull, 10 * cutoff);
    } else {
      fit.scales().update(pull, cutoff);
    }
    if (deviations.size() > 2 && fallOver(1) < FALLING) {
      return TuckerRanks.Growth.NONE;
    }
    return stage != AnnealingStage.OUTLINE && cutoff <= 3 * stage.cutoff * deviation()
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
    held = reheating ? 1 : nextHeld(estimate, fit.lastStep().scaledSize());
    if (reheating) {
      reheating = false;
      enter(AnnealingStage.SEARCH);
    }
    int age = deviations.size() - stageStart;
    boolean flat = age > 4 && Math.abs(fallOver(3) - 1) < FLAT;
    boolean settled = flat && (fit.lastStep().scaledSize() < 0.7 * sampling || age > PATIENCE);
    switch (stage) {
      case SEARCH -> search(settled);
      case SQUEEZE -> {
        if (age > 3 && (fallOver(age - 1) < 0.1 || fallOver(2) > 0.85)) {
          enter(AnnealingStage.SEARCH);
        }
      }
      case OUTLINE, DETAIL -> paint(flat, settled);
      case POLISH, FINISH -> finished = settled;
    }
  }

  /** The outliers inside a cutoff pull in proportion to its cube, hence the cube root. */
  private double nextHeld(TuckerEstimate estimate, double step) {
    TuckerPull pull = estimate.pull();
    double entries = (double) fit.shape().size();
    double available = Math.pow(estimate.gain(), 2) * pull.weight() / entries * pull.squares();
    // Few inliers to a parameter make convergence slow and uneven, so the cutoff waits longer.
    double caution = Math.pow(3, reheats) * (0.2 + 300 * estimate.parameters() / pull.weight());
    double fall = Math.min(1, Math.cbrt(caution * step * step / available));
    double error = Math.max(deviation(), step / Math.sqrt(entries));
    return reheats > 0 ? cutoff * fall : Math.min(cutoff * fall, AMPLE * caution * error);
  }

  private void paint(boolean flat, boolean settled) {
    held = 0;
    if (deviation() < FINER_THAN_A_PICTURE * fit.rms()) {
      enter(AnnealingStage.SEARCH);
      held = 10 * cutoff;
    } else if (stage == AnnealingStage.OUTLINE && flat) {
      enter(AnnealingStage.DETAIL);
    } else if (settled) {
      enter(AnnealingStage.FINISH);
    }
  }

  private void search(boolean settled) {
    int sweeps = deviations.size() - 1;
    if (!squeezed && sweeps > 3 && fallOver(2) > 0.85 && fallOver(sweeps - 1) > 0.3) {
      squeezed = true;
      enter(AnnealingStage.SQUEEZE);
    } else if (settled) {
      enter(AnnealingStage.POLISH);
    }
  }

  /**
   * Starts again from the present model, with every slice at full size and a wide cutoff that falls
   * more slowly. Returns false if that has been tried often enough.
   */
  boolean reheat() {
    reheating = reheats < REHEATS;
    reheats += reheating ? 1 : 0;
    finished &= !reheating;
    return reheating;
  }

  private void enter(AnnealingStage next) {
    stage = next;
    stageStart = deviations.size() - 1;
  }

  private double fallOver(int iterations) {
    double before = deviations.get(deviations.size() - 1 - iterations);
    return before > 0 ? deviation() / before : 1;
  }

  /** The standard deviation of the inliers' residuals in the last sweep. */
  double deviation() {
    return deviations.getLast();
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

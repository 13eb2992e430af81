package dev.thresh.solve.cp;

import dev.thresh.fit.Run;
import dev.thresh.linalg.Matrix;
import dev.thresh.model.Doubt;
import dev.thresh.sweep.summary.Magnitudes;
import java.util.Arrays;

/** Says what is wrong with a final CP fit, if anything. */
record RtdVerdict(RtdProblem problem, RtdFit fit, CpFactors factors) {
  /** Past this share of outliers a wrong model can be exact on the rest. */
  private static final double MOST_OUTLIERS = 0.5;

  /** Data with no component is plausibly all sparse up to this share of outliers. */
  private static final double SPARSE_SHARE = 0.05;

  /** A residual above this share of the model cannot be told from a failed fit. */
  private static final double MOST_NOISE = 0.5;

  /** The same for a residual that may hold more components. */
  private static final double MOST_STRUCTURED_NOISE = 0.2;

  /** Clipped outliers are noise to the search, and more than this share can drown a component. */
  private static final double MANY_OUTLIERS = 0.2;

  /**
   * Normal noise has a {@link #quartileOverNormal} of 1, and a missing component one below this.
   */
  private static final double PEAKED = 0.7;

  /** Uniform noise has 1.36. A model halfway between the inliers and the outliers has about 2. */
  private static final double AVOIDING_ZERO = 1.4;

  /** That matters from this share of the model on. */
  private static final double MOST_OFFSET_NOISE = 0.1;

  /** A slice is not determined when it has less than this share of the usual support. */
  private static final double LEAST_SLICE_SUPPORT = 0.05;

  /** Nor is a component that has less than this share of the support of the average entry. */
  private static final double LEAST_SUPPORT = 0.1;

  /** Noise tilts orthogonal vectors by far less than this cosine; overlapping blocks, by more. */
  private static final double MOST_OVERLAP = 0.2;

  /** A wrong model is not also orthogonal to this cosine by chance. */
  private static final double ORTHOGONAL = 1e-6;

  double outlierFraction() {
    return Math.max(0, 1 - (double) fit.sums().inliers / (double) problem.survey().observed());
  }

  /** The deviation of the inliers' residuals. */
  double noise() {
    return Math.sqrt(fit.energy() / (double) Math.max(1, fit.sums().inliers));
  }

  /** Whether a fit has no component although the data is not just sparse. */
  static boolean explainsNothing(RtdFit fit) {
    return fit.rank() == 0
        && (!fit.isExact() || 1 - fit.sums().plain.shareBelow(fit.outlierLimit()) > SPARSE_SHARE);
  }

  void judge(CpRank rank, boolean structureLeft) {
    Run run = problem.run();
    if (fit.rank() == 0) {
      if (explainsNothing(fit)) {
        run.doubt(
            Doubt.Kind.NO_STRUCTURE,
            "no component stands out from the noise and outliers; the low-rank part is 0");
      }
      return;
    }
    if (rank.isGiven() && fit.rank() < rank.most()) {
      run.warn("the data has only rank " + fit.rank() + "; the other components have weight 0");
    }
    boolean confirmed = fit.isExact() && fit.rank() > 1 && overlap() < ORTHOGONAL;
    if (outlierFraction() > MOST_OUTLIERS && !confirmed) {
      run.doubt(
          Doubt.Kind.TOO_MANY_OUTLIERS,
          percent(outlierFraction()) + " of the entries do not fit the model");
    }
    if (!fit.isExact()) {
      judgeResidual(structureLeft);
    }
    judgeSlices();
    double inlierShare = (double) fit.sums().inliers / problem.size();
    if (Arrays.stream(fit.componentSupport()).min().orElseThrow() < LEAST_SUPPORT * inlierShare) {
      run.doubt(
          Doubt.Kind.UNSUPPORTED_FILL,
          "a component lies mostly where entries are missing or outliers");
    }
  }

  private void judgeResidual(boolean structureLeft) {
    Run run = problem.run();
    double share = noise() / problem.level(factors);
    boolean mayHoldMore =
        structureLeft || outlierFraction() > MANY_OUTLIERS || quartileOverNormal() < PEAKED;
    if (share > (mayHoldMore ? MOST_STRUCTURED_NOISE : MOST_NOISE)) {
      run.doubt(
          Doubt.Kind.NO_STRUCTURE,
          "the residual is " + percent(share) + " of the low-rank part, even without outliers");
    }
    if (share > MOST_OFFSET_NOISE && quartileOverNormal() > AVOIDING_ZERO) {
      run.doubt(
          Doubt.Kind.TOO_MANY_OUTLIERS,
          "the residual avoids 0, so outliers of one sign may have shifted the whole model");
    }
    if ((double) fit.sums().inliers
        < CpRank.ENTRIES_PER_UNKNOWN * problem.unknowns() * fit.rank()) {
      run.doubt(
          Doubt.Kind.TOO_FEW_ENTRIES,
          "there are so few inliers that a model of this rank could fit any data");
    }
    if (overlap() > MOST_OVERLAP) {
      run.doubt(
          Doubt.Kind.WRONG_METHOD,
          "the components are not orthogonal, which cp allows, and may describe errors");
    } else if (structureLeft) {
      run.doubt(Doubt.Kind.STRUCTURE_LEFT, "the residual is neither noise nor sparse");
    }
  }

  /** The lower quartile of the inliers' residuals, over that of normal noise of their deviation. */
  private double quartileOverNormal() {
    Magnitudes residuals = fit.sums().plain;
    double quartile = residuals.quantile(residuals.shareBelow(fit.threshold().cut()) / 4);
    return quartile / (RtdFit.NORMAL_QUARTILE * noise());
  }

  /** The largest cosine between two columns of the first factor. */
  private double overlap() {
    Matrix overlaps = factors.directions().mode(0).transpose().gram();
    overlaps.add(-1, Matrix.identity(factors.rank()));
    return Arrays.stream(overlaps.buffer().doubles()).map(Math::abs).max().orElseThrow();
  }

  private void judgeSlices() {
    boolean exact = fit.isExact();
    double usual = Arrays.stream(fit.componentSupport()).max().orElseThrow();
    for (int k = 0; k < factors.order(); k++) {
      Matrix support = fit.support().mode(k);
      for (int index = 0; index < support.rows(); index++) {
        int weak = 0;
        for (int j = 0; j < support.columns(); j++) {
          weak += support.get(index, j) < LEAST_SLICE_SUPPORT * usual ? 1 : 0;
        }
        // An exact fit claims every entry, so there one unsupported component is too many.
        if (weak >= (exact ? 1 : support.columns())) {
          String slice = "slice " + index + " of mode " + k;
          problem
              .run()
              .doubt(
                  Doubt.Kind.UNSUPPORTED_FILL,
                  "too much of " + slice + " is missing or outliers to fit it");
          return;
        }
      }
    }
  }

  private static String percent(double share) {
    return Math.round(100 * share) + "%";
  }
}

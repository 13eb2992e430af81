package dev.thresh.solve.cp;

import dev.thresh.linalg.Matrix;
import dev.thresh.model.Doubt;
import dev.thresh.model.Doubt.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Checks a final fit of {@code rtd} against the assumptions under which it can be trusted. */
record RtdVerdict(RtdProblem problem, RtdFit fit) {
  /** Past this share of outliers a wrong model can be exact on the rest. */
  private static final double MOST_OUTLIERS = 0.5;

  /** Data with no component is plausibly all sparse up to this share of outliers. */
  private static final double SPARSE_SHARE = 0.05;

  /** A residual above this share of the model cannot be told from a failed fit. */
  private static final double MOST_NOISE = 0.5;

  /** The same beside this share of outliers, which once clipped can drown a component. */
  private static final double MOST_NOISE_WITH_OUTLIERS = 0.2;

  /** Uniform noise has a quartile 1.36 times the normal; a model between two modes, about 2. */
  private static final double AVOIDING_ZERO = 1.4;

  /** Below this, the inliers hold outliers or a missing component. */
  private static final double PEAKED = 0.7;

  /** A factor's entry is not determined with less than this share of the mean support. */
  private static final double LEAST_SUPPORT = 0.05;

  /** Noise tilts orthogonal vectors by far less than this cosine; overlapping blocks, by more. */
  private static final double MOST_OVERLAP = 0.2;

  /** Components this close can cancel each other, and so hide outliers even in an exact fit. */
  private static final double PARALLEL = 0.95;

  /** A wrong model is not also orthogonal to this cosine by chance. */
  private static final double ORTHOGONAL = 1e-6;

  double outlierShare() {
    return Math.max(0, 1 - (double) fit.sums().inliers / (double) problem.survey().observed());
  }

  List<Doubt> doubts(boolean structureLeft) {
    double outliers = outlierShare();
    if (fit.rank() == 0) {
      return fit.isExact() && outliers <= SPARSE_SHARE
          ? List.of()
          : List.of(
              new Doubt(
                  Kind.NO_STRUCTURE,
                  "no component stands out from the noise and outliers; the low-rank part is 0"));
    }
    List<Doubt> doubts = new ArrayList<>();
    Matrix cosines = fit.model().directions().mode(0).transpose().gram();
    double[] overlaps = cosines.add(-1, Matrix.identity(fit.rank())).buffer().doubles();
    double overlap = Arrays.stream(overlaps).map(Math::abs).max().orElseThrow();
    if (outliers > MOST_OUTLIERS && !(fit.isExact() && fit.rank() > 1 && overlap < ORTHOGONAL)) {
      String finding = Math.round(100 * outliers) + "% of the entries do not fit the model";
      doubts.add(new Doubt(Kind.TOO_MANY_OUTLIERS, finding));
    }
    var support = Arrays.stream(fit.support().buffer().doubles()).summaryStatistics();
    if (support.getMin() < LEAST_SUPPORT * (double) fit.sums().inliers / problem.size()) {
      String finding = "a slice or a component lies mostly where entries are missing or outliers";
      doubts.add(new Doubt(Kind.UNSUPPORTED_FILL, finding));
    }
    if (structureLeft || !problem.run().hasIterationsLeft()) {
      doubts.add(new Doubt(Kind.STRUCTURE_LEFT, "the residual may hold more components"));
    }
    if (overlap > (fit.isExact() ? PARALLEL : MOST_OVERLAP)) {
      String finding = "the components are not orthogonal, and may describe errors";
      doubts.add(new Doubt(Kind.WRONG_METHOD, finding));
    }
    doubts.addAll(fit.isExact() ? List.of() : doubtsOfResidual());
    return doubts;
  }

  private List<Doubt> doubtsOfResidual() {
    List<Doubt> doubts = new ArrayList<>();
    double outliers = outlierShare();
    double noise = fit.noise() * Math.sqrt(problem.size()) / fit.model().norm();
    boolean contaminated = outliers > MOST_NOISE_WITH_OUTLIERS || fit.quartileOverNormal() < PEAKED;
    if (noise > (contaminated ? MOST_NOISE_WITH_OUTLIERS : MOST_NOISE)) {
      String finding =
          "the residual is " + Math.round(100 * noise) + "% of the low-rank part, without outliers";
      doubts.add(new Doubt(Kind.NO_STRUCTURE, finding));
    }
    if (noise > MOST_NOISE_WITH_OUTLIERS / 2 && fit.quartileOverNormal() > AVOIDING_ZERO) {
      String finding = "the residual avoids 0, so outliers of one sign may have shifted the model";
      doubts.add(new Doubt(Kind.TOO_MANY_OUTLIERS, finding));
    }
    if (fit.sums().inliers < 6L * CpRank.ENTRIES_PER_UNKNOWN * problem.side() * fit.rank()) {
      String finding = "there are so few inliers that a model of this rank could fit any data";
      doubts.add(new Doubt(Kind.TOO_FEW_ENTRIES, finding));
    }
    return doubts;
  }
}

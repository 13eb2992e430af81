package dev.thresh.solve.cp;

import dev.thresh.solve.cp.RtdGrowth.View;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outer loop of {@code rtd}. Each stage looks for new components in the residual, fits them
 * together with the old ones, and is kept if it explains the data better.
 */
final class RtdStages {
  /** A change in {@link RtdFit#gainOver} below this may be chance. */
  private static final double CLEAR_GAIN = 0.01;

  /** A component is minor if it gains less than this, and is less than this share of the model. */
  private static final double MAJOR_GAIN = 0.1;

  private static final double MAJOR_SHARE = 0.02;

  /** However small a share of the model, a component of this many residual norms is major. */
  private static final double MAJOR_RESIDUALS = 5;

  /** After so many stages of minor components in a row, the data is taken to have no exact rank. */
  private static final int PATIENCE = 3;

  /** Below this relative residual, spare components are what slows a descent. */
  private static final double NEARLY_EXACT = 1e-4;

  /** Bounds the stages of a solve that keeps trading one component for another. */
  private static final int SPARE_STAGES = 20;

  /** A vector of normal numbers covers a third of its entries; this much is clearly sparser. */
  private static final double COHERENT_COVERAGE = 0.18;

  private final RtdProblem problem;
  private final CpRank rank;
  private final RtdGrowth growth;
  private final RtdPruning pruning;
  private boolean structureLeft;

  /**
   * The chosen fit.
   *
   * @param structureLeft whether its residual still held components that stand out from noise
   */
  record Result(RtdFit fit, boolean structureLeft) {}

  RtdStages(RtdProblem problem, CpRank rank, long seed) {
    this.problem = problem;
    this.rank = rank;
    growth = new RtdGrowth(problem, rank, seed);
    pruning = new RtdPruning(problem, rank);
  }

  Result run() {
    RtdFit grown = staged(descend(CpFactors.zeros(problem.shape(), 0), RtdGrowth.WIDE_CLIP));
    RtdFit cleared = withoutBlocks(grown);
    // What was taken for a component may have hidden a true one, or held its place.
    return concluded(cleared.rank() < grown.rank() ? withoutBlocks(staged(cleared)) : cleared);
  }

  private RtdFit staged(RtdFit start) {
    RtdFit fit = start;
    int minorStages = 0;
    for (int stage = 0; stage < rank.most() + SPARE_STAGES && !isComplete(fit); stage++) {
      RtdFit next = nextStage(fit);
      if (next == null) {
        break;
      }
      minorStages = rank.isGiven() || isMajor(next, fit) ? 0 : minorStages + 1;
      fit = next.scale() < NEARLY_EXACT * problem.level(next.model()) ? simplified(next) : next;
      if (minorStages == PATIENCE) {
        structureLeft = true;
        break;
      }
    }
    return fit;
  }

  private Result concluded(RtdFit fit) {
    if (fit.isExact()) {
      return new Result(fit, false);
    }
    return new Result(structureLeft && !rank.isGiven() ? withoutMinor(fit) : fit, structureLeft);
  }

  /** An incoherent symmetric model with a sparse residual is the answer, whatever that holds. */
  private boolean isComplete(RtdFit fit) {
    if (!problem.run().hasIterationsLeft()) {
      return true;
    }
    if (!fit.isExact() || fit.rank() == 0) {
      return false;
    }
    boolean incoherent = true;
    for (double coverage : ComponentPattern.coverage(fit.model())) {
      incoherent &= coverage > Math.pow(COHERENT_COVERAGE, problem.shape().order());
    }
    return incoherent || fit.rank() == rank.most();
  }

  /** A better fit from the first view that yields one, or null. */
  private @Nullable RtdFit nextStage(RtdFit fit) {
    structureLeft = false;
    boolean sawBlocks = false;
    for (View view : View.values()) {
      if (!isWorthSearching(view, fit, sawBlocks)) {
        continue;
      }
      RtdThreshold threshold = view.threshold(fit);
      RtdGrowth.Choice choice = growth.choose(fit, view, threshold);
      sawBlocks = choice.sawBlocks();
      // Blocks that thresholding has not removed are being taken for noise.
      structureLeft |= sawBlocks && view == View.THRESHOLDED;
      if (choice.components().rank() > 0) {
        RtdFit grown = growth.grow(fit, choice.components(), view, threshold);
        RtdFit next = refitted(pruning.prune(grown), grown);

        if (isBetter(next, fit, view)) {
          return next;
        }
        structureLeft |= view != View.WIDE && fit.rank() == rank.most();
      }
    }
    return null;
  }

  private boolean isWorthSearching(View view, RtdFit fit, boolean sawBlocks) {
    return problem.run().hasIterationsLeft()
        && switch (view) {
          case CLIPPED -> !fit.isExact();
          case THRESHOLDED -> sawBlocks;
          case WIDE -> fit.isExact();
        };
  }

  /**
   * A new component that survived pruning stands out from the noise, which is enough. But where
   * there is no noise to judge by, or it was found among the outliers, it must turn more of those
   * into inliers than it has unknowns.
   */
  private boolean isBetter(RtdFit next, RtdFit fit, View view) {
    int added = next.rank() - fit.rank();
    if (added <= 0) {
      return fit.rank() > 0 && next.gainOver(fit) > CLEAR_GAIN;
    }
    if (fit.rank() == 0 || (!fit.isExact() && view != View.WIDE)) {
      return true;
    }
    double unknownsPerEntry = added * problem.unknowns() / (double) problem.survey().observed();
    double floor = Math.min(1, Math.max(fit.resolution(), fit.scale()));
    return next.gainOver(fit) > CLEAR_GAIN - unknownsPerEntry * Math.log(floor);
  }

  private static boolean isMajor(RtdFit next, RtdFit fit) {
    int added = Math.max(1, next.rank() - fit.rank());
    double moved = next.model().distance(fit.model()) / next.model().norm();
    return next.gainOver(fit) > MAJOR_GAIN * added || moved > MAJOR_SHARE * Math.sqrt(added);
  }

  /** A close fit may still share one component's work among several: tries it with fewer. */
  private RtdFit simplified(RtdFit close) {
    RtdFit fit = close;
    while (fit.rank() > 1 && problem.run().hasIterationsLeft()) {
      CpFactors reduced = pruning.reduced(fit.model());
      if (reduced.distance(fit.model()) > MAJOR_SHARE * fit.model().norm()) {
        break;
      }
      RtdFit smaller = refitted(reduced, fit);
      if (fit.gainOver(smaller) > CLEAR_GAIN) {
        break;
      }
      fit = smaller;
    }
    return fit;
  }

  /** Overlapping blocks can pass for components: tries the fit without all that might be such. */
  private RtdFit withoutBlocks(RtdFit fit) {
    List<ComponentPattern> patterns = ComponentPattern.of(fit.model());
    CpFactors varied = fit.model().keeping(j -> patterns.get(j) == ComponentPattern.VARIED);
    if (fit.isExact() || varied.rank() == 0 || varied.rank() == fit.rank()) {
      return fit;
    }
    RtdFit trial = descend(varied, fit.threshold().clip());
    return trial.gainOver(fit) > 0 ? trial : fit;
  }

  private RtdFit withoutMinor(RtdFit fit) {
    double residual = fit.scale() * Math.sqrt(problem.size());
    double minor = Math.min(MAJOR_SHARE * fit.model().norm(), MAJOR_RESIDUALS * residual);
    return refitted(pruning.thinned(fit.model(), minor), fit);
  }

  /** Descends from a model if it was reduced, with a clip that admits the error of that. */
  private RtdFit refitted(CpFactors reduced, RtdFit from) {
    if (reduced.rank() == from.rank()) {
      return from;
    }
    double lost = reduced.distance(from.model()) / Math.sqrt(problem.size());
    return descend(reduced, Math.max(from.threshold().clip(), lost));
  }

  private RtdFit descend(CpFactors start, double clip) {
    return new RtdDescent(problem, RtdDescent.Aim.STAGE, start, clip).run();
  }
}

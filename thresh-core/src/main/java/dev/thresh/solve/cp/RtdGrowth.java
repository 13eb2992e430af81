package dev.thresh.solve.cp;

import dev.thresh.linalg.Buffer;
import dev.thresh.solve.cp.RtdDescent.Aim;
import java.util.Collections;
import java.util.List;

/** Adds components to a fit: searches its residual, chooses among the finds and descends. */
final class RtdGrowth {
  /** A clip at the data's own scale, in median magnitudes: the deviation of normal data. */
  static final double WIDE_CLIP = 1.5;

  /** A clip far below the model's errors would keep only their signs. */
  private static final double LEAST_CLIP_SHARE = 0.1;

  /** A stage takes components down to this share of its strongest; weaker ones may be artefacts. */
  private static final double PEER_SHARE = 0.3;

  /** Clipping shrinks a component, which is made up for by no more than this factor. */
  private static final double MOST_BOOST = 3;

  /** At a given rank, so many extra components are tried in place of the weakest. */
  private static final int CHALLENGERS = 2;

  /** Sparse components come apart only together, after a few searches at the wide clip. */
  private static final int WIDE_ROUNDS = 4;

  /** Ways to threshold a residual before searching it, in the order in which they are tried. */
  enum View {
    /** Clipped at its own scale, which is the most sensitive. */
    CLIPPED,
    /** Without its outliers, so that no block hides a weaker component. */
    THRESHOLDED,
    /** Clipped at the data's scale, where a component that is zero in most places is no outlier. */
    WIDE;

    RtdThreshold threshold(RtdFit fit) {
      return switch (this) {
        case CLIPPED ->
            RtdThreshold.clipping(Math.max(fit.spread(), LEAST_CLIP_SHARE * fit.scale()));
        case THRESHOLDED -> RtdThreshold.hard(fit.outlierLimit());
        case WIDE -> RtdThreshold.clipping(Math.max(WIDE_CLIP, fit.scale()));
      };
    }
  }

  /**
   * The components of a residual that are worth fitting.
   *
   * @param sawBlocks whether any significant find, chosen or not, might be a block
   */
  record Choice(CpFactors components, boolean sawBlocks) {}

  private final RtdProblem problem;
  private final CpRank rank;
  private final RtdPowerMethod power;

  RtdGrowth(RtdProblem problem, CpRank rank, long seed) {
    this.problem = problem;
    this.rank = rank;
    power = new RtdPowerMethod(problem, seed);
  }

  /** The significant components that look least like blocks, as many as there is room for. */
  Choice choose(RtdFit fit, View view, RtdThreshold threshold) {
    RtdPowerMethod.Found found = power.search(fit.model(), threshold);
    double[] weights = found.components().weights();
    CpFactors significant = found.components().keeping(j -> weights[j] > found.edge());
    List<ComponentPattern> patterns = ComponentPattern.of(significant);
    if (patterns.isEmpty()) {
      return new Choice(significant, false);
    }
    ComponentPattern best = Collections.min(patterns);
    double least = PEER_SHARE * weights[patterns.indexOf(best)];
    int room = fit.rank() < rank.most() ? rank.most() - fit.rank() : CHALLENGERS;
    CpFactors peers = significant.keeping(j -> patterns.get(j) == best && weights[j] > least);
    return new Choice(
        peers.keeping(j -> j < room && admits(best, view)),
        Collections.max(patterns) != ComponentPattern.VARIED);
  }

  private boolean admits(ComponentPattern pattern, View view) {
    return switch (pattern) {
      case VARIED -> true;
      case LEVEL -> view == View.THRESHOLDED;
      case BLOCK -> false;
    };
  }

  /** Fits chosen components together with those of a fit. */
  RtdFit grow(RtdFit fit, CpFactors chosen, View view, RtdThreshold threshold) {
    if (view != View.WIDE) {
      double clip = Math.max(threshold.clip(), fit.threshold().clip());
      return new RtdDescent(problem, Aim.STAGE, joined(fit, chosen, threshold), clip).run();
    }
    RtdFit held = fit;
    CpFactors more = chosen;
    for (int round = 1; more.rank() > 0; round++) {
      held =
          new RtdDescent(problem, Aim.HOLD, joined(held, more, threshold), threshold.clip()).run();
      if (round == WIDE_ROUNDS || held.rank() > rank.most()) {
        break;
      }
      more = choose(held, view, threshold).components();
    }
    return new RtdDescent(problem, Aim.STAGE, held.model(), threshold.clip()).run();
  }

  private CpFactors joined(RtdFit fit, CpFactors found, RtdThreshold threshold) {
    double unclipped = Math.max(1 / MOST_BOOST, fit.sums().plain.shareBelow(threshold.clip()));
    double[] weights = found.weights();
    Buffer.wrap(weights).scale(1 / (unclipped * problem.observedShare()), weights.length);
    return fit.model().join(RtdForm.constrain(found.withWeights(weights)));
  }
}

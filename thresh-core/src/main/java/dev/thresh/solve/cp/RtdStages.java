package dev.thresh.solve.cp;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.kernel.NoiseKernels;
import dev.thresh.model.StopReason;
import dev.thresh.sweep.summary.Magnitudes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * The poster's alternating projections. A stage finds components in the thresholded residual by the
 * power method, and then alternates {@code L = P(T - S)}, by gradient ascent, with {@code S = H(T -
 * L)}, at a threshold that follows the residual down.
 */
final class RtdStages {
  /** Orthogonal components can all be found at once, and one that is missed costs a stage. */
  private static final int RESTARTS = 24;

  /** The power method converges quadratically, so what has not begun to by now is noise. */
  private static final int POWER_STEPS = 12;

  /** Cosines between a restart's successive vectors. */
  private static final double SETTLED = 0.98;

  private static final double WANDERING = 0.8;

  /** Two restarts at a cosine above this have found the same component. */
  private static final double SAME = 0.6;

  /** A stage takes components down to this share of its strongest; weaker ones may be artefacts. */
  private static final double PEER_SHARE = 0.3;

  /** Huber's constant, 95% efficient on normal noise. */
  private static final double HUBER = 1.345;

  /** Far enough above the clip that the model's own error is never cut, and so never frozen. */
  private static final double CUT_OVER_CLIP = 100;

  /**
   * With a clip below this share of a step's largest change, large entries would be left behind.
   */
  private static final double CLIP_OVER_CHANGE = 0.3;

  private static final double WORTH_RAISING = 3;

  /** A step has stalled if it gains less than this share of the thresholded residual's energy. */
  private static final double STAGE_STALL = 1e-3;

  private static final double FINAL_STALL = 2e-6;

  /** Nor does a descent end while its threshold still falls to less than this share. */
  private static final double STEADY = 0.98;

  /** A stage that needs more sweeps than this is better served by another component. */
  private static final int STAGE_SWEEPS = 80;

  /** A change in {@link RtdFit#gainOver} below this may be chance. */
  private static final double CLEAR_GAIN = 0.01;

  /** A component with less of its energy than this on inliers describes outliers. */
  private static final double LEAST_SUPPORT = 0.02;

  /** Levenberg's, so that two components that coincide do not make the step singular. */
  private static final double DAMPING = 1e-3;

  private final RtdProblem problem;
  private final int most;
  private final RandomGenerator random;
  private boolean structureLeft;
  private StopReason reason = StopReason.ITERATION_LIMIT;

  RtdStages(RtdProblem problem, int most) {
    this.problem = problem;
    this.most = most;
    random = new SplittableRandom(problem.run().settings().seed());
  }

  /** Runs the stages, and then least squares on the inliers. */
  RtdFit run() {
    RtdFit grown = staged(clipped(CpFactors.zeros(problem.data().shape(), 0), HUBER, 1));
    RtdFit fit = withoutLevels(grown);
    // What was taken for a component may have hidden a true one, or held its place.
    fit = fit.rank() < grown.rank() ? withoutLevels(staged(fit)) : fit;
    return alternate(problem.fit(fit.model(), fit.outlierLimit(), fit.outlierLimit(), 1), true);
  }

  private RtdFit staged(RtdFit start) {
    RtdFit fit = start;
    while (problem.run().hasIterationsLeft()) {
      CpFactors found = search(fit);
      int room = most - fit.rank();
      if (found.rank() == 0 || room == 0) {
        return fit;
      }
      RtdFit next = refitted(fit.model().join(found.keeping(j -> j < room)), searchClip(fit));
      boolean grew = next.rank() > fit.rank() && !fit.isExact();
      if (!grew && next.gainOver(fit) < CLEAR_GAIN) {
        structureLeft &= !fit.isExact();
        return fit;
      }
      fit = next;
    }
    return fit;
  }

  /** Overlapping blocks, and the mean of one-signed errors, can pass for components. */
  private RtdFit withoutLevels(RtdFit fit) {
    List<ComponentPattern> patterns = ComponentPattern.of(fit.model());
    CpFactors varied = fit.model().keeping(j -> patterns.get(j) == ComponentPattern.VARIED);
    if (varied.rank() == 0 || varied.rank() == fit.rank() || fit.isExact()) {
      return fit;
    }
    RtdFit trial = refitted(varied, fit.clip());
    return trial.gainOver(fit) > 0 ? trial : fit;
  }

  /** Whether the last search found something that the model did not take. */
  boolean isStructureLeft() {
    return structureLeft;
  }

  StopReason stopReason() {
    return reason;
  }

  /** Clipping is the most sensitive; hard thresholding then removes blocks that hide the rest. */
  private CpFactors search(RtdFit fit) {
    CpFactors found = powerMethod(fit, searchClip(fit), NoiseKernels.FAR);
    ComponentPattern wanted = ComponentPattern.VARIED;
    List<ComponentPattern> patterns = ComponentPattern.of(found);
    if (!fit.isExact() && !patterns.isEmpty() && !patterns.contains(wanted)) {
      found = powerMethod(fit, fit.outlierLimit(), fit.outlierLimit());
      patterns = ComponentPattern.of(found);
      wanted = patterns.contains(wanted) ? wanted : ComponentPattern.LEVEL;
    }
    structureLeft = fit.isExact() ? patterns.contains(wanted) : !patterns.isEmpty();
    List<Integer> chosen = new ArrayList<>();
    double[] weights = found.weights();
    for (int j = 0; j < weights.length; j++) {
      if (patterns.get(j) == wanted
          && weights[j] > PEER_SHARE * weights[patterns.indexOf(wanted)]) {
        chosen.add(j);
      }
    }
    return found.select(chosen);
  }

  /**
   * {@code v <- R(I, v, v) / |R(I, v, v)|} from many starts at once. It returns the distinct
   * components of R = psi(T - L) that pass the noise edge, strongest first.
   */
  private CpFactors powerMethod(RtdFit fit, double clip, double cut) {
    Matrix starts = Matrix.gaussian(problem.side(), Math.max(RESTARTS, fit.rank()), random);
    CpFactors probes = RtdProblem.cubes(starts).directions();
    for (int step = 1; ; step++) {
      RtdPass.Sums sums = problem.sweep(fit.model(), probes, null, clip, cut, 1);
      CpFactors images = RtdProblem.cubes(problem.mean(sums.images));
      double[] cosines = probes.columnDots(0, images.directions());
      long settled = Arrays.stream(cosines).filter(cosine -> cosine > SETTLED).count();
      if (2 * settled > cosines.length
          || step == POWER_STEPS
          || !problem.run().hasIterationsLeft()) {
        double[] weights = probes.columnDots(0, images);
        double level = Math.sqrt(sums.energy / problem.size());
        double edge = problem.noiseEdge() * (fit.isExact() ? level + fit.outlierLimit() : level);
        // Gaps and clipping both shrink a component.
        double kept =
            problem.observedShare() * Math.max(1.0 / 3, fit.sums().plain.shareBelow(clip));
        return probes
            .withWeights(Arrays.stream(weights).map(weight -> weight / kept).toArray())
            .select(distinct(probes.mode(0), weights, cosines, edge));
      }
      probes = images.directions();
    }
  }

  private static List<Integer> distinct(
      Matrix units, double[] weights, double[] steadiness, double edge) {
    Matrix cosines = units.transpose().gram();
    List<Integer> taken = new ArrayList<>();
    IntStream.range(0, weights.length)
        .boxed()
        .filter(j -> weights[j] > edge && steadiness[j] > WANDERING)
        .sorted(Comparator.comparingDouble(j -> -weights[j]))
        .forEachOrdered(j -> {
          if (taken.stream().allMatch(other -> Math.abs(cosines.get(j, other)) < SAME)) {
            taken.add(j);
          }
        });
    return taken;
  }

  /** Steps and thresholds in turn: with Huber's loss in a stage, and a hard threshold at last. */
  private RtdFit alternate(RtdFit start, boolean last) {
    RtdFit fit = start;
    CpFactors previous = null;
    reason = StopReason.TOLERANCE;
    for (int sweep = 0; fit.rank() > 0 && (last || sweep < STAGE_SWEEPS); sweep++) {
      if (!problem.run().hasIterationsLeft()) {
        break;
      }
      CpFactors model = fit.model();
      CpFactors step = fit.step(DAMPING);
      double gain = step.dot(RtdProblem.cubes(fit.gradient()));
      CpFactors move = bounded(step, model);
      double peak = model.peakChange(move);
      double change = peak / Math.max(model.peak(), fit.resolution());
      double clip =
          last ? Math.min(fit.clip(), Math.max(fit.outlierLimit(), peak)) : nextClip(fit, peak);
      boolean stalled =
          gain < (last ? FINAL_STALL : STAGE_STALL) * fit.sums().energy
              && clip > STEADY * fit.clip();
      // A step that turns back on the last one has overshot.
      CpFactors moved = model.plus(previous != null && move.dot(previous) < 0 ? 0.5 : 1, move);
      previous = move;
      fit = last ? problem.fit(moved, clip, clip, change) : clipped(moved, clip, change);
      if (last ? change < problem.run().tolerance() : fit.isExact() && peak < fit.outlierLimit()) {
        break;
      }
      if (stalled) {
        reason = StopReason.NOISE_FLOOR;
        break;
      }
    }
    return fit;
  }

  /** A threshold that rose with a drifting model would let the outliers draw it further. */
  private static double nextClip(RtdFit fit, double peakChange) {
    double huber = HUBER * fit.scale();
    double wanted = Math.max(fit.resolution(), Math.max(huber, CLIP_OVER_CHANGE * peakChange));
    return huber > WORTH_RAISING * fit.clip() ? wanted : Math.min(wanted, fit.clip());
  }

  /** The change of each v = lambda^(1/3) u, held to half its length. */
  private static CpFactors bounded(CpFactors step, CpFactors model) {
    double[] squares = model.columnDots(0, model);
    double[] lengths = step.columnDots(0, step);
    double[] scales = new double[squares.length];
    Arrays.setAll(
        scales,
        j -> 1 / Math.max(squares[j], 2 * Math.sqrt(lengths[j] / squares[j]) + Double.MIN_NORMAL));
    return RtdProblem.cubes(step.mode(0).copy().scaleColumns(scales));
  }

  /** Fits from a model, less the components that end as blocks, on outliers or in the noise. */
  private RtdFit refitted(CpFactors start, double clip) {
    RtdFit fit = alternate(clipped(start, clip, 1), false);
    double[] weights = fit.model().weights();
    List<ComponentPattern> patterns = ComponentPattern.of(fit.model());
    double noise = Math.max(fit.scale(), fit.resolution()) / Math.sqrt(problem.observedShare());
    double edge = noise * problem.noiseEdge();
    double[] support = fit.componentSupport();
    double least = LEAST_SUPPORT * problem.observedShare();
    CpFactors kept =
        fit.model()
            .keeping(j ->
                weights[j] > edge
                    && support[j] > least
                    && patterns.get(j) != ComponentPattern.BLOCK);
    double lost = kept.distance(fit.model()) / Math.sqrt(problem.size());
    return kept.rank() == fit.rank() ? fit : refitted(kept, Math.max(fit.clip(), lost));
  }

  private RtdFit clipped(CpFactors model, double clip, double change) {
    return problem.fit(model, clip, CUT_OVER_CLIP * clip, change).centred();
  }

  /**
   * The deviation of all the residuals, from their median. Where that is 0 it is the data's, so
   * that a component which is zero in most places can be seen.
   */
  private static double searchClip(RtdFit fit) {
    double spread = fit.sums().plain.quantile(0.5) / Magnitudes.NORMAL_MEDIAN;
    return fit.isExact() ? HUBER : Math.max(spread, fit.scale() / 10);
  }
}

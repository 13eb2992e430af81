package dev.thresh.solve;

import dev.thresh.linalg.Matrix;
import dev.thresh.model.*;
import dev.thresh.sweep.*;
import dev.thresh.tensor.*;
import java.util.*;
import org.jspecify.annotations.Nullable;

/** Rank-revealing robust Tucker. */
public final class RobustTucker extends SweepSolver<Tucker, RobustTucker> {
  private final int @Nullable [] fixed;

  private RobustTucker(Settings settings, int @Nullable [] ranks) {
    super(settings);
    this.fixed = ranks;
  }

  public static RobustTucker defaults() {
    return new RobustTucker(Settings.defaults(), null);
  }

  public RobustTucker withRanks(int... ranks) {
    return new RobustTucker(settings(), ranks.clone());
  }

  @Override
  public RobustTucker with(Settings settings) {
    return new RobustTucker(settings, fixed);
  }

  static double sigma(Magnitudes m) {
    double s0 = m.quantile(0.5) / 0.6745;
    double s = s0;
    for (int i = 0; i < 6 && s > 0; i++) {
      double c = 2.5 * s;
      double w = m.mean(r -> Math.pow(1 + Math.pow(r / c, 4), -2));
      double q = m.mean(r -> r * r * Math.pow(1 + Math.pow(r / c, 4), -2));
      s = Math.min(s0, Math.sqrt(q / w) / 0.865);
    }
    return s;
  }

  @Override
  public Decomposition<Tucker> decompose(Sweeper data) {
    Shape shape = data.shape();
    int n = shape.order();
    Run run = new Run("tucker", settings(), shape, data.type());
    double eps = run.precision().epsilon();
    run.stoppingAt(Math.max(1e-7, 10 * eps), (int) Tune.of("maxit", 300));
    Survey survey = Survey.of(data);
    Algebra algebra = new Algebra(settings().workers());
    int[] widths = new int[n];
    int w0 = (int) Tune.of("w0", 12);
    for (; ; w0--) {
      for (int k = 0; k < n; k++)
        widths[k] = (int) Math.min(Math.min(w0, shape.length(k)), shape.size() / shape.length(k));
      if (w0 <= 2 || Shape.of(widths).size() <= Math.max(2000, shape.size() / 30)) break;
    }
    var it = new TuckerIterate(shape, widths, algebra, settings().seed());
    var scales = new SliceScales(shape);
    double size = (double) shape.size();
    double sigma = 1 / 0.6745;
    double loose = Tune.of("loose", 3.3), tight = Tune.of("tight", 1.3);
    double kappa = Tune.of("first", 2.5);
    int phase = 0, quiet = 0;
    double damping = 1;
    TuckerIterate.Step last = null;
    StopReason reason = StopReason.ITERATION_LIMIT;
    double outliers = 0, threshold = 0, change = 1;
    double[] sigmas = new double[100000];
    int phaseStart = 0;
    double held = 0;
    while (run.hasIterationsLeft()) {
      double rms = it.norm() / Math.sqrt(size);
      double floor = Math.max(8 * eps * Math.max(rms, 1), 1e-11);
      double cutoff = Math.max(kappa * Math.max(sigma, floor), held);
      var pull =
          new TuckerPull(
              shape,
              data.run(
                  it.pass(
                      run.precision(),
                      survey.unit(),
                      scales.columns(),
                      cutoff,
                      run.iterations() == 0 ? 0 : Tune.of("g", 8) * Math.min(1, change) / cutoff)));
      double measured = sigma(pull.residuals());
      double weight = Math.max(pull.weight(), 1e-9);
      double dof = it.parameters();
      double gain = damping * TuckerIterate.sampledGain(size, weight, dof);
      var estimate = it.estimate(pull, gain);
      double free = Math.max(0.05, 1 - dof / weight);
      double noise = Math.sqrt(pull.squares() / size / free) * size / weight;
      int[] old = it.ranks();
      double transit = 0;
      for (int k = 0; k < n && last != null; k++) {
        Matrix m = last.moves().get(k);
        transit = Math.max(transit, Spectrum.ofGram(m.transpose().gram()).values()[0]);
      }
      int[] ranks = new int[n];
      int[] oldWidths = it.widths();
      for (int k = 0; k < n; k++) {
        double others = 0;
        for (int j = 0; j < n; j++) others += j == k ? 0 : Math.sqrt(shape.length(j) - 1);
        double columns =
            Math.min(
                size / shape.length(k),
                Shape.of(oldWidths).size() / (double) oldWidths[k] + others * others);
        Spectrum spectrum = estimate.spectra().get(k);
        double edge =
            Tune.of("edge", 1.1) * noise * (Math.sqrt(shape.length(k)) + Math.sqrt(columns));
        edge *= Math.pow(it.unevenness(pull), Tune.of("uneven", 0.5));
        edge = Math.max(edge, 3 * run.tolerance() * spectrum.values()[0]);
        double shrink = Math.min(1, gain * weight / size);
        ranks[k] =
            Math.max(
                1,
                Math.max(
                    spectrum.countAbove(
                        Math.max(
                            Tune.of("theta", 1) * transit,
                            Math.max(edge * shrink, 3 * run.tolerance() * spectrum.values()[0]))),
                    Math.min(
                        old[k],
                        spectrum.countAbove(
                            Math.max(
                                Tune.of("theta2", 0.1) * transit, Tune.of("keep", 0.9) * edge)))));
        if (run.iterations() > 0 && measured < Tune.of("stall", 0.7) * sigma)
          ranks[k] = Math.min(ranks[k], old[k]);
        if (phase == 1)
          ranks[k] = Math.min(ranks[k], old[k] + 1 + (int) (old[k] * Tune.of("grow", 1)));
        if (fixed != null)
          ranks[k] = phase == 2 ? Math.min(fixed[k], oldWidths[k]) : Math.min(ranks[k], fixed[k]);
        int spare = Math.max((int) Tune.of("spare", 3), ranks[k] / 5);
        if (ranks[k] > old[k] && ranks[k] >= oldWidths[k] - 1)
          spare = Math.max(spare, ranks[k] / 2 + 2);
        widths[k] =
            (int)
                Math.min(
                    Math.min(shape.length(k), shape.size() / shape.length(k)),
                    Math.max(
                        ranks[k] + spare,
                        ranks[k] > old[k] || run.iterations() < 2 ? oldWidths[k] : 0));
      }
      scales.update(pull, cutoff, floor);
      var step = it.advance(pull, estimate, damping, ranks, widths, scales);
      double used = damping;
      if (last != null && run.iterations() > 3 && Arrays.equals(old, ranks)) {
        double dot = 0, before = 0, now = 0;
        for (int k = 0; k < n; k++) {
          Matrix a = last.moves().get(k).transpose().times(step.moves().get(k));
          Matrix b = last.bases().get(k).transpose().times(step.bases().get(k));
          dot += a.buffer().dot(b.buffer(), a.buffer().length());
          before += Math.pow(last.moves().get(k).norm(), 2);
          now += Math.pow(step.moves().get(k).norm(), 2);
        }
        double ratio = dot / Math.max(before, 1e-300);
        if (ratio < -0.3) damping = Math.max(0.1, damping / (1 - Math.max(-1, ratio) * 0.5));
        else if (ratio > 0.3)
          damping = Math.min(Tune.of("maxdamp", 1.5), damping * (1 + 0.3 * Math.min(1, ratio)));
        else damping = damping > 1 ? Math.max(1, damping * 0.85) : damping;
      }
      last = step;
      change = step.size() / Math.max(it.norm(), 1e-300);
      double explained =
          step.size()
              * step.size()
              / Math.max(1e-300, gain * gain * weight / size * pull.squares());
      held = cutoff * Math.min(1, Math.cbrt(Tune.of("a", 0.2) * explained));
      double statistical = noise * Math.sqrt(dof);
      int t = run.iterations();
      sigmas[t] = measured;
      if (Tune.TRACE)
        System.err.printf(
            "%3d ph%d ranks %s w %s cut %.2e sigma %.2e inl %.3f change %.1e step/stat %.3f damp %.2f scaled %b expl %.3f%n",
            t,
            phase,
            Arrays.toString(ranks),
            Arrays.toString(oldWidths),
            cutoff,
            measured,
            weight / size,
            change,
            step.size() / statistical,
            used,
            !scales.columns().isEmpty(),
            explained);
      run.iterated(change, ranks);
      boolean same = Arrays.equals(old, ranks);
      threshold = Math.max(4.5 * measured, 30 * Math.max(change, 10 * eps) * rms);
      outliers = 1 - pull.residuals().shareBelow(threshold);
      sigma = measured;
      if (change < run.tolerance() && measured < 30 * run.tolerance() * Math.max(rms, 1)) {
        reason = StopReason.TOLERANCE;
        break;
      }
      boolean flat = t - phaseStart >= 4 && measured > Tune.of("flat", 0.97) * sigmas[t - 3];
      boolean small = step.size() < Tune.of("quiet", 0.3) * statistical;
      quiet = small ? quiet + 1 : 0;
      if (phase == 0
          && t >= 2
          && measured > 0.8 * sigmas[t - 1]
          && step.size() / Math.sqrt(size) < 0.2 * measured) {
        phase = 1;
        kappa = tight;
        phaseStart = t;
      } else if (phase == 1 && measured < 0.3 * sigmas[phaseStart]) {
        phase = 0;
        kappa = Tune.of("first", 2.5);
      } else if (phase == 1 && flat && (quiet >= 1 || t - phaseStart > 30)) {
        phase = 2;
        kappa = loose;
        phaseStart = t;
      } else if (phase == 2 && flat && (quiet >= 2 || t - phaseStart > 30)) {
        reason = StopReason.NOISE_FLOOR;
        break;
      }
    }
    Tucker model = scales.unscaled(it.model(), survey.unit()).canonical(algebra);
    return new Decomposition<>(
        model,
        run.finish(reason, outliers, sigma * survey.unit()),
        data,
        new Split.ByThreshold(model, threshold * survey.unit(), run.precision()));
  }
}

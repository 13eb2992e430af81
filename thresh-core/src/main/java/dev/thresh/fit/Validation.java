package dev.thresh.fit;

import dev.thresh.model.Model;
import dev.thresh.noise.Observations;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Scores fits on the held-out entries, and remembers the best. Two fits are compared under the
 * noise of the later one.
 *
 * @param <M> the kind of model
 */
final class Validation<M extends Model> {
  /** Ranks grow until so many changes in a row have not been worthwhile. */
  private static final int PATIENCE = 3;

  /** In nats an entry: a rise that gains this much takes 3% off the deviation. */
  private static final double BROAD = 0.03;

  /**
   * With many directions a sweep is dear, and growth ends at the first rise that is not broad and
   * adds under this share of the parameters.
   */
  private static final double LEAST_GROWTH = 0.04;

  /** With fewer parameters an inlier, a direction too many costs little. */
  private static final double ROOMY = 0.08;

  /**
   * A fit gives way to an earlier one if it is worse by so many standard errors, and nats an entry.
   */
  private static final double CLEARLY = 2;

  private static final double HARMLESS = 0.005;

  private final int[] held;
  private final double worthwhile;
  private @Nullable Fit<M> best;
  private int directions;
  private double parameters;
  private int idle;
  private int broadRises;

  Validation(Observations data, double worthwhile) {
    held = data.held();
    this.worthwhile = worthwhile;
  }

  /** Takes in a fit whose ranks are about to grow; returns whether more may still pay. */
  boolean record(Fit<M> fit) {
    double gain =
        best == null || held.length == 0 ? Double.POSITIVE_INFINITY : -mean(losses(fit, best));
    best = gain > 0 ? fit : best;
    boolean pays = gain > Math.max(1, fit.directions() - directions) * worthwhile;
    boolean grows = fit.leverage().parameters() >= (1 + LEAST_GROWTH) * parameters;
    boolean roomy = fit.leverage().parameters() < ROOMY * fit.misfit().weight();
    broadRises = gain > BROAD && roomy ? broadRises + 1 : 0;
    idle = pays ? 0 : idle + 1;
    parameters = fit.leverage().parameters();
    directions = fit.directions();
    return idle < PATIENCE && (!fit.isDear() || grows || gain > BROAD || !fit.isTapering());
  }

  /** Whether the last rise has paid well by now. */
  boolean hasPaid(Fit<M> fit) {
    return best != null && held.length > 0 && -mean(losses(fit, best)) > BROAD;
  }

  /** Whether rise after rise has paid well, as it does on a spectrum that decays with no gap. */
  boolean isClimbing() {
    return broadRises > PATIENCE && held.length > 0;
  }

  /** The best fit so far, if it is clearly better than this one. */
  Optional<Fit<M>> betterThan(Fit<M> fit) {
    if (best == null || held.length < 2) {
      return Optional.empty();
    }
    double[] losses = losses(fit, best);
    double mean = mean(losses);
    double variance = Math.max(0, Descent.dot(losses, losses) / losses.length - mean * mean);
    return Optional.ofNullable(
        mean > CLEARLY * Math.sqrt(variance / (losses.length - 1)) + HARMLESS ? best : null);
  }

  /** How much less likely each held-out entry is under one fit than under an earlier one. */
  private double[] losses(Fit<M> fit, Fit<M> earlier) {
    double[] losses = new double[held.length];
    for (int i = 0; i < losses.length; i++) {
      losses[i] =
          fit.noise().cost(held[i], fit.misfit().levels())
              - fit.noise().cost(held[i], earlier.misfit().levels());
    }
    return losses;
  }

  private static double mean(double[] values) {
    return Arrays.stream(values).sum() / values.length;
  }
}

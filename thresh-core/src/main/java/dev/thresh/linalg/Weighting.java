package dev.thresh.linalg;

import java.io.Serializable;

/**
 * How much a residual r counts: {@code w = 1 / (1 + u^2 + steepness u^4)}, where u is r less the
 * centre, over the entry's own cutoff. For this library's solvers; not stable API.
 *
 * @param cutoff the distance from the centre at which the weight has about halved
 * @param steepness 0 for Cauchy's weight, more to reject large residuals outright
 * @param bySize how the cutoff widens with the model's magnitude at the entry
 * @param byMove how it widens with the model's last change there
 */
public record Weighting(
    double centre, double cutoff, double steepness, Widening bySize, Widening byMove)
    implements Serializable {

  /** Adds to the cutoff {@code slope} times the part of a magnitude that lies past {@code from}. */
  public record Widening(double from, double slope) implements Serializable {
    /** Adds nothing. */
    public static final Widening NONE = new Widening(0, 0);
  }
}

package dev.thresh.linalg;

import java.io.Serializable;

/**
 * How much a residual r counts: {@code w = 1 / (1 + u^2 + steepness u^4)}, where u is r over the
 * entry's own cutoff. For this library's solvers; not stable API.
 *
 * @param cutoff the residual at which the weight has about halved
 * @param steepness 0 for Cauchy's weight, more to reject large residuals outright
 * @param ordinary the magnitude of the model past which the cutoff widens
 * @param widening by how much, for each unit of the model's magnitude past that
 */
public record Weighting(double cutoff, double steepness, double ordinary, double widening)
    implements Serializable {}

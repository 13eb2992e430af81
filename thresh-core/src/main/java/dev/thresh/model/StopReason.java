package dev.thresh.model;

/** Why a solver stopped. */
public enum StopReason {
  /** The change fell below the tolerance. */
  TOLERANCE,
  /** What still changed was far below the noise in the data, or was rounding. */
  NOISE_FLOOR,
  /** It ran out of iterations first. */
  ITERATION_LIMIT
}

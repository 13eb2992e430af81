package dev.thresh.solve;

/**
 * Notices data whose peaks are orders of magnitude above its typical entry. An iteration moves an
 * entry by at most a threshold, which starts near the typical entry, so L then keeps on growing.
 */
final class GrowthWatch {
  /** On other data L has found its size within so many iterations. */
  private static final int SETTLING = 5;

  /** L growing by this factor in a later iteration shows that the threshold holds it back. */
  private static final double STILL_GROWING = 1.1;

  private int iterations;
  private double lastNorm;

  /** Takes in the norm of L after each iteration, and says whether the threshold should rise. */
  boolean isLimited(double norm) {
    boolean limited = ++iterations > SETTLING && lastNorm > 0 && norm > STILL_GROWING * lastNorm;
    lastNorm = norm;
    return limited;
  }
}

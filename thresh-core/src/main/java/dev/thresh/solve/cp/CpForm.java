package dev.thresh.solve.cp;

/** What differs between {@code rtd} and {@code cp}: the factors allowed, and how to step. */
sealed interface CpForm permits RtdForm, CpGeneralForm {
  /** Whether the data is a symmetric cube, and every mode has the same factor. */
  boolean isSymmetric();

  /** The nearest factors that are allowed. */
  CpFactors constrain(CpFactors factors);

  /** The same for new components, whose columns' signs may still be chosen. */
  default CpFactors admit(CpFactors components) {
    return constrain(components);
  }

  /**
   * The step from a fit that answers a gradient: an approximate inverse Hessian times it.
   *
   * @param damping shortens the step; 0 is Newton's
   */
  CpFactors step(CpFit from, CpFactors gradient, double damping);
}

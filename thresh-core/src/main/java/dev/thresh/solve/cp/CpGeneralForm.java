package dev.thresh.solve.cp;

import java.util.Arrays;

/** A factor for each mode, refined all at once by damped Gauss-Newton steps. */
record CpGeneralForm(boolean nonnegative) implements CpForm {
  @Override
  public boolean isSymmetric() {
    return false;
  }

  @Override
  public CpFactors constrain(CpFactors factors) {
    if (!nonnegative) {
      return factors;
    }
    CpFactors clipped = factors.copy();
    for (int k = 0; k < clipped.order(); k++) {
      double[] values = clipped.values(k);
      for (int at = 0; at < values.length; at++) {
        values[at] = Math.max(0, values[at]);
      }
    }
    return clipped;
  }

  /** Turns as many columns as the sign of their product allows to their larger side, then clips. */
  @Override
  public CpFactors admit(CpFactors components) {
    if (!nonnegative) {
      return components;
    }
    CpFactors units = components.directions();
    CpFactors positive = constrain(units);
    double[][] shares = new double[units.order()][];
    Arrays.setAll(shares, k -> positive.columnDots(k, positive));
    double[][] signs = new double[units.order()][units.rank()];
    for (int j = 0; j < units.rank(); j++) {
      int evenest = 0;
      double product = 1;
      for (int k = 0; k < units.order(); k++) {
        signs[k][j] = shares[k][j] < 0.5 ? -1 : 1;
        product *= signs[k][j];
        evenest = Math.abs(shares[k][j] - 0.5) < Math.abs(shares[evenest][j] - 0.5) ? k : evenest;
      }
      signs[evenest][j] *= product;
    }
    return constrain(
        CpFactors.of(units.order(), k -> components.mode(k).copy().scaleColumns(signs[k])));
  }

  @Override
  public CpFactors step(CpFit from, CpFactors gradient, double damping) {
    return new CpGaussNewton(from, damping, nonnegative).solve(gradient);
  }
}

package dev.thresh.linalg;

/** The floating-point type that arithmetic runs in. */
public enum Precision {
  /** 32 bits: half the memory traffic, about 7 digits. */
  SINGLE(Float.BYTES, Math.ulp(1f)),
  /** 64 bits: about 16 digits. */
  DOUBLE(Double.BYTES, Math.ulp(1.0));

  private final int bytes;
  private final double epsilon;

  Precision(int bytes, double epsilon) {
    this.bytes = bytes;
    this.epsilon = epsilon;
  }

  /** The size of one number. */
  public int bytes() {
    return bytes;
  }

  /** The gap between 1 and the next number. */
  public double epsilon() {
    return epsilon;
  }
}

package dev.thresh.cli;

import java.util.Locale;

/** The values of {@code --method}. */
enum Method {
  TUCKER,
  RSTD,
  SNN,
  TSVD,
  RTD,
  CP,
  HOOI;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

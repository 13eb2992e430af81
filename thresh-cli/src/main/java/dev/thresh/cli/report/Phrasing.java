package dev.thresh.cli.report;

import java.math.BigDecimal;
import java.math.MathContext;

/** Numbers and long text as a report writes them. */
final class Phrasing {
  /** Text comes from files, and must not be able to swell the report. */
  private static final int LONGEST = 120;

  private static final int DIGITS = 3;
  private static final int MOST_DIGITS = 15;

  private Phrasing() {}

  /** A share, with more digits where one decimal would round it to nothing. */
  static String percent(double share) {
    double percent = 100 * share;
    return (percent < 0.1 ? number(percent, 1) : number(Math.round(10 * percent) / 10.0, 4)) + "%";
  }

  /** A count, with its thousands set apart. */
  static String count(long count) {
    var digits = new StringBuilder(Long.toString(count));
    for (int at = digits.length() - 3; at > 0; at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /** A count and its noun, which is given in the singular and the plural. */
  static String count(long count, String one, String many) {
    return count(count) + " " + (count == 1 ? one : many);
  }

  /** A quantity to three significant digits, or to the unit if it has more before the point. */
  static String number(double value) {
    return number(value, DIGITS);
  }

  static String signed(double value) {
    return (value > 0 ? "+" : "") + number(value);
  }

  /** A value with the digits that its difference from another needs. */
  static String beside(double value, double other) {
    double ratio = Math.abs(value / (value - other));
    int more = Double.isFinite(ratio) && ratio > 1 ? (int) Math.ceil(Math.log10(ratio)) : 0;
    return number(value, Math.min(MOST_DIGITS, DIGITS + more));
  }

  private static String number(double value, int digits) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? "" : value > 0 ? "∞" : "-∞";
    }
    double size = Math.abs(value);
    boolean plain = size == 0 || (size >= 1e-4 && size < 1e12);
    int whole = plain && size >= 1 ? 1 + (int) Math.log10(size) : 0;
    BigDecimal rounded =
        new BigDecimal(value, new MathContext(Math.max(digits, whole))).stripTrailingZeros();
    return plain ? rounded.toPlainString() : rounded.toString().replace('E', 'e');
  }

  /** Long text loses its middle, since names tend to differ at an end. */
  static String shorten(String text, int longest) {
    if (text.length() <= longest || text.codePointCount(0, text.length()) <= longest) {
      return text;
    }
    return text.substring(0, text.offsetByCodePoints(0, longest / 2))
        + "…"
        + text.substring(text.offsetByCodePoints(text.length(), -longest / 2));
  }

  static String shorten(String label) {
    return shorten(label, LONGEST);
  }
}

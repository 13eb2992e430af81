package dev.thresh.io.table;

import dev.thresh.BadInputException;
import dev.thresh.io.format.NaturalOrder;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads the numbers of one file, whose decimal mark is a point or a comma throughout. */
final class CsvNumbers {
  private static final Set<String> MISSING =
      Set.of("", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "null", "none", "-", "?");

  private static final Set<String> INFINITE =
      Set.of("inf", "+inf", "-inf", "infinity", "-infinity");

  private static final Pattern WITH_POINT = spelling("\\.", ",");
  private static final Pattern WITH_COMMA = spelling(",", "\\.");

  private static final char UNDECIDED = 0;
  private static final char MINUS_SIGN = '\u2212';

  /** The characters of a cell that a message shows. */
  private static final int MOST_QUOTED = 40;

  private char mark;
  private String lone = "";
  private boolean sawWhole;

  /** Between commas, a number such as 1.234 can only have a decimal point. */
  private final boolean pointIsUsual;

  CsvNumbers(char separator) {
    pointIsUsual = separator != ';';
  }

  private static Pattern spelling(String mark, String grouping) {
    String whole = "(\\d+|[1-9]\\d{0,2}([" + grouping + " '\u2019\u202f]\\d{3}){1,6})";
    String number = "(" + whole + "(" + mark + "\\d*)?|" + mark + "\\d+)";
    return Pattern.compile("[-+" + MINUS_SIGN + "]?" + number + "([eE][-+]?\\d+)?");
  }

  static boolean isMissing(String cell) {
    return MISSING.contains(cell.toLowerCase(Locale.ROOT));
  }

  /** Whether it is a number with either decimal mark. */
  static boolean isNumber(String cell) {
    return isPlain(cell)
        || WITH_POINT.matcher(cell).matches()
        || WITH_COMMA.matcher(cell).matches()
        || INFINITE.contains(cell.toLowerCase(Locale.ROOT));
  }

  static boolean isText(String cell) {
    return !isNumber(cell) && !isMissing(cell);
  }

  /** Takes note of a cell that may show which mark the file uses. */
  void observe(String cell) {
    if (mark != UNDECIDED) {
      return;
    }
    boolean point = WITH_POINT.matcher(cell).matches();
    boolean comma = WITH_COMMA.matcher(cell).matches();
    if (point != comma) {
      mark = point ? '.' : ',';
    } else if (point && hasMark(cell)) {
      lone = cell;
    } else {
      sawWhole |= point;
    }
  }

  /** A number, or NaN for a cell that stands for a missing one. */
  double parse(String cell, long line) {
    if (isPlain(cell) && (mark == '.' || cell.indexOf('.') < 0)) {
      return Double.parseDouble(cell);
    }
    if (isMissing(cell)) {
      return Double.NaN;
    }
    if (INFINITE.contains(cell.toLowerCase(Locale.ROOT))) {
      return cell.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    observe(cell);
    if (mark == UNDECIDED && hasMark(cell) && isNumber(cell)) {
      mark = decide(cell, line);
    }
    if (!(mark == ',' ? WITH_COMMA : WITH_POINT).matcher(cell).matches()) {
      String cause = isNumber(cell) ? "has another decimal mark than the rest" : "is not a number";
      throw new BadInputException(
          "line %d: '%s' %s; correct it or leave it empty".formatted(line, shorten(cell), cause));
    }
    return Double.parseDouble(digits(cell));
  }

  static String shorten(String cell) {

    return cell.length() > MOST_QUOTED ? cell.substring(0, MOST_QUOTED) + "..." : cell;
  }

  /** Every mark so far stands before three digits. It is decimal if no number goes without. */
  private char decide(String cell, long line) {
    char seen = lone.indexOf(',') < 0 ? '.' : ',';
    if (seen == '.' ? pointIsUsual || !sawWhole : !pointIsUsual && !sawWhole) {
      return seen;
    }
    throw new BadInputException(
        "line %d: the '%c' in '%s' could mark decimals or thousands; save without thousands marks,"
                .formatted(line, seen, cell)
            + " or with another number of decimals");
  }

  private String digits(String cell) {
    var plain = new StringBuilder();
    for (int i = 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      if (c == mark || c == MINUS_SIGN) {
        plain.append(c == mark ? '.' : '-');
      } else if (Character.isLetterOrDigit(c) || c == '-') {
        plain.append(c);
      }
    }
    return plain.toString();
  }

  private static boolean hasMark(String cell) {
    return cell.indexOf('.') >= 0 || cell.indexOf(',') >= 0;
  }

  /** The usual spelling, which is checked without a pattern: -12.5 or 1.25e+01. */
  private static boolean isPlain(String cell) {
    int start = cell.startsWith("-") ? 1 : 0;
    int at = NaturalOrder.endOfDigits(cell, start);
    if (at == start) {
      return false;
    }
    at = cell.startsWith(".", at) ? NaturalOrder.endOfDigits(cell, at + 1) : at;
    if (cell.startsWith("e+", at) || cell.startsWith("e-", at)) {
      return at + 2 < cell.length() && NaturalOrder.endOfDigits(cell, at + 2) == cell.length();
    }
    return at == cell.length();
  }
}

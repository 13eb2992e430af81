package dev.thresh.io.table;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import dev.thresh.BadInputException;
import dev.thresh.io.TableOptions.DecimalMark;
import dev.thresh.io.format.Labels;
import dev.thresh.tensor.ElementType;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the numbers of one table, whose decimal mark is a point or a comma throughout. */
final class Numbers {
  private static final Set<String> MISSING =
      Set.of("", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "null", "none", "-", "?");

  private static final Set<String> INFINITE =
      Set.of("inf", "+inf", "-inf", "infinity", "-infinity");

  private static final Pattern WITH_POINT = spelling("\\.", ",");
  private static final Pattern WITH_COMMA = spelling(",", "\\.");

  private static final char UNDECIDED = 0;
  private static final char MINUS_SIGN = '\u2212';

  /** Between anything but semicolons, 1.234 has a decimal point. */
  private final boolean pointIsUsual;

  private char mark;
  private boolean sawWhole;

  Numbers(@Nullable DecimalMark given, boolean pointIsUsual) {
    this.pointIsUsual = pointIsUsual;
    mark = given == null ? UNDECIDED : given == DecimalMark.COMMA ? ',' : '.';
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
    return isPlain(cell.toCharArray(), 0, cell.length(), '.') || !Double.isNaN(value(cell));
  }

  static boolean isWord(String cell) {
    return !isNumber(cell) && !isMissing(cell);
  }

  /** Its value with whichever decimal mark fits, the point first; NaN if it is no number. */
  static double value(String cell) {
    double value = value(cell, '.');
    return Double.isNaN(value) && cell.indexOf(',') >= 0 ? value(cell, ',') : value;
  }

  /** The shortest text that reads back as the value. */
  static String text(double value) {
    return Double.isInfinite(value)
        ? (value < 0 ? "-inf" : "inf")
        : Labels.of(value, ElementType.FLOAT64);
  }

  /** The same with this table's mark. */
  String spell(double value) {
    return mark == ',' ? text(value).replace('.', ',') : text(value);
  }

  /** Labels with decimal points, if all are numbers with this table's commas; else as they are. */
  List<String> withPoints(List<String> labels) {
    return mark == ','
            && labels.stream()
                .allMatch(label -> isPlain(label.toCharArray(), 0, label.length(), ','))
        ? labels.stream().map(label -> label.replace(',', '.')).toList()
        : labels;
  }

  /** As {@link #value(String)}, with this table's mark first. */
  double valueOf(String cell) {
    double value = mark == ',' ? value(cell, ',') : Double.NaN;
    return Double.isNaN(value) ? value(cell) : value;
  }

  boolean isDecided() {
    return mark != UNDECIDED;
  }

  /** Takes note of a cell that may show which mark the table uses. */
  void observe(String cell) {
    if (mark == UNDECIDED && !hasMark(cell)) {
      sawWhole = sawWhole || isNumber(cell);
    } else if (mark == UNDECIDED) {
      boolean point = !Double.isNaN(value(cell, '.'));
      boolean comma = !Double.isNaN(value(cell, ','));
      mark = point == comma ? UNDECIDED : point ? '.' : ',';
    }
  }

  /** The number in a cell, if it has the usual spelling; else NaN. */
  double parsePlain(Cells cells, int column) {
    return plain(cells.text(), cells.start(column), cells.start(column + 1), mark);
  }

  /** The number in a cell; NaN if it is no number with this table's mark. */
  double parse(String cell, long line) {
    observe(cell);
    if (mark == UNDECIDED && hasMark(cell) && isNumber(cell)) {
      // Every mark so far stands before three digits. It is decimal if no number goes without.
      char seen = cell.indexOf(',') < 0 ? '.' : ',';
      if (seen == '.' ? !pointIsUsual && sawWhole : pointIsUsual || sawWhole) {
        throw new BadInputException(
            "line %d: the '%c' in '%s' could mark decimals or thousands; give --decimal point or"
                    .formatted(line, seen, cell)
                + " --decimal comma");
      }
      mark = seen;
    }
    return value(cell, mark == ',' ? ',' : '.');
  }

  private static double value(String cell, char mark) {
    double plain = plain(cell.toCharArray(), 0, cell.length(), mark);
    if (!Double.isNaN(plain) || cell.isEmpty()) {
      return plain;
    }
    if (cell.charAt(cell.length() - 1) > '9' && INFINITE.contains(cell.toLowerCase(Locale.ROOT))) {
      return cell.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    if (isPlainlyText(cell) || !(mark == ',' ? WITH_COMMA : WITH_POINT).matcher(cell).matches()) {
      return Double.NaN;
    }
    var digits = new StringBuilder();
    for (char c : cell.replace(MINUS_SIGN, '-').toCharArray()) {
      if (c == mark || c == '-' || Character.isLetterOrDigit(c)) {
        digits.append(c == mark ? '.' : c);
      }
    }
    return Double.parseDouble(digits.toString());
  }

  /** Most labels are words, dates or times, which are seen to be no number without a pattern. */
  private static boolean isPlainlyText(String cell) {
    int dash = cell.indexOf('-', 1);
    return Character.isLetter(cell.charAt(0))
        || (dash > 0 && (cell.charAt(dash - 1) | ' ') != 'e')
        || cell.indexOf(':') > 0;
  }

  /** The usual spelling, -12.5 or 1.25e+01, which needs no pattern. */
  private static boolean isPlain(char[] text, int start, int end, char mark) {
    int digits = start < end && text[start] == '-' ? start + 1 : start;
    int point = endOfDigits(text, digits, end);
    boolean marked = point < end && text[point] == mark && mark != UNDECIDED;
    int at = marked ? endOfDigits(text, point + 1, end) : point;
    if (at + 2 < end && (text[at] | ' ') == 'e' && (text[at + 1] == '-' || text[at + 1] == '+')) {
      at = endOfDigits(text, at + 2, end);
    }
    return point > digits && at == end;
  }

  /** The value of the usual spelling; else NaN. */
  private static double plain(char[] text, int start, int end, char mark) {
    if (!isPlain(text, start, end, mark)) {
      return Double.NaN;
    }
    if (mark != ',') {
      return JavaDoubleParser.parseDouble(text, start, end - start);
    }
    return JavaDoubleParser.parseDouble(new String(text, start, end - start).replace(',', '.'));
  }

  private static int endOfDigits(char[] text, int from, int end) {
    int at = from;
    while (at < end && text[at] >= '0' && text[at] <= '9') {
      at++;
    }
    return at;
  }

  private static boolean hasMark(String cell) {
    return cell.indexOf('.') >= 0 || cell.indexOf(',') >= 0;
  }
}

package dev.thresh.io.table;

import dev.thresh.BadInputException;
import dev.thresh.io.TableOptions;
import dev.thresh.io.table.Series.Evidence;
import dev.thresh.io.table.Table.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The header is the last row before the data that has words over the columns of numbers, or an axis
 * of numbers. What is above it are titles.
 *
 * @param width that of the rows which hold most of the numbers
 * @param numeric the columns of numbers
 * @param spaced whether a title falls into as many cells as it has words
 */
record HeaderRule(List<Row> rows, int width, List<Integer> numeric, boolean spaced) {
  /** The rows, spread over the sample, and the numbers in each, that show the table's width. */
  private static final int WITNESSES = 64;

  /** Applies the rule to the first rows of a table, unless the header's line is given. */
  static Head apply(List<Row> sample, @Nullable Integer line, boolean spaced) {
    int step = Math.ceilDiv(sample.size(), WITNESSES);
    Map<Integer, Long> counts = new HashMap<>(Map.of(0, 0L));
    for (int i = 0; i < sample.size(); i += step) {
      Row row = sample.get(i);
      counts.merge(
          row.extent(),
          row.cells().stream().filter(Numbers::isNumber).limit(WITNESSES).count(),
          Long::sum);
    }
    int width =
        counts.entrySet().stream()
            .max((a, b) -> Long.compare(a.getValue(), b.getValue()))
            .orElseThrow()
            .getKey();
    List<Row> full = sample.stream().filter(row -> 2 * row.extent() > width).toList();
    List<Integer> numeric =
        IntStream.range(0, width).filter(c -> isNumeric(full, c)).boxed().toList();
    var rule = new HeaderRule(sample, width, numeric, spaced);
    Head head = numeric.isEmpty() ? null : line == null ? rule.search() : rule.given(line);
    if (head == null || head.body().isEmpty()) {
      throw new BadInputException(
          (sample.size() == 1 ? "it has a header and no rows" : "no column holds numbers")
              + "; save a matrix or a table of values");
    }
    return head;
  }

  /** Titles put words at the top of any column, but not further down, and seldom the same twice. */
  private static boolean isNumeric(List<Row> rows, int column) {
    List<Row> lower = rows.subList(rows.size() / 2, rows.size());
    if (Head.holdsNumbers(lower, column)) {
      return Head.holdsNumbers(rows, column)
          || !repeats(rows.stream().map(row -> row.get(column)).filter(Numbers::isWord).toList());
    }
    return lower.stream().allMatch(row -> Numbers.isMissing(row.get(column)))
        && Head.holdsNumbers(rows, column);
  }

  private Head search() {
    Head found = given(TableOptions.NO_HEADER);
    boolean numbersSeen = false;
    for (int i = 0; i < rows.size() - 1; i++) {
      Row row = named(i);
      List<Row> below = rows.subList(i + 1, rows.size());
      Row above = found.header();
      if (isNames(row) || (above == null && !numbersSeen && isAxis(row, below))) {
        refuseSecondHeader(i, above);
        found = new Head(row, below);
      } else if (!isTitle(row) && count(row) > 0) {
        // Above any header, a row that is mostly empty may yet be a setting such as "Slit,5,,,".
        numbersSeen = true;
        if (above != null || isFilled(row, numeric)) {
          break;
        }
      }
    }
    Row header = found.header();
    if (header != null && isSecondHeader(found.body().getFirst(), header)) {
      throw twoRows(header);
    }
    return found;
  }

  private void refuseSecondHeader(int i, @Nullable Row header) {
    Row above = rows.get(Math.max(0, i - 1));
    boolean names = header != null && header.line() == above.line();
    boolean groups =
        above.cells().stream().filter(cell -> !cell.isEmpty()).count() > 1
            && repeatsNames(rows.get(i));
    if (above.line() == rows.get(i).line() - 1 && (names || groups)) {
      throw twoRows(above);
    }
  }

  private boolean isSecondHeader(Row row, Row header) {
    return isUnits(row) || (!numeric.contains(0) && row.get(0).isEmpty() && repeatsNames(header));
  }

  private static boolean repeatsNames(Row row) {
    return repeats(row.cells().stream().filter(cell -> !cell.isEmpty()).toList());
  }

  private static boolean repeats(List<String> cells) {
    return new HashSet<>(cells).size() < cells.size();
  }

  private Head given(int line) {
    if (line == TableOptions.NO_HEADER) {
      return new Head(null, after(0, r -> isTitle(r) || isWordy(r)));
    }
    for (int i = 0; i < rows.size() - 1; i++) {
      if (rows.get(i).line() == line) {
        return new Head(named(i), after(i + 1, r -> isUnits(r) || (r.extent() == 1 && width > 1)));
      }
    }
    throw new BadInputException(
        "line " + line + " is empty or not above the data; give --header the line of the names");
  }

  private List<Row> after(int from, Predicate<Row> skipped) {
    int first = from;
    while (first < rows.size() && skipped.test(rows.get(first))) {
      first++;
    }
    return rows.subList(first, rows.size());
  }

  /** A row as a header. R leaves out the corner above the labels of the rows. */
  private Row named(int i) {
    Row row = rows.get(i);
    if (width < 3 || row.cells().size() != width - 1 || rows.get(i + 1).cells().size() < width) {
      return row;
    }
    List<Row> below = rows.subList(i + 1, rows.size());
    if (isRemark(row) || (numeric.contains(0) && firstColumn(below) == Evidence.NONE)) {
      return row;
    }
    List<String> cells = new ArrayList<>(row.cells());
    cells.addFirst("");
    return new Row(row.line(), cells);
  }

  private boolean isNames(Row row) {
    // The first column may go without a name.
    List<Integer> named = numeric.size() > 1 ? afterFirst() : numeric;
    long words = named.stream().filter(column -> Numbers.isWord(row.get(column))).count();
    boolean last = Numbers.isWord(row.get(numeric.getLast())) && count(row) + words >= named.size();
    boolean prose = row.extent() > width && (spaced || isRemark(row));
    return !prose && !row.get(0).endsWith(":") && 2 * words + (last ? 1 : 0) > named.size();
  }

  /** Whether a row of numbers is the axis of those below, which its corner may help to show. */
  private boolean isAxis(Row row, List<Row> below) {
    List<Integer> columns = afterFirst();
    String corner = row.get(0);
    if (isRemark(row) || row.extent() < width || !isFilled(row, columns)) {
      return false;
    }
    if (!numeric.contains(0)) {
      return isCorner(row, below.getFirst()) || Series.across(row, columns, below) != Evidence.NONE;
    }
    if (!Numbers.isMissing(corner)) {
      return Numbers.isWord(corner) || standsOut(row, below);
    }
    // NaN is how a matrix with a gap there is written, so it is no sign of a corner.
    Evidence least = corner.equalsIgnoreCase("nan") ? Evidence.CLEAR : Evidence.SLIGHT;
    return firstColumn(below).compareTo(least) >= 0
        || (Series.across(row, columns, below).compareTo(least) >= 0
            && Series.of(below, 0).isDistinct());
  }

  /** Whether a row starts with what is no label like the words below it. */
  private boolean isCorner(Row row, Row next) {
    String corner = row.get(0);
    return corner.isEmpty()
        || Columns.isKeyName(corner)
        || (numeric.size() > 2 && Numbers.isWord(row.get(numeric.getFirst())))
        || (Dates.isDate(next.get(0)) && !Dates.isDate(corner));
  }

  /** Whether a row of nothing but numbers is an axis, with or without its first. */
  private boolean standsOut(Row row, List<Row> below) {
    Evidence whole = Series.across(row, numeric, below);
    Evidence rest = Series.across(row, afterFirst(), below);
    if (rest == Evidence.AMBIGUOUS && whole != Evidence.CLEAR) {
      throw new BadInputException(
          "line %d could be an axis or data; give --header %<d or --header none"
              .formatted(row.line()));
    }
    return whole == Evidence.CLEAR || rest == Evidence.CLEAR;
  }

  private static boolean isFilled(Row row, List<Integer> columns) {
    return 2 * columns.stream().filter(c -> Numbers.isNumber(row.get(c))).count() > columns.size();
  }

  /** Units may be dashes, in a row that is labelled as such or not at all. */
  private boolean isUnits(Row row) {
    boolean dashes = row.get(0).matches("(?i)|units?") && row.cells().contains("-");
    return isWordy(row) || (dashes && count(row) == 0);
  }

  /** Words, and no number, where the numbers are. */
  private boolean isWordy(Row row) {
    return count(row) == 0 && numeric.stream().anyMatch(c -> Numbers.isWord(row.get(c)));
  }

  /** It starts with a word that is not the label of a row of numbers. */
  private boolean isTitle(Row row) {
    String first = row.cells().stream().filter(cell -> !cell.isEmpty()).findFirst().orElseThrow();
    boolean labelled = !numeric.contains(row.cells().indexOf(first)) && row.extent() > 1;
    return Numbers.isWord(first) && (isRemark(row) || !labelled || 2 * row.cells().size() <= width);
  }

  private static boolean isRemark(Row row) {
    return row.get(0).matches("#(?!\\w+$).*|.*[:=]");
  }

  private long count(Row row) {
    return numeric.stream().filter(column -> Numbers.isNumber(row.get(column))).count();
  }

  private List<Integer> afterFirst() {
    return numeric.subList(numeric.getFirst() == 0 ? 1 : 0, numeric.size());
  }

  private Evidence firstColumn(List<Row> below) {
    return Series.down(below, 0, afterFirst());
  }

  private static BadInputException twoRows(Row header) {
    return new BadInputException(
        "line %d is followed by a row of units or a second row of names, as in a two-row header;"
                .formatted(header.line())
            + " give --header the line of the names to use or, if the next row is data, replace"
            + " its words by numbers or empty cells");
  }
}

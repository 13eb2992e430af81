package dev.thresh.io.table;

import dev.thresh.BadInputException;
import dev.thresh.io.table.Table.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the first rows of a table of numbers show: its titles, its header and its columns.
 *
 * @param header null if the data starts without one
 * @param body the sampled rows of data
 * @param columns those that hold anything
 * @param numeric those of them that hold mostly numbers
 */
record CsvHead(@Nullable Row header, List<Row> body, List<Integer> columns, List<Integer> numeric) {
  /** The most rows above a header. */
  private static final int MAX_TITLES = 50;

  /** A column's kind is settled once numbers or words are this far ahead. */
  private static final int DECISIVE_LEAD = 8;

  /** Fewer evenly spaced numbers could well be data. */
  private static final int MIN_NUMBERED_COLUMNS = 3;

  /** Years are also listed backwards, where other such numbers are data. */
  private static final int EARLIEST_YEAR = 1800;

  private static final Pattern WHOLE = Pattern.compile("-?\\d+");

  static CsvHead of(List<Row> sample) {
    int width = CsvRows.usualWidth(sample);
    List<Integer> numeric = numericColumns(sample, width);
    if (numeric.isEmpty()) {
      throw new BadInputException("no column holds numbers; save a matrix or a table of values");
    }
    int first = 0;
    while (first < sample.size() - 1 && isTitle(sample.get(first), numeric, width)) {
      first++;
    }
    Row header = null;
    for (int i = 0; i < Math.min(MAX_TITLES, sample.size() - 1) && header == null; i++) {
      Row row = sample.get(i);
      if (isHeader(row, numeric, sample.subList(i + 1, sample.size()))) {
        header = row;
        first = i + 1;
      } else if (i >= first && numeric.stream().noneMatch(c -> row.get(c).isEmpty())) {
        break;
      }
    }
    List<Row> body = sample.subList(first, sample.size());
    return new CsvHead(header, body, used(header, body, width), numeric);
  }

  /** A column's name; empty if it has none. */
  String name(int column) {
    return header == null ? "" : header.get(column);
  }

  /** Whether a column holds words, and so can only be labels. */
  boolean isText(int column) {
    return Collections.binarySearch(numeric, column) < 0
        && body.stream().anyMatch(row -> CsvNumbers.isText(row.get(column)));
  }

  /** How many different cells a column has. */
  long distinct(int column) {
    return body.stream().map(row -> row.get(column)).distinct().count();
  }

  /** Titles and headers are at the top, so the kinds are judged from the bottom. */
  private static List<Integer> numericColumns(List<Row> sample, int width) {
    List<Integer> numeric = new ArrayList<>();
    for (int column = 0; column < width; column++) {
      if (isNumeric(sample, column)) {
        numeric.add(column);
      }
    }
    return numeric;
  }

  private static boolean isNumeric(List<Row> sample, int column) {
    int lead = 0;
    // One label that looks like a number may fill all the last rows, so only changes settle it.
    int changes = 0;
    String previous = "";
    for (Row row : sample.reversed()) {
      String cell = row.get(column);
      if (!CsvNumbers.isMissing(cell)) {
        lead += CsvNumbers.isNumber(cell) ? 1 : -1;
        changes += cell.equals(previous) ? 0 : 1;
        previous = cell;
      }
      if (-lead >= DECISIVE_LEAD || Math.min(lead, changes) >= DECISIVE_LEAD) {
        break;
      }
    }
    return changes > 0 && lead >= 0;
  }

  /** A line of words that leaves most of the table's width empty, or has another width. */
  private static boolean isTitle(Row row, List<Integer> numeric, int width) {
    List<String> filled = row.cells().stream().filter(cell -> !cell.isEmpty()).toList();
    boolean labelled = !numeric.contains(0) && filled.size() > 1;
    boolean sparse = 2 * filled.size() <= width && !labelled;
    return CsvNumbers.isText(filled.getFirst()) && (sparse || row.cells().size() != width);
  }

  private static boolean isHeader(Row row, List<Integer> numeric, List<Row> below) {
    // Only the column of row labels may go without a name.
    List<Integer> named = numeric.stream().filter(column -> column > 0).toList();
    named = named.isEmpty() ? numeric : named;
    if (named.stream().anyMatch(column -> row.get(column).isEmpty()) || isComment(row, below)) {
      return false;
    }
    long texts = named.stream().filter(column -> CsvNumbers.isText(row.get(column))).count();
    boolean lastIsText = CsvNumbers.isText(row.get(numeric.getLast()));
    if (2 * texts > named.size() || (2 * texts == named.size() && lastIsText)) {
      return true;
    }
    String corner = row.get(0);
    boolean labelsBelow = below.stream().noneMatch(other -> other.get(0).isEmpty());
    if (corner.isEmpty()) {
      return labelsBelow && (!numeric.contains(0) || countsUp(row, named, 2));
    }
    if (CsvNumbers.isText(corner)) {
      return countsUp(row, named, MIN_NUMBERED_COLUMNS);
    }
    return numeric.contains(0)
        && countsUp(row, numeric, MIN_NUMBERED_COLUMNS)
        && hasNoWholeNumbers(below);
  }

  /** Above such rows, a row of whole numbers stands out, as the column numbers of pandas do. */
  private static boolean hasNoWholeNumbers(List<Row> rows) {
    return rows.size() >= DECISIVE_LEAD
        && rows.stream().flatMap(row -> row.cells().stream()).noneMatch(WHOLE.asMatchPredicate());
  }

  /** A title that happens to hold separators still has another width than the rows below. */
  private static boolean isComment(Row row, List<Row> below) {
    return row.extent() > below.getLast().cells().size();
  }

  /** Whether the cells are evenly spaced whole numbers, as years or hours are. */
  private static boolean countsUp(Row row, List<Integer> columns, int least) {
    if (columns.size() < least || !columns.stream().allMatch(c -> row.get(c).matches("\\d{1,9}"))) {
      return false;
    }
    int[] values = columns.stream().mapToInt(c -> Integer.parseInt(row.get(c))).toArray();
    int step = values[1] - values[0];
    return (step > 0 || (step == -1 && values[0] >= EARLIEST_YEAR))
        && IntStream.range(1, values.length).allMatch(i -> values[i] - values[i - 1] == step);
  }

  /** All but the blank margins: an empty column between others is one of missing values. */
  private static List<Integer> used(@Nullable Row header, List<Row> body, int width) {
    int from = width;
    int to = 0;
    List<Row> rows = new ArrayList<>(body);
    if (header != null) {
      rows.add(header);
    }
    for (Row row : rows) {
      to = Math.max(to, Math.min(width, row.extent()));
      for (int column = 0; column < from; column++) {
        from = row.get(column).isEmpty() ? from : column;
      }
    }
    return IntStream.range(from, to).boxed().toList();
  }
}

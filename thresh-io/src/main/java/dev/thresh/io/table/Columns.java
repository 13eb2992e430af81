package dev.thresh.io.table;

import dev.thresh.BadInputException;
import dev.thresh.io.table.Series.Evidence;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the first rows, or the user, say of each column.
 *
 * @param all those of the table, without its empty margins
 * @param labels those of words or dates, and those of numbers that identify a row
 * @param numbers the rest that are read
 * @param chosen those of the numbers that the user named as values; empty if none was
 * @param fixed whether the user named the labels
 */
record Columns(
    List<Integer> all,
    List<Integer> labels,
    List<Integer> numbers,
    List<Integer> chosen,
    boolean fixed) {

  /** An id, or the name that pandas or Thresh gives to labels that had none. */
  private static final Pattern ID = Pattern.compile("(?i)(.*\\P{L})?id|unnamed: 0|mode_\\d+");

  /** The names of axes, which a unit may follow. Their numbers alone may look like any counts. */
  private static final Pattern AXIS =
      Pattern.compile(
          "(?i)(index|sample|subject|patient|station|zip|date|time|timestamp|year|month|week|day"
              + "|hour|minute|frame|step|wavelength|wavenumber)(\\s*[(\\[/].*|_s|_ms|_nm)?");

  /** Digits that a number would not keep: leading zeros, or more than a double holds. */
  private static final Pattern CODE = Pattern.compile("0\\d+|\\d{17,}");

  static Columns of(Head head, @Nullable List<String> index, String variable) {
    List<Integer> all = filled(head);
    List<Integer> chosen = variable.isEmpty() ? List.of() : values(head, all, variable);
    List<Integer> labels = new ArrayList<>();
    List<Integer> numbers = new ArrayList<>();
    for (int column : all) {
      boolean words =
          !Head.holdsNumbers(head.body(), column)
              && head.cells(column).stream().anyMatch(Numbers::isWord);
      (words && !chosen.contains(column) ? labels : numbers).add(column);
    }
    if (index != null) {
      labels = index.stream().map(name -> index(head, all, name)).distinct().toList();
      numbers = new ArrayList<>(chosen.isEmpty() ? numbers : chosen);
      numbers.removeAll(labels);
    } else {
      for (int column : List.copyOf(numbers)) {
        boolean alone = labels.isEmpty() && chosen.isEmpty();
        if (!chosen.contains(column)
            && identifies(head, column, column == all.getFirst(), numbers, alone)) {
          labels.add(column);
          numbers.remove(Integer.valueOf(column));
        }
      }
      labels.sort(null);
    }
    if (numbers.size() < Math.max(1, chosen.size())) {
      throw new BadInputException("no column is left for the values; check --index and --variable");
    }
    return new Columns(all, labels, numbers, chosen, index != null);
  }

  /** The number of cells in a row, with any empty margin on its left. */
  int width() {
    return all.getLast() + 1;
  }

  static boolean isKeyName(String name) {
    return ID.matcher(name).matches() || AXIS.matcher(name).matches();
  }

  /** Whether one of the columns of numbers is labels. Only an id may stand right of a value. */
  private static boolean identifies(
      Head head, int column, boolean first, List<Integer> numbers, boolean alone) {
    String name = head.name(column);
    int last = numbers.getLast();
    if (numbers.size() == 1 || column != numbers.getFirst()) {
      return numbers.size() > 1 && ID.matcher(name).matches();
    }
    boolean keyed = isKeyName(name);
    // After a label, a 'time' that is different in every row may be a measurement.
    boolean named =
        first
            ? keyed || isCorner(name, head.name(last))
            : ID.matcher(name).matches() || (keyed && repeats(head.cells(column)));
    return (head.header() != null && (named || (hasCodes(head, column) && !hasCodes(head, last))))
        || ((first || keyed) && standsOut(head, column, numbers, alone));
  }

  private static boolean isCorner(String first, String last) {
    return first.isEmpty() || (!Numbers.isNumber(first) && Numbers.isNumber(last));
  }

  private static boolean repeats(List<String> cells) {
    return 2 * Set.copyOf(cells).size() <= cells.size();
  }

  private static boolean hasCodes(Head head, int column) {
    return head.cells(column).stream()
        .anyMatch(
            cell -> (cell.startsWith("0") || cell.length() > 16) && CODE.matcher(cell).matches());
  }

  private static boolean standsOut(Head head, int column, List<Integer> numbers, boolean alone) {
    Evidence evidence = Series.down(head.body(), column, numbers.subList(1, numbers.size()));
    // Bare numbers are how any matrix is written, so no column is taken from them unasked.
    boolean bare = head.firstLine() == 1;
    if (evidence == (bare ? Evidence.CLEAR : Evidence.AMBIGUOUS) && alone) {
      throw new BadInputException(
          "%s could be labels or values; give --index %d or --index none"
              .formatted(head.title(column), column + 1));
    }
    return evidence == Evidence.CLEAR && !bare;
  }

  /** All but the blank margins. */
  private static List<Integer> filled(Head head) {
    List<Table.Row> rows = new ArrayList<>(head.body());
    Table.Row header = head.header();
    int to = 0;
    if (header != null) {
      rows.add(header);
      to = header.extent();
    }
    // A longer row does not widen the table, but is refused.
    int written = (header == null ? rows.getFirst() : header).cells().size();
    int from = written;
    for (Table.Row row : rows) {
      to = Math.max(to, Math.min(written, row.extent()));
      for (int column = from - 1; column >= 0; column--) {
        from = row.get(column).isEmpty() ? from : column;
      }
    }
    return IntStream.range(from, to).boxed().toList();
  }

  /** The columns of that name, or of a list of names or numbers. */
  private static List<Integer> values(Head head, List<Integer> all, String variable) {
    List<Integer> whole = named(head, all, variable);
    Set<Integer> columns = new LinkedHashSet<>(whole);
    for (String name : whole.isEmpty() ? variable.split(",", -1) : new String[0]) {
      List<Integer> named = named(head, all, name);
      columns.addAll(named.isEmpty() ? List.of(index(head, all, name)) : named);
    }
    return List.copyOf(columns);
  }

  /** The column of that number, or else the first of that name. */
  private static int index(Head head, List<Integer> all, String name) {
    if (name.matches("\\d{1,9}") && all.contains(Integer.parseInt(name) - 1)) {
      return Integer.parseInt(name) - 1;
    }
    return named(head, all, name).stream()
        .findFirst()
        .orElseThrow(() ->
            new BadInputException(
                "it has no column %s; give --index and --variable numbers from 1, or names: %s"
                    .formatted(Head.quote(name), head.titles(all))));
  }

  private static List<Integer> named(Head head, List<Integer> all, String name) {
    return all.stream().filter(column -> Table.isSameName(head.name(column), name)).toList();
  }
}

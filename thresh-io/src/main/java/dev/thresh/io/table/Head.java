package dev.thresh.io.table;

import dev.thresh.io.table.Table.Row;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where a table starts: below any titles, with or without a header.
 *
 * @param header null if there is none
 * @param body the sampled rows of data, at least one
 */
record Head(@Nullable Row header, List<Row> body) {
  /** The characters of a cell, and the cells of a list, that a message shows. */
  private static final int MOST_QUOTED = 40;

  private static final int MOST_LISTED = 6;

  /** The line of the first row of data. */
  long firstLine() {
    return body.getFirst().line();
  }

  /** A column's name; empty if it has none. */
  String name(int column) {
    return header == null ? "" : header.get(column);
  }

  /** A column as a message names it. */
  String title(int column) {
    return name(column).isEmpty() ? "column " + (column + 1) : quote(name(column));
  }

  String titles(List<Integer> columns) {
    return header == null && columns.size() > 1
        ? "columns " + list(columns, column -> Integer.toString(column + 1))
        : list(columns, this::title);
  }

  /** The sampled cells of a column. */
  List<String> cells(int column) {
    return cells(body, column);
  }

  static List<String> cells(List<Row> rows, int column) {
    List<String> cells = new ArrayList<>(rows.size());
    for (Row row : rows) {
      cells.add(row.get(column));
    }
    return cells;
  }

  /** Whether a column has numbers, and no more different words than different numbers. */
  static boolean holdsNumbers(List<Row> rows, int column) {
    Set<String> different = new HashSet<>(cells(rows, column));
    int numbers = 0;
    int words = 0;
    for (Iterator<String> all = different.iterator();
        2 * numbers < different.size() && all.hasNext(); ) {
      String cell = all.next();
      if (Numbers.isNumber(cell)) {
        numbers++;
      } else if (!Numbers.isMissing(cell)) {
        words++;
      }
    }
    return numbers >= Math.max(1, words);
  }

  static String quote(String cell) {
    return "'"
        + (cell.length() > MOST_QUOTED ? cell.substring(0, MOST_QUOTED) + "..." : cell)
        + "'";
  }

  static String quote(List<String> cells) {
    return list(cells, Head::quote);
  }

  private static <T> String list(List<T> items, Function<T, String> text) {
    return items.size() <= MOST_LISTED
        ? String.join(", ", items.stream().map(text).toList())
        : text.apply(items.getFirst())
            + " ... "
            + text.apply(items.getLast())
            + " ("
            + items.size()
            + ")";
  }
}

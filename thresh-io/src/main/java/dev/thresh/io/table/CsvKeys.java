package dev.thresh.io.table;

import dev.thresh.io.table.Table.Row;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The evidence that the first columns of a table, in some order, are indices into a grid. */
final class CsvKeys {
  /** Columns identify the rows even if a few keys repeat: that is an error to be reported. */
  private static final double NEARLY_ALL = 0.85;

  /** Keys that cover this share of their grid are no accident. */
  private static final double DENSE = 0.25;

  /** Nor are fewer, down to this share, if every column uses its labels several times. */
  private static final double SPARSEST = 1e-3;

  private static final int SEVERAL = 5;

  private final List<Row> rows;
  private final List<Integer> columns;

  /** How many different labels each column has, and how many different keys those up to it. */
  private final List<Integer> labels = new ArrayList<>();

  private final List<Integer> keys = new ArrayList<>();

  CsvKeys(List<Row> rows, List<Integer> columns) {
    this.rows = rows;
    this.columns = columns;
    int[] codes = new int[rows.size()];
    for (int column : columns.subList(0, Math.min(columns.size() - 1, Shape.MAX_ORDER))) {
      Map<String, Integer> seen = new HashMap<>();
      Map<Long, Integer> joined = new HashMap<>();
      for (int i = 0; i < codes.length; i++) {
        String cell = rows.get(i).get(column).toLowerCase(Locale.ROOT);
        long label = seen.computeIfAbsent(cell, _ -> seen.size());
        codes[i] = joined.computeIfAbsent(label * codes.length + codes[i], _ -> joined.size());
      }
      labels.add(seen.size());
      keys.add(joined.size());
    }
  }

  List<Integer> columns() {
    return columns;
  }

  /** Whether so many columns tell the rows apart, and the next is not an index yet to vary. */
  boolean identify(int count) {
    return count <= labels.size()
        && keys.get(count - 1) >= NEARLY_ALL * rows.size()
        && (count == labels.size() || labels.get(count) > 1);
  }

  /** Whether so many columns, fewer than all but one, already span a grid that is mostly full. */
  boolean fillGrid(int count) {
    return identify(count) && uses(count) > 1 && density(count) >= 2 * DENSE;
  }

  /** Whether all columns but the last look like the indices of a grid, even with repeated keys. */
  boolean isLongForm() {
    int count = columns.size() - 1;
    if (count < 2 || count > labels.size() || uses(count) <= 1) {
      return false;
    }
    return density(count) >= DENSE || (density(count) >= SPARSEST && uses(count) >= SEVERAL);
  }

  /** The same with no doubt left. */
  boolean isSurelyLongForm() {
    return isLongForm() && identify(columns.size() - 1);
  }

  /** Whether they are whole numbers that could be the indices of a very sparse grid. */
  boolean mayBeLongForm() {
    int count = columns.size() - 1;
    return count >= 2
        && identify(count)
        && uses(count) >= 2
        && rows.stream()
            .allMatch(r -> columns.stream().limit(count).allMatch(c -> r.get(c).matches("\\d+")));
  }

  /** The fewest columns, and at least so many, that give every row a key of its own. */
  int shortestUnique(int least) {
    int count = Math.max(1, least);
    while (count < labels.size() && !(identify(count) && keys.get(count - 1) == rows.size())) {
      count++;
    }
    return Math.min(count, columns.size() - 1);
  }

  /** How often a label is used, in the column that has the most. */
  private double uses(int count) {
    return (double) rows.size() / Collections.max(labels.subList(0, count));
  }

  private double density(int count) {
    double density = keys.get(count - 1);
    for (int length : labels.subList(0, count)) {
      density /= length;
    }
    return density;
  }
}

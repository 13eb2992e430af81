package dev.thresh.io;

import dev.thresh.BadInputException;
import dev.thresh.io.Table.Row;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Which columns of a table are indices, each of which becomes a mode, and which hold values. With
 * no index the table is a matrix; with several columns of values, they become one more mode.
 */
record CsvRoles(List<Integer> indices, List<Integer> values) {
  /** Columns identify the rows even if a few keys repeat: that is an error to be reported. */
  private static final double NEARLY_ALL = 0.85;

  /** Keys that cover this share of their grid are no accident. */
  private static final double DENSE = 0.25;

  /**
   * A sparser grid is one only if each label is used this often, and it is not sparser than this.
   */
  private static final int MIN_USES = 5;

  private static final double SPARSEST = 1e-3;

  static CsvRoles of(CsvHead head, String variable) {
    List<Integer> columns = new ArrayList<>(head.columns());
    int value = valueColumn(head, variable);
    // Labels to the right of the values are indices too.
    if (isText(head, columns.getLast()) || !variable.isEmpty()) {
      columns.remove(Integer.valueOf(value));
      columns.add(value);
    }
    int labelled = 0;
    for (int i = 0; i < columns.size(); i++) {
      labelled = isText(head, columns.get(i)) ? i + 1 : labelled;
    }
    var keys = new Keys(head.body(), columns);
    int count = variable.isEmpty() ? guess(head, keys, labelled) : keys.shortestUnique(labelled);
    List<Integer> values = columns.subList(count, columns.size());
    return new CsvRoles(columns.subList(0, count), variable.isEmpty() ? values : List.of(value));
  }

  private static int valueColumn(CsvHead head, String variable) {
    if (variable.isEmpty()) {
      return head.numeric().getLast();
    }
    List<String> names = head.columns().stream().map(head::name).toList();
    int found = Table.indexOf(names, variable);
    if (found < 0) {
      throw new BadInputException(
          "it has no column '%s'; give --variable a name in its header: %s"
              .formatted(variable, CsvNumbers.shorten(String.join(", ", names))));
    }
    return head.columns().get(found);
  }

  private static boolean isText(CsvHead head, int column) {
    return !head.numeric().contains(column)
        && head.body().stream().anyMatch(row -> CsvNumbers.isText(row.get(column)));
  }

  /** How many columns are indices, when the first {@code labelled} must be. */
  private static int guess(CsvHead head, Keys keys, int labelled) {
    int last = head.columns().size() - 1;
    String corner = head.name(head.columns().getFirst());
    if (head.header() == null && labelled == 0) {
      return 0;
    }
    if (corner.equals(CsvFormat.modeName(0))) {
      return last;
    }
    boolean rowLabels = labelled == 1 || (labelled == 0 && isCorner(head, corner));
    if (rowLabels && keys.identify(1)) {
      return 1;
    }
    for (int count = Math.max(2, labelled); count < keys.known(); count++) {
      if (keys.identify(count) && keys.repeat(count) && keys.density(count) >= 2 * DENSE) {
        return count;
      }
    }
    if (last < 2 || last > keys.known()) {
      return matrix(head, labelled <= 1, labelled);
    }
    double density = keys.density(last);
    boolean grid = density >= DENSE || (density >= SPARSEST && keys.uses(last) >= MIN_USES);
    if (labelled == last || (grid && (labelled > 0 || keys.repeat(last)))) {
      return last;
    }
    boolean couldBeSparse = keys.uses(last) >= 2 && keys.identify(last) && keys.areWhole(last);
    return matrix(head, labelled == 0 && !couldBeSparse, labelled);
  }

  /** Whether the header's first cell stands over numbered rows, as pandas and pivot tables do. */
  private static boolean isCorner(CsvHead head, String corner) {
    return corner.isEmpty() || CsvNumbers.isNumber(head.name(head.columns().getLast()));
  }

  private static int matrix(CsvHead head, boolean certain, int labelled) {
    if (!certain) {
      throw new BadInputException(
          "it is unclear which columns are indices; name the column of values with --variable, or"
              + " remove the header and labels to read a plain matrix");
    }
    return Math.min(labelled, head.columns().size() - 1);
  }

  /** How many different labels each column has, and how many different keys those up to it. */
  private static final class Keys {
    private final List<Row> rows;
    private final List<Integer> columns;
    private final List<Integer> labels = new ArrayList<>();
    private final List<Integer> keys = new ArrayList<>();

    Keys(List<Row> rows, List<Integer> columns) {
      this.rows = rows;
      this.columns = columns;
      int[] codes = new int[rows.size()];
      int most = Math.min(columns.size() - 1, Shape.MAX_ORDER);
      for (int column : columns.subList(0, most)) {
        Map<String, Integer> seen = new HashMap<>();
        Map<Long, Integer> joined = new HashMap<>();
        for (int i = 0; i < codes.length; i++) {
          long label = seen.computeIfAbsent(rows.get(i).get(column), _ -> seen.size());
          codes[i] = joined.computeIfAbsent(label * codes.length + codes[i], _ -> joined.size());
        }
        labels.add(seen.size());
        keys.add(joined.size());
      }
    }

    /** The most columns that could be indices. */
    int known() {
      return labels.size();
    }

    /** Whether so many columns tell the rows apart, and the next is not an index yet to vary. */
    boolean identify(int count) {
      return count <= known()
          && keys.get(count - 1) >= NEARLY_ALL * rows.size()
          && (count == known() || labels.get(count) > 1);
    }

    boolean repeat(int count) {
      return uses(count) > 1;
    }

    /** How often a label is used, in the column that has the most. */
    double uses(int count) {
      return (double) rows.size() / Collections.max(labels.subList(0, count));
    }

    double density(int count) {
      double density = keys.get(count - 1);
      for (int length : labels.subList(0, count)) {
        density /= length;
      }
      return density;
    }

    boolean areWhole(int count) {
      return rows.stream()
          .allMatch(
              row -> columns.stream().limit(count).allMatch(c -> row.get(c).matches("-?\\d+")));
    }

    /** The fewest columns, and at least so many, that give every row a key of its own. */
    int shortestUnique(int least) {
      int count = Math.max(1, least);
      while (count < known() && !(identify(count) && keys.get(count - 1) == rows.size())) {
        count++;
      }
      return Math.min(count, columns.size() - 1);
    }
  }
}

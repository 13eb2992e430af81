package dev.thresh.io.table;

import dev.thresh.BadInputException;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Which columns of a table are indices, each of which becomes a mode, and which hold values. With
 * no index the table is a matrix; with several columns of values, they become one more mode.
 */
record CsvRoles(List<Integer> indices, List<Integer> values) {
  /**
   * Works the roles out from the first rows.
   *
   * @param variable the name of the column of values; empty to find them
   */
  static CsvRoles of(CsvHead head, String variable) {
    List<Integer> columns = new ArrayList<>(head.columns());
    // A last column that says the same in every row is a remark, such as a unit.
    while (head.isText(columns.getLast()) && head.distinct(columns.getLast()) == 1) {
      columns.removeLast();
    }
    if (!variable.isEmpty()) {
      int value = named(head, variable);
      var keys = new CsvKeys(head.body(), moveToEnd(columns, value));
      int count = keys.shortestUnique(labelled(head, keys.columns()));
      return new CsvRoles(keys.columns().subList(0, count), List.of(value));
    }
    boolean nameless = head.header() == null || CsvNumbers.isNumber(head.name(columns.getFirst()));
    if (nameless && labelled(head, columns) == 0) {
      return new CsvRoles(List.of(), columns);
    }
    CsvKeys keys = arrange(head, columns);
    int count = countIndices(head, keys);
    return new CsvRoles(
        keys.columns().subList(0, count), keys.columns().stream().skip(count).sorted().toList());
  }

  private static int named(CsvHead head, String variable) {
    List<String> names = head.columns().stream().map(head::name).toList();
    int found = Table.indexOf(names, variable);
    if (found < 0) {
      throw new BadInputException(
          "it has no column '%s'; give --variable a name in its header: %s"
              .formatted(variable, CsvNumbers.shorten(String.join(", ", names))));
    }
    return head.columns().get(found);
  }

  /** The columns with the indices first, wherever the table has them. */
  private static CsvKeys arrange(CsvHead head, List<Integer> columns) {
    boolean textLast = head.isText(columns.getLast());
    var usual =
        new CsvKeys(head.body(), textLast ? moveToEnd(columns, head.numeric().getLast()) : columns);
    if (columns.size() <= Shape.MAX_ORDER && !usual.isSurelyLongForm()) {
      int mostVaried =
          head.numeric().reversed().stream()
              .max(Comparator.comparingLong(head::distinct))
              .orElseThrow();
      var other = new CsvKeys(head.body(), moveToEnd(columns, mostVaried));
      if (other.isSurelyLongForm()) {
        return other;
      }
    }
    if (textLast && head.distinct(columns.getLast()) == head.body().size()) {
      List<Integer> labelsFirst = new ArrayList<>(columns);
      labelsFirst.addFirst(labelsFirst.removeLast());
      return new CsvKeys(head.body(), labelsFirst);
    }
    return usual;
  }

  private static int countIndices(CsvHead head, CsvKeys keys) {
    List<Integer> columns = keys.columns();
    int last = columns.size() - 1;
    int labelled = labelled(head, columns);
    if (head.name(columns.getFirst()).equals(CsvFormat.modeName(0))) {
      return last;
    }
    boolean rowLabels = labelled == 1 || (labelled == 0 && hasNumberedRows(head, columns));
    if (rowLabels && (last == 1 || keys.identify(1))) {
      return 1;
    }
    for (int count = Math.max(2, labelled); count < last; count++) {
      if (keys.fillGrid(count)) {
        return count;
      }
    }
    if (keys.isLongForm() || columns.stream().limit(last).allMatch(head::isText)) {
      return last;
    }
    if (labelled > 0 || keys.mayBeLongForm()) {
      throw new BadInputException(
          "it is unclear which columns are indices; name the column of values with --variable, or"
              + " remove the header and labels to read a plain matrix");
    }
    return 0;
  }

  /** As pandas and pivot tables write them: under an empty corner, or beside numbered columns. */
  private static boolean hasNumberedRows(CsvHead head, List<Integer> columns) {
    return head.name(columns.getFirst()).isEmpty()
        || CsvNumbers.isNumber(head.name(columns.getLast()));
  }

  /** How many columns there are up to the last of text, all of which must be indices. */
  private static int labelled(CsvHead head, List<Integer> columns) {
    int count = columns.size() - 1;
    while (count > 0 && !head.isText(columns.get(count - 1))) {
      count--;
    }
    return count;
  }

  private static List<Integer> moveToEnd(List<Integer> columns, int column) {
    List<Integer> moved = new ArrayList<>(columns);
    moved.removeIf(other -> other == column);
    moved.add(column);
    return moved;
  }
}

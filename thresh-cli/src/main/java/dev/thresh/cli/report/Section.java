package dev.thresh.cli.report;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A heading with its tables and charts. One that has neither is not shown. */
record Section(String title, String note, List<Listing> tables, List<Chart> charts) {
  private static final int MOST_ROWS = 300;

  /** A table of text; its title may be empty. */
  record Listing(String title, List<String> columns, List<Row> rows) {}

  /**
   * A row of a table.
   *
   * @param place what it opens among the pictures
   * @param chart the number of the section's chart that it opens
   */
  record Row(List<String> cells, @Nullable Place place, @Nullable Integer chart) {
    static Row opening(@Nullable Place place, String... cells) {
      return new Row(List.of(cells), place, null);
    }
  }

  static Section of(String title, String note, List<Chart> charts) {
    return new Section(title, note, List.of(), charts);
  }

  static Section of(String title, String note, List<String> columns, List<Row> rows) {
    List<Listing> tables = rows.isEmpty() ? List.of() : List.of(new Listing("", columns, rows));
    return new Section(title, note, tables, List.of());
  }

  static Section of(DataTable table) {
    List<Row> rows = new ArrayList<>();
    for (List<?> row : table.rows().subList(0, Math.min(MOST_ROWS, table.rows().size()))) {
      rows.add(new Row(row.stream().map(Section::cell).toList(), null, null));
    }
    String cut =
        rows.size() < table.rows().size()
            ? " These are the first "
                + MOST_ROWS
                + " of "
                + Phrasing.count(table.rows().size())
                + " rows."
            : "";
    return of(table.title(), table.note() + cut, table.columns(), rows);
  }

  Section with(List<Chart> others) {
    return new Section(title, note, tables, others);
  }

  private static String cell(Object value) {
    return value instanceof Double || value instanceof Float
        ? Phrasing.number(((Number) value).doubleValue())
        : Phrasing.shorten(value.toString());
  }
}

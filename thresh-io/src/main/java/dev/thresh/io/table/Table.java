package dev.thresh.io.table;

import dev.thresh.BadInputException;
import dev.thresh.io.format.Reading;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A CSV file of text under a header, as people save it: with commas, semicolons, tabs or bars, a
 * byte-order mark, titles above the header, and empty rows.
 *
 * @param columns the header's cells
 * @param rows those below the header
 */
public record Table(List<String> columns, List<Row> rows) {
  /**
   * One row, with its cells trimmed.
   *
   * @param line where it starts in the file, counting from 1
   */
  public record Row(long line, List<String> cells) {
    /** A cell; empty if the row ends before it. */
    public String get(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }

    /** The number of cells up to the last that is not empty. */
    int extent() {
      int extent = cells.size();
      while (extent > 0 && cells.get(extent - 1).isEmpty()) {
        extent--;
      }
      return extent;
    }
  }

  /** Copies the lists. */
  public Table {
    columns = List.copyOf(columns);
    rows = List.copyOf(rows);
  }

  /**
   * Reads a file whose header is the first row that names all the required columns.
   *
   * @throws BadInputException if there is none, a name is repeated or a row has too many cells
   */
  public static Table read(Path file, String... required) throws IOException {
    return Reading.of(
        file,
        () -> {
          try (CsvRows csv = CsvRows.open(file)) {
            List<String> columns = header(csv, List.of(required));
            List<Row> rows = new ArrayList<>();
            for (Row row; (row = csv.next()) != null; ) {
              if (row.extent() > columns.size()) {
                throw new BadInputException(
                    "line %d has %d cells under %d columns; quote any cell that holds a '%c'"
                        .formatted(row.line(), row.extent(), columns.size(), csv.separator()));
              }
              rows.add(row);
            }
            return new Table(columns, rows);
          }
        });
  }

  /** The index of a column, whatever the case and spaces of its name; -1 if there is none. */
  public int column(String name) {
    return indexOf(columns, name);
  }

  static int indexOf(List<String> names, String name) {
    for (int i = 0; i < names.size(); i++) {
      if (names.get(i).replace(" ", "").equalsIgnoreCase(name.replace(" ", ""))) {
        return i;
      }
    }
    return -1;
  }

  private static List<String> header(CsvRows csv, List<String> required) {
    for (Row row; (row = csv.next()) != null; ) {
      List<String> names = row.cells().subList(0, row.extent());
      if (required.stream().allMatch(name -> indexOf(names, name) >= 0)) {
        for (int i = 0; i < names.size(); i++) {
          if (!names.get(i).isEmpty() && indexOf(names, names.get(i)) != i) {
            throw new BadInputException(
                "line " + row.line() + " has two columns '" + names.get(i) + "'; rename one");
          }
        }
        return names;
      }
    }
    throw new BadInputException(
        "no row names the columns " + String.join(", ", required) + "; add such a header");
  }
}

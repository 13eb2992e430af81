package dev.thresh.io.table;

import dev.thresh.BadInputException;
import dev.thresh.io.format.Extension;
import dev.thresh.io.format.Reading;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A CSV file of text under a header, as people save it: with commas, semicolons, tabs or bars, a
 * byte-order mark, titles above the header, and empty rows.
 *
 * @param headerLine counting from 1
 * @param columns the header's cells
 * @param rows those below the header
 */
public record Table(long headerLine, List<String> columns, List<Row> rows) {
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
  public static Table read(Path file, Charset encoding, String... required) throws IOException {
    return Reading.of(
        file,
        () -> {
          List<Row> rows = new ArrayList<>();
          boolean workbook = Extension.of(file).equals(TableFormat.WORKBOOK);
          Rows source = workbook ? SheetRows.of(file, "") : TextRows.of(file, encoding, ',');
          source.scan(cells -> rows.add(cells.toRow()));
          int header = header(rows, List.of(required));
          List<String> columns = rows.get(header).cells().subList(0, rows.get(header).extent());
          List<Row> below = rows.subList(header + 1, rows.size());
          for (Row row : below) {
            if (row.extent() > columns.size()) {
              throw new BadInputException(
                  "line %d has %d cells under %d columns; quote any cell that holds a separator"
                      .formatted(row.line(), row.extent(), columns.size()));
            }
          }
          return new Table(rows.get(header).line(), columns, below);
        });
  }

  /** The index of a column, whatever the case and spaces of its name; -1 if there is none. */
  public int column(String name) {
    return indexOf(columns, name);
  }

  static boolean isSameName(String one, String other) {
    return one.replace(" ", "").equalsIgnoreCase(other.replace(" ", ""));
  }

  private static int indexOf(List<String> names, String name) {
    for (int i = 0; i < names.size(); i++) {
      if (isSameName(names.get(i), name)) {
        return i;
      }
    }
    return -1;
  }

  private static int header(List<Row> rows, List<String> required) {
    for (int at = 0; at < rows.size(); at++) {
      Row row = rows.get(at);
      List<String> names = row.cells().subList(0, row.extent());
      if (required.stream().allMatch(name -> indexOf(names, name) >= 0)) {
        for (int i = 0; i < names.size(); i++) {
          if (!names.get(i).isEmpty() && indexOf(names, names.get(i)) != i) {
            throw new BadInputException(
                "line " + row.line() + " has two columns '" + names.get(i) + "'; rename one");
          }
        }
        return at;
      }
    }
    throw new BadInputException(
        "no row names the columns " + String.join(", ", required) + "; add such a header");
  }
}

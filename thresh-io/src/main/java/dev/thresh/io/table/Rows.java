package dev.thresh.io.table;

import dev.thresh.io.table.Table.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The rows of a table that are not empty, which can be gone through any number of times. */
sealed interface Rows permits TextRows, SheetRows {
  /** So many cells, or {@link #SAMPLE_ROWS} rows if that is more, show what the columns hold. */
  int SAMPLE_CELLS = 1 << 16;

  int SAMPLE_ROWS = 12;

  /** Is shown each row in turn. */
  interface Visitor {
    /** Returns whether to go on. The cells are valid until then. */
    boolean visit(Cells cells) throws IOException;
  }

  void scan(Visitor visitor) throws IOException;

  /** The first rows. */
  default List<Row> sample() throws IOException {
    List<Row> rows = new ArrayList<>();
    long[] seen = {0};
    scan(cells -> {
      rows.add(cells.toRow());
      seen[0] += cells.count();
      return seen[0] < SAMPLE_CELLS || rows.size() < SAMPLE_ROWS;
    });
    return rows;
  }
}

package dev.thresh.io.table;

import dev.thresh.BadInputException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** Writes an Excel workbook of one sheet. Text is never a formula. */
final class SheetWriter implements RowSink {
  static final int MAX_ROWS = 1 << 20;
  static final int MAX_COLUMNS = 1 << 14;

  /** Labels that a sheet gives back with the same text if they are stored as dates. */
  private static final Pattern DATE =
      Pattern.compile("(19[1-9]|2\\d\\d)\\d-\\d\\d-\\d\\d( (?!00:00:00)\\d\\d:\\d\\d:\\d\\d)?");

  private static final int ROWS_IN_MEMORY = 1 << 10;

  private final OutputStream out;
  private final Workbook book;
  private final Worksheet sheet;
  private int rows;

  SheetWriter(OutputStream out) {
    this.out = out;
    book = new Workbook(out, "Thresh", null);
    sheet = book.newWorksheet("Sheet1");
  }

  static void checkRoom(long rows, long columns) {
    if (rows > MAX_ROWS || columns > MAX_COLUMNS) {
      throw new BadInputException(
          "a sheet has at most %d rows and %d columns; write .csv or .npy instead"
              .formatted(MAX_ROWS, MAX_COLUMNS));
    }
  }

  @Override
  public void row(List<?> cells) throws IOException {
    checkRoom(rows + 1L, cells.size());
    for (int column = 0; column < cells.size(); column++) {
      if (cells.get(column) instanceof Double value && Double.isFinite(value)) {
        sheet.value(rows, column, value);
      } else {
        Object cell = cells.get(column);
        text(column, cell instanceof Double value ? Numbers.text(value) : cell.toString());
      }
    }
    if (++rows % ROWS_IN_MEMORY == 0) {
      sheet.flush();
    }
  }

  private void text(int column, String text) {
    double number = Numbers.value(text);
    long[] time = DATE.matcher(text).matches() ? Dates.parse(List.of(text), null) : null;
    if (Double.isFinite(number) && Numbers.text(number).equals(text)) {
      sheet.value(rows, column, number);
    } else if (time != null) {
      sheet.value(
          rows, column, LocalDateTime.ofEpochSecond(time[0] / Dates.SECOND, 0, ZoneOffset.UTC));
      sheet
          .style(rows, column)
          .format(text.contains(" ") ? "yyyy-mm-dd hh:mm:ss" : "yyyy-mm-dd")
          .set();
    } else if (!text.isEmpty()) {
      sheet.value(rows, column, text);
    }
  }

  @Override
  public void close() throws IOException {
    try (out) {
      book.finish();
    }
  }
}

package dev.thresh.io.table;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.format.Reading;
import dev.thresh.io.table.Table.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet of an Excel workbook, with numbers in full and dates as in ISO 8601. */
record SheetRows(Path file, String sheet) implements Rows {
  /** What a number format shows as it is: quoted text, an escaped letter, a colour or a locale. */
  private static final Pattern LITERAL = Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[[^\\]]*]");

  private static final Pattern CALENDAR = Pattern.compile("[dmyhsDMYHS]");

  /** The sheet that {@code variable} is or starts with, or else the only one that has a table. */
  static SheetRows of(Path file, String variable) throws IOException {
    List<Sheet> sheets;
    try (ReadableWorkbook book = open(file)) {
      sheets = book.getSheets().toList();
    }
    List<String> shown = new ArrayList<>();
    for (Sheet sheet : sheets) {
      if (sheet.getName().equalsIgnoreCase(variable.split("/", 2)[0])) {
        return new SheetRows(file, sheet.getName());
      }
      if (sheet.getVisibility() == SheetVisibility.VISIBLE) {
        shown.add(sheet.getName());
      }
    }
    List<String> tables = new ArrayList<>();
    for (String name : shown) {
      if (shown.size() == 1 || hasTable(new SheetRows(file, name).sample())) {
        tables.add(name);
      }
    }
    if (tables.size() != 1) {
      throw new BadInputException(
          "%s hold numbers; choose one with --variable SHEET or SHEET/COLUMN: %s"
              .formatted(
                  tables.isEmpty() ? "none of its sheets seem to" : "several sheets",
                  Head.quote(tables.isEmpty() ? shown : tables)));
    }
    return new SheetRows(file, tables.getFirst());
  }

  /** What is left of {@code variable} to name columns. */
  String columnsIn(String variable) {
    String[] parts = variable.split("/", 2);
    return !parts[0].equalsIgnoreCase(sheet) ? variable : parts.length > 1 ? parts[1] : "";
  }

  @Override
  public void scan(Visitor visitor) throws IOException {
    var cells = new Cells();
    try (ReadableWorkbook book = open(file);
        Stream<org.dhatim.fastexcel.reader.Row> stream =
            Reading.byLibrary(() -> book.findSheet(sheet).orElseThrow().openStream())) {
      Iterator<org.dhatim.fastexcel.reader.Row> rows = stream.iterator();
      while (Reading.byLibrary(() -> rows.hasNext() && fill(cells, rows.next()))) {
        Workers.checkCancelled();
        if (cells.extent() > 0 && !visitor.visit(cells)) {
          return;
        }
      }
    }
  }

  private static ReadableWorkbook open(Path file) throws IOException {
    try {
      return Reading.byLibrary(
          () -> new ReadableWorkbook(file.toFile(), new ReadingOptions(true, true)));
    } catch (IOException | BadInputException e) {
      throw new BadInputException(
          "it is damaged, has a password or is no workbook; save it again as .xlsx or CSV", e);
    }
  }

  private static boolean hasTable(List<Row> rows) {
    return rows.stream().filter(r -> r.cells().stream().anyMatch(Numbers::isNumber)).count() > 1;
  }

  private static boolean fill(Cells cells, org.dhatim.fastexcel.reader.Row row) {
    cells.begin(row.getRowNum());
    for (Cell cell : row) {
      char[] text = text(cell).toCharArray();
      cells.add(text, 0, text.length);
    }
    return true;
  }

  private static String text(@Nullable Cell cell) {
    if (cell == null) {
      return "";
    }
    return switch (cell.getValue()) {
      case BigDecimal number when isDate(cell) -> date(cell.asDate(), number.doubleValue() < 1);
      case BigDecimal number -> Numbers.text(number.doubleValue());
      // A formula that no spreadsheet has computed yet is not a missing value.
      case null -> cell.getFormula() == null ? "" : "=" + cell.getFormula();
      case Object other -> other.toString();
    };
  }

  /** A date is a number with a format that has days or hours; those built in have only an id. */
  private static boolean isDate(Cell cell) {
    Integer id = cell.getDataFormatId();
    String format = cell.getDataFormatString();
    if (id == null || id == 0) {
      return false;
    }
    return format == null
        ? (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 58)
        : CALENDAR.matcher(LITERAL.matcher(format).replaceAll("")).find();
  }

  private static String date(LocalDateTime date, boolean timeOnly) {
    String time = date.format(DateTimeFormatter.ISO_LOCAL_TIME);
    boolean midnight = date.toLocalTime().equals(LocalTime.MIDNIGHT);
    return timeOnly ? time : date.toLocalDate() + (midnight ? "" : " " + time);
  }
}

package dev.thresh.io.table;

import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Writes comma-separated UTF-8. Text that a spreadsheet would run as a formula gets a leading
 * apostrophe, which Thresh's own readers take off again. Not thread-safe.
 */
public final class CsvWriter implements Closeable {
  private static final String FORMULA_STARTS = "=+-@\t\r";

  private final de.siegmar.fastcsv.writer.CsvWriter csv;

  /** Starts a file, replacing any of that name. */
  public CsvWriter(Path file) throws IOException {
    this(Files.newBufferedWriter(file), ',');
  }

  CsvWriter(Writer text, char separator) {
    var builder = de.siegmar.fastcsv.writer.CsvWriter.builder();
    csv = builder.fieldSeparator(separator).lineDelimiter(LineDelimiter.LF).build(text);
  }

  /** Writes a row. A {@link Number} is written in full, NaN as an empty cell, the rest as text. */
  public void row(Object... cells) {
    row(List.of(cells));
  }

  /** The same for a list. */
  public void row(List<?> cells) {
    record(cells, CsvWriter::number);
  }

  void record(List<?> cells, Function<Number, String> spelling) {
    List<String> fields = new ArrayList<>(cells.size());
    for (Object cell : cells) {
      fields.add(cell instanceof Number number ? spelling.apply(number) : guard(cell.toString()));
    }
    csv.writeRecord(fields);
  }

  @Override
  public void close() throws IOException {
    csv.close();
  }

  /** Undoes the guard against formulas. */
  static String unguard(String cell) {
    return cell.startsWith("'") && needsGuard(cell.substring(1)) ? cell.substring(1) : cell;
  }

  static String guard(String text) {
    return needsGuard(text) ? "'".concat(text) : text;
  }

  private static boolean needsGuard(String text) {
    int at = 0;
    while (at < text.length() && (text.charAt(at) == '\'' || text.charAt(at) == ' ')) {
      at++;
    }
    return at < text.length()
        && FORMULA_STARTS.indexOf(text.charAt(at)) >= 0
        && !Numbers.isNumber(text);
  }

  private static String number(Number number) {
    String text = number.toString();
    return switch (text) {
      case "NaN" -> "";
      case "Infinity" -> "inf";
      case "-Infinity" -> "-inf";
      default -> text;
    };
  }
}

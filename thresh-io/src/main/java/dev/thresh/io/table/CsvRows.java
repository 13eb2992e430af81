package dev.thresh.io.table;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.thresh.BadInputException;
import dev.thresh.Workers;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of a delimited file that are not empty, with their cells trimmed. */
final class CsvRows implements Closeable {
  /** Commas come last because they are also decimal marks. */
  private static final char[] SEPARATORS = {'\t', ';', '|'};

  private static final int SNIFFED_ROWS = 100;
  private static final int MAX_COLUMNS = 1 << 20;

  /** What a decoder leaves in place of bytes that are not UTF-8. */
  private static final char UNDECODED = '\ufffd';

  private final CsvReader<CsvRecord> csv;
  private final Iterator<CsvRecord> records;
  private final char separator;
  private long line;

  private CsvRows(Path file, char separator) throws IOException {
    this.separator = separator;
    csv =
        CsvReader.builder()
            .fieldSeparator(separator)
            .detectBomHeader(true)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .allowUnclosedQuote(false)
            .trimWhitespacesAroundQuotes(true)
            .build(CsvRecordHandler.builder().maxFields(MAX_COLUMNS).build(), file);
    records = csv.iterator();
  }

  /** Opens a file with the separator that splits its first rows evenly. */
  static CsvRows open(Path file) throws IOException {
    double commas = evenShare(file, ',');
    for (char separator : SEPARATORS) {
      double share = evenShare(file, separator);
      if (share >= 0.5 && (share == 1 || commas < 1)) {
        return new CsvRows(file, separator);
      }
    }
    return new CsvRows(file, ',');
  }

  /** The most common number of cells; of equally common ones, the greatest. */
  static int usualWidth(List<Table.Row> rows) {
    Map<Integer, Integer> counts = new HashMap<>();
    int usual = 0;
    for (Table.Row row : rows) {
      int width = row.cells().size();
      int lead = counts.merge(width, 1, Integer::sum) - counts.getOrDefault(usual, 0);
      usual = lead > 0 || (lead == 0 && width > usual) ? width : usual;
    }
    return usual;
  }

  char separator() {
    return separator;
  }

  Table.@Nullable Row next() {
    try {
      while (records.hasNext()) {
        Workers.checkCancelled();
        CsvRecord record = records.next();
        line = record.getStartingLineNumber();
        String[] cells = new String[record.getFieldCount()];
        boolean filled = false;
        for (int i = 0; i < cells.length; i++) {
          cells[i] = clean(record.getField(i));
          filled |= !cells[i].isEmpty();
        }
        if (filled) {
          return new Table.Row(line, List.of(cells));
        }
      }
      return null;
    } catch (CsvParseException e) {
      throw new BadInputException(
          "the row after line " + line + " has an unclosed quote or is too long; correct it", e);
    }
  }

  @Override
  public void close() throws IOException {
    csv.close();
  }

  private String clean(String cell) {
    if (cell.indexOf(UNDECODED) >= 0 || cell.indexOf('\0') >= 0) {
      throw new BadInputException("line " + line + " is not UTF-8 text; save it as 'CSV UTF-8'");
    }
    return CsvWriter.unguard(cell.replace('\u00a0', ' ').strip());
  }

  /** The share of the first rows that a separator splits into the usual number of cells. */
  private static double evenShare(Path file, char separator) throws IOException {
    List<Table.Row> rows = new ArrayList<>();
    try (var trial = new CsvRows(file, separator)) {
      for (Table.Row row; rows.size() < SNIFFED_ROWS && (row = trial.next()) != null; ) {
        rows.add(row);
      }
    } catch (BadInputException unreadable) {
      // The rows before it decide; if it is the file's fault, the real reading will say so.
    }
    int width = usualWidth(rows);
    long even = rows.stream().filter(row -> row.cells().size() == width).count();
    return width > 1 ? (double) even / rows.size() : 0;
  }
}

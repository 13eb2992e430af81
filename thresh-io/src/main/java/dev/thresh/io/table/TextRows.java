package dev.thresh.io.table;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.format.Gzip;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;

/**
 * The rows of delimited text, which may be gzipped.
 *
 * @param separator {@link #SPACES} for runs of spaces and tabs
 */
record TextRows(Path file, Charset encoding, char separator) implements Rows {
  static final char SPACES = ' ';
  static final char BYTE_ORDER_MARK = '\ufeff';

  private static final int BUFFER = 1 << 16;

  /** The separator is that of the last lines in the buffer, which are below any titles. */
  private static final int DECIDING_LINES = 20;

  /** Finds the separator, which is {@code otherwise} if no mark splits most lines. */
  static TextRows of(Path file, Charset encoding, char otherwise) throws IOException {
    byte[] start;
    try (InputStream in = open(file)) {
      start = in.readNBytes(BUFFER);
    }
    Charset actual = encoding;
    for (Charset marked :
        List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)) {
      String first = new String(start, 0, Math.min(start.length, Integer.BYTES), marked);
      actual = first.indexOf(BYTE_ORDER_MARK) == 0 ? marked : actual;
    }
    String text = new String(start, actual);
    String unquoted = text.indexOf('"') < 0 ? text : text.replaceAll("\"[^\"\r\n]*\"", "x");
    List<String> lines = unquoted.lines().filter(line -> !line.isBlank()).toList();
    lines = start.length == BUFFER && lines.size() > 1 ? lines.subList(0, lines.size() - 1) : lines;
    List<String> last = lines.subList(Math.max(0, lines.size() - DECIDING_LINES), lines.size());
    // Commas come last because they are also decimal marks, unless only they split every line.
    for (char mark : new char[] {'\t', ';', '|', ','}) {
      if (share(last, mark) >= 0.5 && (share(lines, mark) == 1 || share(lines, ',') < 1)) {
        return new TextRows(file, actual, mark);
      }
    }
    return new TextRows(file, actual, otherwise);
  }

  /** The text, with its byte-order mark. */
  BufferedReader reader() throws IOException {
    return new BufferedReader(new InputStreamReader(open(file), encoding));
  }

  @Override
  public void scan(Visitor visitor) throws IOException {
    var cells = new Cells();
    try (BufferedReader text = reader()) {
      text.mark(1);
      if (text.read() != BYTE_ORDER_MARK) {
        text.reset();
      }
      CsvReader<Cells> csv =
          CsvReader.builder()
              .fieldSeparator(separator)
              .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
              .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
              .allowUnclosedQuote(false)
              .trimWhitespacesAroundQuotes(separator != SPACES)
              .build(new Handler(cells, separator == SPACES), text);
      for (Cells row : csv) {
        Workers.checkCancelled();
        if (row.extent() > 0 && !visitor.visit(row)) {
          return;
        }
      }
    } catch (CsvParseException e) {
      if (e.getCause() instanceof BadInputException refusal) {
        throw refusal;
      }
      throw new BadInputException(
          "line " + cells.line() + " has an unclosed quote or is too long; correct it", e);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private static InputStream open(Path file) throws IOException {
    boolean gzipped = Gzip.isCompressed(file);
    InputStream in = Files.newInputStream(file);
    try {
      return gzipped ? new GZIPInputStream(in, BUFFER) : in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  private static double share(List<String> lines, char mark) {
    return (double) lines.stream().filter(line -> line.indexOf(mark) >= 0).count() / lines.size();
  }

  private static final class Handler extends CsvCallbackHandler<Cells> {
    private final Cells cells;
    private final boolean spaced;

    Handler(Cells cells, boolean spaced) {
      this.cells = cells;
      this.spaced = spaced;
    }

    @Override
    protected void beginRecord(long line) {
      cells.begin(line);
    }

    @Override
    protected void addField(char[] chars, int offset, int length, boolean quoted) {
      if (quoted || !spaced) {
        cells.add(chars, offset, offset + length);
        return;
      }
      for (int start = offset, at = offset; at <= offset + length; at++) {
        if (at == offset + length || chars[at] == '\t') {
          if (at > start) {
            cells.add(chars, start, at);
          }
          start = at + 1;
        }
      }
    }

    @Override
    protected RecordType getRecordType() {
      return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
      return cells.count();
    }

    @Override
    protected void setComment(char[] chars, int offset, int length) {}

    @Override
    protected void setEmpty() {}

    @Override
    protected Cells buildRecord() {
      return cells;
    }
  }
}

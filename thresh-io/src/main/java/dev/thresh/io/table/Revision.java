package dev.thresh.io.table;

import dev.thresh.BadInputException;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.format.Extension;
import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Tensor;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * A copy of a table in which only the cells whose values differ from a tensor's are written anew.
 * Rows that were absent and now have values follow the last, unless the table is sparse.
 */
public final class Revision {
  private final Pivot grid;
  private final Tensor tensor;
  private final int[] places;
  private final double[] run;
  private int row;

  private Revision(Pivot grid, Tensor tensor) {
    this.grid = grid;
    this.tensor = tensor;
    places = grid.places();
    run = new double[places.length];
  }

  /** Writes the copy of a table that, with these options, reads as a tensor of this shape. */
  public static void write(Path source, ReadOptions options, Tensor tensor, Path target)
      throws IOException {
    Pivot grid = TableFolder.grid(source, options);
    if (grid.shape().size() != tensor.shape().size()) {
      throw new BadInputException(source + " is " + grid.shape() + ", not " + tensor.shape());
    }
    var revision = new Revision(grid, tensor.reshape(grid.shape()));
    String kind = Extension.of(source).replace(".gz", "");
    if (grid.body().source instanceof TextRows text && Extension.of(target).startsWith(kind)) {
      try (Reader in = text.reader();
          var out =
              new BufferedWriter(new OutputStreamWriter(RowSink.open(target), text.encoding()))) {
        revision.copyText(text, new Lines(in), out);
      }
    } else {
      try (RowSink sink = RowSink.create(target)) {
        revision.copyCells(sink, Extension.of(target).equals(TableFormat.WORKBOOK));
      }
    }
  }

  /** Writes a new folder with the copy of each table of one. */
  public static void write(TableFolder source, ReadOptions options, Tensor tensor, Path target)
      throws IOException {
    List<Path> files = source.files();
    if (tensor.shape().length(0) != files.size()) {
      throw new BadInputException(
          files.size() + " tables cannot hold a " + tensor.shape() + " tensor");
    }
    Files.createDirectory(target);
    for (int i = 0; i < files.size(); i++) {
      write(
          files.get(i),
          options,
          tensor.slices(i, i + 1),
          target.resolve(TableFolder.name(files.get(i))));
    }
  }

  /** Into another format, the text of the cells is all that can be kept. */
  private void copyCells(RowSink sink, boolean typed) throws IOException {
    grid.body()
        .source
        .scan(cells -> {
          List<Object> copy = new ArrayList<>(cells.toRow().cells());
          copy.addAll(Collections.nCopies(Math.max(0, width() - copy.size()), ""));
          if (isData(cells)) {
            for (int i = 0; typed && i < places.length; i++) {
              double value = grid.body().value(row, places[i]);
              copy.set(
                  grid.values().get(i),
                  Double.isNaN(value) ? cells.get(grid.values().get(i)) : value);
            }
            changes().forEach((column, value) -> copy.set(column, typed ? value : spell(value)));
          }
          sink.row(copy);
          return true;
        });
    for (var absent = absent().iterator(); absent.hasNext(); ) {
      sink.row(added(absent.nextLong(), typed));
    }
  }

  private void copyText(TextRows text, Lines lines, Writer out) throws IOException {
    char separator = text.separator();
    String mark = Pattern.quote(String.valueOf(separator));
    Pattern cell =
        Pattern.compile(
            separator == TextRows.SPACES
                ? "(?:^\ufeff)?+[ \t]*+((?:\"[^\"]*+\")++|\\S*+)"
                : "(?:^\ufeff)?+ *+((?:\"[^\"]*+\")++|[^%s\r\n]*+)[^%<s\r\n]*+%<s?"
                    .formatted(mark));
    // A row is edited once the start of the next shows where it ends.
    Map<Integer, Double> pending = new HashMap<>();
    text.scan(cells -> {
      out.write(edited(lines.before(cells.line()), cell, pending, separator));
      pending.clear();
      pending.putAll(isData(cells) ? changes() : Map.of());
      return true;
    });
    String last = edited(lines.before(Long.MAX_VALUE), cell, pending, separator);
    out.write(last);
    boolean ended = last.endsWith("\n") || last.endsWith("\r");
    for (var absent = absent().iterator(); absent.hasNext(); ended = true) {
      out.write(ended ? "" : lines.ending);
      out.write(
          added(absent.nextLong(), false).stream()
              .map(added -> quoted(CsvWriter.guard(added.toString()), separator))
              .collect(Collectors.joining(String.valueOf(separator), "", lines.ending)));
    }
  }

  private String edited(String text, Pattern cell, Map<Integer, Double> changes, char separator) {
    if (changes.isEmpty()) {
      return text;
    }
    var edited = new StringBuilder();
    Matcher matcher = cell.matcher(text);
    int copied = 0;
    for (int column = 0; column < width() && matcher.find(); column++) {
      Double value = changes.get(column);
      if (value != null) {
        edited.append(text, copied, matcher.start(1)).append(quoted(spell(value), separator));
        copied = matcher.end(1);
      }
    }
    return edited.append(text, copied, text.length()).toString();
  }

  private static String quoted(String cell, char separator) {
    boolean plain =
        cell.chars().noneMatch(c -> c == separator || c == '"' || c < ' ')
            && (!cell.isEmpty() || separator != TextRows.SPACES);
    return plain ? cell : '"' + cell.replace("\"", "\"\"") + '"';
  }

  private boolean isData(Cells cells) {
    return cells.line() >= grid.body().head.firstLine();
  }

  /** The new values of the next row, by column. */
  private Map<Integer, Double> changes() {
    Map<Integer, Double> changes = new HashMap<>();
    read(grid.cell(row));
    for (int i = 0; i < run.length; i++) {
      if (Double.compare(run[i], grid.body().value(row, places[i])) != 0) {
        changes.put(grid.values().get(i), run[i]);
      }
    }
    row++;
    return changes;
  }

  private LongStream absent() {
    long[] present = new long[grid.body().rows()];
    Arrays.setAll(present, grid::cell);
    Arrays.sort(present);
    long cells = grid.isSparse() ? 0 : tensor.shape().size() / run.length;
    return LongStream.range(0, cells)
        .filter(cell ->
            Arrays.binarySearch(present, cell) < 0
                && !Arrays.stream(read(cell)).allMatch(Double::isNaN));
  }

  private double[] read(long cell) {
    tensor.read(cell * run.length, Buffer.wrap(run), 0, run.length);
    return run;
  }

  private List<Object> added(long cell, boolean typed) {
    List<Object> added = new ArrayList<>(Collections.nCopies(width(), ""));
    long rest = cell;
    for (LabelColumn mode : grid.modes().reversed()) {
      added.set(mode.column(), mode.texts().get((int) (rest % mode.count())));
      rest /= mode.count();
    }
    read(cell);
    for (int i = 0; i < run.length; i++) {
      added.set(grid.values().get(i), typed ? run[i] : spell(run[i]));
    }
    return added;
  }

  private String spell(double value) {
    return grid.body().numbers.spell(value);
  }

  private int width() {
    return grid.body().columns.width();
  }

  /** Text in whole lines, with their endings. */
  private static final class Lines {
    private final Reader in;
    private long line = 1;
    private int next;
    private String ending = "\n";

    Lines(Reader in) throws IOException {
      this.in = in;
      next = in.read();
    }

    /** All that is left above a line. */
    String before(long end) throws IOException {
      var text = new StringBuilder();
      for (int previous = 0; line < end && next >= 0; ) {
        int c = next;
        next = in.read();
        text.append((char) c);
        if (c == '\n' || (c == '\r' && next != '\n')) {
          line++;
          ending = c == '\r' ? "\r" : previous == '\r' ? "\r\n" : "\n";
        }
        previous = c;
      }
      return text.toString();
    }
  }
}

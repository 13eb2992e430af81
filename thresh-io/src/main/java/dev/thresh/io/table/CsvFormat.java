package dev.thresh.io.table;

import dev.thresh.io.Axis;
import dev.thresh.io.Metadata;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.WriteOptions;
import dev.thresh.io.format.Format;
import dev.thresh.io.table.Table.Row;
import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table as a tensor: a plain or labelled matrix, or long form, with a column for each index and
 * one for the values.
 *
 * @param separator the one to write; that of a file being read is found from its content
 */
public record CsvFormat(char separator) implements Format {
  /** The attribute of a table that had no header, in which every labelled mode was a column. */
  static final String HEADLESS = "csv.headless";

  /** The cells from which a table's structure is judged. */
  private static final int SAMPLE_CELLS = 1 << 18;

  private static final int MIN_SAMPLE_ROWS = 20;
  private static final Pattern SPACES = Pattern.compile("\\s+");

  /** The header of a mode that has no name. */
  static String modeName(int mode) {
    return "mode_" + mode;
  }

  @Override
  public TensorFile read(Path file, ReadOptions options) throws IOException {
    try (CsvRows csv = CsvRows.open(file)) {
      List<Row> sample = new ArrayList<>();
      long cells = 0;
      for (Row row;
          (cells < SAMPLE_CELLS || sample.size() < MIN_SAMPLE_ROWS)
              && (row = csv.next()) != null; ) {
        sample.add(row);
        cells += row.cells().size() > 1 ? row.cells().size() : 1 + row.get(0).length() / Long.BYTES;
      }
      // With no separator at all, the cells are between spaces, as numpy.savetxt leaves them.
      boolean spaced = CsvRows.usualWidth(sample) == 1;
      sample.replaceAll(row -> spaced ? split(row) : row);
      CsvHead head = CsvHead.of(sample);
      var entries = new CsvEntries(head, CsvRoles.of(head, options.variable()), csv.separator());
      head.body().forEach(entries::add);
      for (Row row; (row = csv.next()) != null; ) {
        entries.add(spaced ? split(row) : row);
      }
      return entries.toTensor(options);
    }
  }

  private static Row split(Row row) {
    return new Row(row.line(), List.of(SPACES.split(String.join(",", row.cells()).strip())));
  }

  @Override
  public List<ElementType> types() {
    return List.of(ElementType.FLOAT64);
  }

  @Override
  public void write(Path file, Tensor tensor, WriteOptions options) throws IOException {
    Shape shape = tensor.shape();
    List<@Nullable Axis> axes = axes(shape, options.metadata());
    Axis last = axes.getLast();
    boolean headless = isHeadless(axes, options.metadata());
    boolean wide = headless ? last == null && shape.order() > 1 : isWide(shape, last);
    boolean bare = shape.order() <= 2 && axes.getFirst() == null && (wide || shape.order() == 1);
    int indices = bare ? 0 : shape.order() - (wide ? 1 : 0);
    try (var csv = new CsvWriter(file, separator)) {
      if (!headless && (wide ? last != null : !bare)) {
        csv.row(header(axes.subList(0, indices), wide ? last : null, options.metadata()));
      }
      writeRows(csv, tensor, axes.subList(0, indices), wide ? shape.length(shape.order() - 1) : 1);
    }
  }

  /** For each mode, its labels if they fit it. */
  private static List<@Nullable Axis> axes(Shape shape, Metadata like) {
    List<@Nullable Axis> axes = new ArrayList<>();
    for (int mode = 0; mode < shape.order(); mode++) {
      int length = shape.length(mode);
      axes.add(like.axis(mode).filter(axis -> axis.labels().size() == length).orElse(null));
    }
    return axes;
  }

  private static boolean isHeadless(List<@Nullable Axis> axes, Metadata like) {
    return like.attributes().containsKey(HEADLESS)
        && !axes.subList(0, axes.size() - 1).contains(null);
  }

  /** Whether the last mode runs across the columns. */
  private static boolean isWide(Shape shape, @Nullable Axis last) {
    return shape.order() > 1 && (last == null ? shape.order() == 2 : last.name().isEmpty());
  }

  private static List<String> header(
      List<@Nullable Axis> indices, @Nullable Axis across, Metadata like) {
    List<String> names = new ArrayList<>();
    for (Axis axis : indices) {
      names.add(axis == null ? modeName(names.size()) : axis.name());
    }
    String value = like.variable().isEmpty() ? "value" : like.variable();
    names.addAll(across == null ? List.of(value) : across.labels());
    return names;
  }

  private static void writeRows(
      CsvWriter csv, Tensor tensor, List<@Nullable Axis> indices, int width) {
    Shape shape = tensor.shape();
    double[] values = new double[width];
    List<Object> cells = new ArrayList<>();
    for (long offset = 0; offset < shape.size(); offset += width) {
      cells.clear();
      for (Axis axis : indices) {
        int mode = cells.size();
        int index = (int) (offset / shape.stride(mode) % shape.length(mode));
        cells.add(axis == null ? Integer.toString(index) : axis.labels().get(index));
      }
      tensor.read(offset, Buffer.wrap(values), 0, width);
      for (double value : values) {
        cells.add(cell(value));
      }
      csv.row(cells);
    }
  }

  /** NaN is spelled out, since a row of empty cells would be skipped as blank. */
  private static Object cell(double value) {
    if (Double.isNaN(value)) {
      return "NaN";
    }
    long whole = (long) value;
    if (Double.compare((double) whole, value) == 0 && Math.abs(value) < 0x1p53) {
      return whole;
    }
    return value;
  }
}

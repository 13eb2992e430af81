package dev.thresh.io.table;

import dev.thresh.BadInputException;
import dev.thresh.Memory;
import dev.thresh.io.Axis;
import dev.thresh.io.Metadata;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.format.NaturalOrder;
import dev.thresh.io.table.Table.Row;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** Gathers the keys and values of a table's rows, and then lays them out as a tensor. */
final class CsvEntries {
  /** A grid this much larger than its table comes from taking a measurement for an index. */
  private static final int MAX_ENTRIES_PER_VALUE = 10_000;

  private static final int CHUNK = 1 << 12;

  private final CsvHead head;
  private final CsvRoles roles;
  private final CsvNumbers numbers;
  private final List<CsvLabels> labels = new ArrayList<>();
  private final int order;
  private final int width;
  private int rows;
  private long[] lines = {};
  private int[] codes = {};
  private double[] values = {};

  CsvEntries(CsvHead head, CsvRoles roles, char separator) {
    this.head = head;
    this.roles = roles;
    order = roles.indices().size();
    width = roles.values().size();
    roles.indices().forEach(_ -> labels.add(new CsvLabels()));
    numbers = new CsvNumbers(separator);
    for (Row row : head.body()) {
      roles.values().forEach(column -> numbers.observe(row.get(column)));
    }
  }

  void add(Row row) {
    int expected = head.columns().getLast() + 1;
    if (row.extent() > expected || row.cells().size() < expected) {
      throw new BadInputException(
          "line %d has %d cells where the table has %d; correct or delete that line"
              .formatted(row.line(), row.cells().size(), expected));
    }
    if (rows == lines.length) {
      grow();
    }
    for (int k = 0; k < order; k++) {
      codes[rows * order + k] = labels.get(k).code(label(row, roles.indices().get(k)));
    }
    for (int i = 0; i < width; i++) {
      values[rows * width + i] = numbers.parse(row.get(roles.values().get(i)), row.line());
    }
    lines[rows++] = row.line();
  }

  /** A label that would make a slice of its own out of a slip or a footer is refused. */
  private String label(Row row, int column) {
    String label = row.get(column);
    boolean numbered = head.numeric().contains(column);
    if (label.isEmpty()
        || (numbered && NaturalOrder.endOfDigits(label, 0) == 0 && !CsvNumbers.isNumber(label))
        || (order == 1 && label.equalsIgnoreCase("total"))) {
      throw new BadInputException(
          "line %d: '%s' in column %d is not a label like the others; correct or delete that line"
              .formatted(row.line(), CsvNumbers.shorten(label), column + 1));
    }
    return label;
  }

  TensorFile toTensor(ReadOptions options) {
    if (order == 0) {
      Tensor matrix = options.allocator().zeros(Shape.of(rows, width), ElementType.FLOAT64);
      matrix.write(0, Buffer.wrap(values), 0, rows * width);
      return new TensorFile(matrix, nameValues(Metadata.NONE, 1));
    }
    // "North" and "north" are one label, unless the table gives them values of their own.
    List<CsvLabels.Mode> modes = modes(true);
    if (repetition(modes).isPresent()) {
      modes = modes(false);
      repetition(modes)
          .ifPresent(message -> {
            throw new BadInputException(message);
          });
    }
    Shape grid = grid(modes);
    Tensor tensor = missing(grid, options);
    for (int row = 0; row < rows; row++) {
      tensor.write(cell(row, modes) * width, Buffer.wrap(values), row * width, width);
    }
    Metadata metadata = Metadata.NONE;
    for (int k = 0; k < order; k++) {
      var axis = new Axis(head.name(roles.indices().get(k)), modes.get(k).labels());
      metadata = metadata.withAxis(k, axis);
    }
    return new TensorFile(tensor, nameValues(metadata, order));
  }

  /** Columns of values are a mode with labels and no name; a single one names the variable. */
  private Metadata nameValues(Metadata metadata, int mode) {
    List<String> names = roles.values().stream().map(head::name).toList();
    if (head.header() == null) {
      return metadata.withAttribute(CsvFormat.HEADLESS, "");
    }
    return width > 1 || order == 0
        ? metadata.withAxis(mode, new Axis("", names))
        : metadata.withVariable(names.getFirst());
  }

  private List<CsvLabels.Mode> modes(boolean merge) {
    return labels.stream().map(column -> column.mode(merge)).toList();
  }

  private Shape grid(List<CsvLabels.Mode> modes) {
    long[] lengths = new long[order + (width > 1 ? 1 : 0)];
    Arrays.setAll(lengths, k -> k < order ? modes.get(k).labels().size() : width);
    Shape grid = Shape.of(lengths);
    if (grid.size() > (long) rows * width * MAX_ENTRIES_PER_VALUE) {
      throw new BadInputException(
          "its %d rows leave a %s tensor almost empty; remove the columns that are not indices"
              .formatted(rows, grid));
    }
    return grid;
  }

  private long cell(int row, List<CsvLabels.Mode> modes) {
    long cell = 0;
    for (int k = 0; k < order; k++) {
      cell = cell * modes.get(k).labels().size() + modes.get(k).indices()[codes[row * order + k]];
    }
    return cell;
  }

  /** The refusal of the first row whose key an earlier row has. */
  private Optional<String> repetition(List<CsvLabels.Mode> modes) {
    grid(modes);
    long[] cells = new long[rows];
    Arrays.setAll(cells, row -> cell(row, modes));
    Arrays.sort(cells);
    Map<Long, Integer> firstRows = new HashMap<>();
    for (int i = 1; i < rows; i++) {
      if (cells[i] == cells[i - 1]) {
        firstRows.put(cells[i], -1);
      }
    }
    for (int row = 0; row < rows && !firstRows.isEmpty(); row++) {
      Integer first = firstRows.replace(cell(row, modes), row);
      if (first != null && first >= 0) {
        return Optional.of(
            "line %d repeats the key (%s) of line %d; keep one row for each key, or for a plain"
                    .formatted(lines[row], key(row), lines[first])
                + " matrix remove the header and labels");
      }
    }
    return Optional.empty();
  }

  private String key(int row) {
    var key = new StringJoiner(", ");
    for (int k = 0; k < order; k++) {
      key.add(CsvNumbers.shorten(labels.get(k).label(codes[row * order + k])));
    }
    return key.toString();
  }

  private static Tensor missing(Shape shape, ReadOptions options) {
    Tensor tensor = options.allocator().zeros(shape, ElementType.FLOAT64);
    Buffer gaps = Buffer.zeros(Precision.DOUBLE, CHUNK);
    gaps.fill(Double.NaN, CHUNK);
    for (long at = 0; at < shape.size(); at += CHUNK) {
      tensor.write(at, gaps, 0, (int) Math.min(CHUNK, shape.size() - at));
    }
    return tensor;
  }

  private void grow() {
    long room = rows + rows / 2 + 1L;
    if (room * Math.max(order, width) > Buffer.MAX_LENGTH) {
      throw new BadInputException("a table is limited to a billion values; save it as .npy");
    }
    double rowBytes = Long.BYTES + (double) order * Integer.BYTES + (double) width * Double.BYTES;
    Memory.require((double) room * rowBytes, "reading it");
    lines = Arrays.copyOf(lines, (int) room);
    codes = Arrays.copyOf(codes, (int) room * order);
    values = Arrays.copyOf(values, (int) room * width);
  }
}

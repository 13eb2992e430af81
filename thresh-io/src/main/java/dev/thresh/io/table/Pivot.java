package dev.thresh.io.table;

import dev.thresh.BadInputException;
import dev.thresh.io.Axis;
import dev.thresh.io.Metadata;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TableOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.format.Extension;
import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Allocator;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiFunction;

/**
 * A table as it is understood. Each column of labels is a mode, and several columns of values are a
 * last one. With no labels, the rows are the first mode.
 *
 * @param notes what else the user should know of how it was read
 */
record Pivot(Body body, List<LabelColumn> modes, List<Integer> values, List<String> notes) {
  /** A grid this much larger than its table comes from taking a measurement for a label. */
  private static final int MAX_CELLS_PER_ROW = 10_000;

  /** Results gain no rows if they would be this many times as many, and over {@link #FEW_ROWS}. */
  private static final int MAX_GROWTH = 20;

  private static final int FEW_ROWS = 100_000;
  private static final int CHUNK = 1 << 12;

  /** Finds the header and the columns, which {@code adjust} may change, and reads the rows. */
  static Body body(
      Path file, ReadOptions options, List<String> notes, BiFunction<Head, Columns, Columns> adjust)
      throws IOException {
    TableOptions given = options.table();
    String variable = options.variable();
    Rows rows;
    char separator = 0;
    if (Extension.of(file).equals(TableFormat.WORKBOOK)) {
      SheetRows sheet = SheetRows.of(file, variable);
      variable = sheet.columnsIn(variable);
      notes.add("sheet " + Head.quote(sheet.sheet()));
      rows = sheet;
    } else {
      TextRows text = TextRows.of(file, given.encoding(), TextRows.SPACES);
      separator = text.separator();
      rows = text;
    }
    Head head = HeaderRule.apply(rows.sample(), given.header(), separator == TextRows.SPACES);
    Columns columns = adjust.apply(head, Columns.of(head, given.index(), variable));
    return new Body(rows, head, columns, new Numbers(given.decimalMark(), separator != ';'));
  }

  static Pivot read(Path file, ReadOptions options) throws IOException {
    List<String> notes = new ArrayList<>();
    Body body = body(file, options, notes, (_, columns) -> columns);
    Head head = body.head;
    Roles roles = Roles.of(body);
    var strays = new Strays(body, roles);
    strays.refuse();
    if (LabelColumn.gridSize(roles.modes()) > (double) MAX_CELLS_PER_ROW * body.rows()) {
      throw new BadInputException(
          "its %d rows would leave a tensor almost empty; give --index fewer columns than %s"
              .formatted(body.rows(), head.titles(columnsOf(roles.modes()))));
    }
    List<Integer> empty = roles.values().stream().filter(strays::isEmpty).toList();
    if (!empty.isEmpty()) {
      notes.add("empty: " + head.titles(empty));
    }
    List<LabelColumn> modes =
        new Modes(body, options.table().dateOrder()).arrange(roles.modes(), notes);
    return new Pivot(body, modes, roles.values(), notes);
  }

  Shape shape() {
    List<Integer> lengths = new ArrayList<>(modes.stream().map(LabelColumn::count).toList());
    if (modes.isEmpty()) {
      lengths.add(body.rows());
    }
    if (isWide()) {
      lengths.add(values.size());
    }
    return Shape.of(lengths.stream().mapToInt(Integer::intValue).toArray());
  }

  /** Which run of {@code values().size()} entries of the tensor a row holds. */
  long cell(int row) {
    return modes.isEmpty() ? row : LabelColumn.cell(modes, row);
  }

  /** For each column of values, its place among the body's numbers. */
  int[] places() {
    Map<Integer, Integer> places = new HashMap<>();
    body.columns.numbers().forEach(column -> places.put(column, places.size()));
    return values.stream().mapToInt(column -> places.getOrDefault(column, 0)).toArray();
  }

  /** Whether so many rows are absent that results should list only those that are there. */
  boolean isSparse() {
    return isSparse(modes, body.rows());
  }

  static boolean isSparse(List<LabelColumn> modes, int rows) {
    return LabelColumn.gridSize(modes) > Math.max(FEW_ROWS, (double) MAX_GROWTH * rows);
  }

  TensorFile toTensor(Allocator allocator) {
    Shape shape = shape();
    allocator.require((double) shape.size() * Double.BYTES, "its " + shape + " tensor");
    Tensor tensor = allocator.zeros(shape, ElementType.FLOAT64);
    int[] places = places();
    double[] run = new double[Math.max(CHUNK, places.length)];
    Buffer buffer = Buffer.wrap(run);
    if ((long) body.rows() * places.length < shape.size()) {
      Arrays.fill(run, Double.NaN);
      for (long at = 0; at < shape.size(); at += CHUNK) {
        tensor.write(at, buffer, 0, (int) Math.min(CHUNK, shape.size() - at));
      }
    }
    for (int row = 0; row < body.rows(); row++) {
      for (int i = 0; i < places.length; i++) {
        run[i] = body.value(row, places[i]);
      }
      tensor.write(cell(row) * places.length, buffer, 0, places.length);
    }
    return new TensorFile(tensor, metadata());
  }

  /** One line on how the table was read, without the shape. */
  String describe() {
    Head head = body.head;
    Table.Row header = head.header();
    long first = head.firstLine();
    var line = new StringJoiner("; ");
    line.add(header == null ? "no header" : "header on line " + header.line());
    if (first > (header == null ? 0 : header.line()) + 1) {
      line.add("data from line " + first);
    }
    line.add(modes.isEmpty() ? "no labels" : "labels in " + head.titles(columnsOf(modes)));
    line.add("values in " + head.titles(values));
    Set<Integer> used = new HashSet<>(values);
    used.addAll(columnsOf(modes));
    List<Integer> unused = body.columns.all().stream().filter(c -> !used.contains(c)).toList();
    if (!unused.isEmpty()) {
      line.add("not used: " + head.titles(unused));
    }
    notes.forEach(line::add);
    if (isSparse()) {
      line.add("most rows are absent, and results will not list them");
    }
    return line.toString();
  }

  private boolean isWide() {
    return values.size() > 1 || modes.isEmpty();
  }

  /** Columns of values are a mode with labels and no name; a single one names the variable. */
  private Metadata metadata() {
    Metadata metadata =
        Metadata.NONE.withAttribute(TensorFile.READ_AS, describe() + "; shape " + shape());
    List<LabelColumn> spelled = new ArrayList<>();
    for (LabelColumn mode : modes) {
      spelled.add(
          new LabelColumn(mode.column(), body.numbers.withPoints(mode.texts()), mode.codes()));
    }
    for (int mode = 0; mode < modes.size(); mode++) {
      LabelColumn labels = spelled.get(mode);
      metadata = metadata.withAxis(mode, new Axis(body.head.name(labels.column()), labels.texts()));
    }
    if (isSparse()) {
      metadata = metadata.withAttribute(TableWriter.LISTED, TableWriter.list(spelled));
    }
    List<String> names = values.stream().map(body.head::name).toList();
    if (body.head.header() == null) {
      return metadata.withAttribute(TableWriter.HEADLESS, "");
    }
    return isWide()
        ? metadata.withAxis(Math.max(1, modes.size()), new Axis("", body.numbers.withPoints(names)))
        : metadata.withVariable(names.getFirst());
  }

  static List<Integer> columnsOf(List<LabelColumn> modes) {
    return modes.stream().map(LabelColumn::column).toList();
  }
}

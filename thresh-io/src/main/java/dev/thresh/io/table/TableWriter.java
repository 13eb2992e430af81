package dev.thresh.io.table;

import dev.thresh.Workers;
import dev.thresh.io.Axis;
import dev.thresh.io.Metadata;
import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Lays a tensor out as a table, in the form of the one that its metadata came from. */
final class TableWriter {
  /** The attribute of a table that had no header, in which every labelled mode was a column. */
  static final String HEADLESS = "table.headless";

  /** The attribute of a sparse table: the labels of its rows, between NULs, which no cell holds. */
  static final String LISTED = "table.rows";

  private final Shape shape;
  private final Metadata like;

  /** For each mode, its labels if they fit it. */
  private final List<@Nullable Axis> axes = new ArrayList<>();

  private final boolean headless;

  /** Whether the last mode runs across the columns. */
  private final boolean wide;

  /** The number of columns of labels, and of values. */
  private final int indices;

  private final int width;

  TableWriter(Shape shape, Metadata like) {
    this.shape = shape;
    this.like = like;
    int order = shape.order();
    for (int mode = 0; mode < order; mode++) {
      int length = shape.length(mode);
      axes.add(like.axis(mode).filter(axis -> axis.labels().size() == length).orElse(null));
    }
    Axis last = axes.getLast();
    boolean hadNone =
        like.attributes().containsKey(HEADLESS) && !axes.subList(0, order - 1).contains(null);
    wide = order > 1 && (last == null ? hadNone || order == 2 : !hadNone && last.name().isEmpty());
    boolean bare = order <= 2 && axes.getFirst() == null && (wide || order == 1);
    headless = hadNone || (wide ? last == null : bare);
    indices = bare ? 0 : order - (wide ? 1 : 0);
    width = wide ? shape.length(order - 1) : 1;
  }

  /** The value of {@link #LISTED}. Labels, unlike indices, outlast a change in a mode's order. */
  static String list(List<LabelColumn> modes) {
    var labels = new StringJoiner("\0");
    for (int row = 0; row < modes.getFirst().codes().length; row++) {
      for (LabelColumn mode : modes) {
        labels.add(mode.texts().get(mode.codes()[row]));
      }
    }
    return labels.toString();
  }

  long rows() {
    return (headless ? 0 : 1) + cells().count();
  }

  int columns() {
    return indices + width;
  }

  void write(Tensor tensor, RowSink sink) throws IOException {
    if (!headless) {
      sink.row(header());
    }
    double[] values = new double[width];
    List<Object> row = new ArrayList<>();
    for (var cells = cells().iterator(); cells.hasNext(); ) {
      Workers.checkCancelled();
      long offset = cells.nextLong() * width;
      row.clear();
      for (int mode = 0; mode < indices; mode++) {
        int index = (int) (offset / shape.stride(mode) % shape.length(mode));
        Axis axis = axes.get(mode);
        row.add(axis == null ? Integer.toString(index) : axis.labels().get(index));
      }
      tensor.read(offset, Buffer.wrap(values), 0, width);
      for (double value : values) {
        row.add(value);
      }
      sink.row(row);
    }
  }

  private List<String> header() {
    List<String> names = new ArrayList<>();
    for (Axis axis : axes.subList(0, indices)) {
      // Only the first column may go without a name.
      boolean named = axis != null && (names.isEmpty() || !axis.name().isEmpty());
      names.add(named ? Objects.requireNonNull(axis).name() : "mode_" + names.size());
    }
    Axis across = wide ? axes.getLast() : null;
    String value = like.variable().isEmpty() ? "value" : like.variable();
    names.addAll(across == null ? List.of(value) : across.labels());
    return names;
  }

  /** The runs of entries to write: all of them, or those that a sparse table listed. */
  private LongStream cells() {
    String listed = like.attributes().get(LISTED);
    if (listed == null || indices == 0 || axes.subList(0, indices).contains(null)) {
      return LongStream.range(0, shape.size() / width);
    }
    String[] labels = listed.split("\0", -1);
    long[] cells = new long[labels.length / indices];
    for (int mode = 0; mode < indices; mode++) {
      Map<String, Integer> places = new HashMap<>();
      like.axis(mode).orElseThrow().labels().forEach(label -> places.put(label, places.size()));
      for (int row = 0; row < cells.length; row++) {
        Integer place = places.get(labels[row * indices + mode]);
        cells[row] = place == null || cells[row] < 0 ? -1 : cells[row] * shape.length(mode) + place;
      }
    }
    return LongStream.of(cells).filter(cell -> cell >= 0);
  }
}

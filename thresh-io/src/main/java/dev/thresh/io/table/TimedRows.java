package dev.thresh.io.table;

import dev.thresh.BadInputException;
import dev.thresh.io.Axis;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TableOptions;
import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table whose rows each have a time, a key that names their series, and values. Unlike a {@link
 * Pivot}, it keeps its rows, so their times may repeat, and may differ from series to series.
 */
public final class TimedRows {
  private static final Pattern TIME_OF_DAY =
      Pattern.compile("(?i)\\d\\d?:\\d\\d[:.\\d]* ?([ap]m)?");
  private static final Pattern PAST_MIDNIGHT = Pattern.compile("[1-9]0?:|:0?[1-9]");

  /** The names of columns that make a date, as far as they go, and what stands before each. */
  private static final List<String> FIELDS = List.of("year", "month", "day", "hour", "minute");

  private static final String MARKS = " -- :";

  /** With more rows than this for each time, it is other columns that tell them apart. */
  private static final double ROWS_PER_TIME = 1.2;

  /** The first rows show whether series take turns. */
  private static final int SAMPLE = 100_000;

  private final Body body;
  private final List<LabelColumn> labels;
  private final List<LabelColumn> clock = new ArrayList<>();
  private final List<LabelColumn> keys;
  private final List<Integer> values;
  private final int[] places;
  private final LabelColumn stamp;
  private final LabelColumn key;
  private final long[] times;

  /**
   * Reads a file.
   *
   * @param isTime whether the first cells of a column are times
   * @param parser the time of each label, as {@link Dates#parse} gives it
   */
  public TimedRows(
      Path file,
      ReadOptions options,
      Predicate<Axis> isTime,
      Function<Axis, long @Nullable []> parser)
      throws IOException {
    List<Integer> timed = new ArrayList<>();
    body =
        Pivot.body(
            file,
            options,
            new ArrayList<>(),
            (head, columns) -> withTime(head, columns, isTime, timed));
    labels = body.labels();
    timed.forEach(column -> clock.add(labels.get(body.columns.labels().indexOf(column))));
    stamp = stamp();
    times = parse(parser);
    Roles roles = roles();
    new Strays(body, roles).refuse();
    List<LabelColumn> named = new ArrayList<>();
    for (LabelColumn mode : roles.modes()) {
      if (!timed.contains(mode.column())) {
        named.add(body.columns.labels().contains(mode.column()) ? mode : body.spelled(mode));
      }
    }
    keys = named;
    key = keys.size() == 1 ? keys.getFirst() : joined(keys, cells -> String.join(" ", cells));
    values = roles.values();
    places = values.stream().mapToInt(body.columns.numbers()::indexOf).toArray();
  }

  /** The different times. */
  public long[] times() {
    return times;
  }

  /** Each of those as it is written. */
  public List<String> stamps() {
    return stamp.texts();
  }

  /** Each row's index among them. */
  public int[] timeOfRow() {
    return stamp.codes();
  }

  /** The different keys: the labels of a row, between spaces. */
  public List<String> keys() {
    return key.texts();
  }

  /** Each row's index among them. */
  public int[] keyOfRow() {
    return key.codes();
  }

  /** The columns of the time and the key, as {@link TableOptions#index} takes them. */
  public List<String> index() {
    return used().stream().map(this::name).toList();
  }

  /** The names of the columns of values. */
  public List<String> columns() {
    return values.stream().map(this::name).toList();
  }

  /** A row's value in one of those. */
  public double value(int row, int column) {
    return body.value(row, places[column]);
  }

  /** One line on how the table was read. */
  public String describe() {
    Head head = body.head;
    List<Integer> unused = new ArrayList<>(body.columns.all());
    unused.removeAll(used());
    unused.removeAll(values);
    return (head.header() == null ? "no header" : "header on line " + head.header().line())
        + ("; times in " + head.titles(Pivot.columnsOf(clock)))
        + (keys.isEmpty() ? "" : "; labels in " + head.titles(Pivot.columnsOf(keys)))
        + ("; values in " + head.titles(values))
        + (unused.isEmpty() ? "" : "; not used: " + head.titles(unused))
        + ("; " + body.rows() + (body.rows() == 1 ? " row" : " rows"));
  }

  /** Writes the rows and the columns that were read, with other values to so many digits. */
  public void write(Path file, TensorSource other, int digits) throws IOException {
    double[] run = new double[values.size()];
    Buffer buffer = Buffer.wrap(run);
    Map<Integer, Function<Integer, Object>> cells = new TreeMap<>();
    for (int i = 0; i < body.columns.numbers().size(); i++) {
      int place = i;
      cells.put(body.columns.numbers().get(i), row -> body.value(row, place));
    }
    Stream.concat(labels.stream(), keys.stream())
        .forEach(l -> cells.put(l.column(), row -> l.texts().get(l.codes()[row])));
    for (int i = 0; i < values.size(); i++) {
      int place = i;
      cells.put(values.get(i), _ -> rounded(run[place], digits));
    }
    List<Function<Integer, Object>> columns = List.copyOf(cells.values());
    Object[] line = new Object[columns.size()];
    try (RowSink sink = RowSink.create(file)) {
      if (body.head.header() != null) {
        sink.row(cells.keySet().stream().map(body.head::name).toList());
      }
      for (int row = 0; row < body.rows(); row++) {
        other.read((long) row * run.length, buffer, 0, run.length);
        for (int i = 0; i < line.length; i++) {
          line[i] = columns.get(i).apply(row);
        }
        sink.row(Arrays.asList(line));
      }
    }
  }

  private static double rounded(double value, int digits) {
    double scale = 1;
    for (double least = Math.pow(10, digits - 1);
        Math.abs(value) * scale < least && scale < 1e22; ) {
      scale *= 10;
    }
    return scale < 1e22 ? Math.rint(value * scale) / scale : value;
  }

  /** Finds the columns of the time, and makes them labels. */
  private static Columns withTime(
      Head head, Columns columns, Predicate<Axis> isTime, List<Integer> timed) {
    List<Integer> open = columns.fixed() ? columns.labels() : columns.all();
    open.stream()
        .filter(c -> isTime.test(new Axis(head.name(c), head.cells(c))))
        .limit(1)
        .forEach(timed::add);
    if (timed.isEmpty()) {
      FIELDS.stream()
          .map(field -> open.stream().filter(c -> head.name(c).equalsIgnoreCase(field)).findFirst())
          .takeWhile(Optional::isPresent)
          .forEach(column -> timed.add(column.orElseThrow()));
    } else if (head.cells(timed.getFirst()).stream().noneMatch(PAST_MIDNIGHT.asPredicate())) {
      open.stream()
          .filter(c ->
              head.name(c).equalsIgnoreCase("hour")
                  || TIME_OF_DAY.matcher(head.cells(c).getFirst()).matches())
          .limit(1)
          .forEach(timed::add);
    }
    if (timed.isEmpty()) {
      throw new BadInputException(
          "there are no dates in %s; give each row one, such as 2024-01-31 or 2024-01-31 08:00"
              .formatted(head.titles(open)));
    }
    List<Integer> numbers = columns.numbers().stream().filter(c -> !timed.contains(c)).toList();
    if (numbers.isEmpty()) {
      throw new BadInputException("it has times but no values; add a column of counts or readings");
    }
    List<Integer> labels =
        Stream.concat(columns.labels().stream(), timed.stream()).distinct().sorted().toList();
    return new Columns(columns.all(), labels, numbers, columns.chosen(), columns.fixed());
  }

  /** The columns of the time as one. */
  private LabelColumn stamp() {
    boolean fields =
        !Dates.isDate(clock.getFirst().texts().getFirst())
            && name(clock.getFirst().column()).equalsIgnoreCase("year");
    if (fields) {
      return joined(clock, TimedRows::fromFields);
    }
    return clock.size() == 1
        ? clock.getFirst()
        : joined(
            clock,
            cells ->
                cells.getFirst().replaceFirst("[ T]0?0:00[:0]*$", "")
                    + " "
                    + padded(cells.getLast())
                    + (cells.getLast().contains(":") ? "" : ":00"));
  }

  private static String fromFields(List<String> cells) {
    var date = new StringBuilder(cells.getFirst());
    for (int i = 1; i < cells.size(); i++) {
      date.append(MARKS.charAt(i)).append(padded(cells.get(i)));
    }
    return date + (cells.size() == 1 ? "-01" : cells.size() == 4 ? ":00" : "");
  }

  private static String padded(String field) {
    return field.length() == 1 ? "0" + field : field;
  }

  private long[] parse(Function<Axis, long @Nullable []> parser) throws IOException {
    int column = clock.getFirst().column();
    long[] parsed = parser.apply(new Axis(body.head.name(column), stamp.texts()));
    if (parsed == null) {
      throw new BadInputException(
          "most of " + body.head.titles(Pivot.columnsOf(clock)) + " are not dates");
    }
    for (int code = 0; code < parsed.length; code++) {
      if (parsed[code] == Dates.NONE) {
        throw body.refusal(
            body.row(stamp.rowOf(code)),
            Head.quote(stamp.texts().get(code)) + " is not a date; correct or delete that line");
      }
    }
    return parsed;
  }

  private Roles roles() {
    if (body.columns.fixed() || body.rows() > ROWS_PER_TIME * stamp.count()) {
      return Roles.of(body);
    }
    List<Integer> numbers = body.columns.numbers();
    return new Roles(
        labels.stream()
            .filter(l ->
                clock.contains(l)
                    || (l.count() == 1 ? l.column() < numbers.getFirst() : takesTurns(l)))
            .toList(),
        body.columns.chosen().isEmpty() ? numbers : body.columns.chosen());
  }

  /**
   * Whether a column names series that are each read at moments of their own. A remark, such as the
   * weather, stays from one moment to the next more often than by chance, or is mostly one word.
   */
  private boolean takesTurns(LabelColumn column) {
    int[] codes =
        IntStream.range(0, body.rows())
            .boxed()
            .sorted(Comparator.comparingLong(row -> times[stamp.codes()[row]]))
            .limit(SAMPLE)
            .mapToInt(row -> column.codes()[row])
            .toArray();
    double[] shares = new double[column.count()];
    int stays = 0;
    for (int i = 0; i < codes.length; i++) {
      shares[codes[i]] += 1.0 / codes.length;
      stays += i > 0 && codes[i] == codes[i - 1] ? 1 : 0;
    }
    double byChance = codes.length * Arrays.stream(shares).map(share -> share * share).sum();
    return stays <= byChance + 3 * Math.sqrt(byChance)
        && byChance < 0.55 * codes.length
        && 10L * column.count() < body.rows();
  }

  private LabelColumn joined(List<LabelColumn> parts, Function<List<String>, String> text) {
    Map<Long, Integer> seen = new HashMap<>();
    List<String> texts = new ArrayList<>();
    int[] codes = new int[body.rows()];
    for (int row = 0; row < codes.length; row++) {
      codes[row] = seen.computeIfAbsent(LabelColumn.cell(parts, row), _ -> seen.size());
      if (codes[row] == texts.size()) {
        int at = row;
        texts.add(text.apply(parts.stream().map(p -> p.texts().get(p.codes()[at])).toList()));
      }
    }
    return new LabelColumn(-1, texts, codes);
  }

  private List<Integer> used() {
    return Stream.concat(clock.stream(), keys.stream()).map(LabelColumn::column).toList();
  }

  private String name(int column) {
    String name = body.head.name(column);
    return name.isEmpty() ? Integer.toString(column + 1) : name;
  }
}

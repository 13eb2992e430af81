package dev.thresh.io.calendar;

import dev.thresh.BadInputException;
import dev.thresh.io.Axis;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TableOptions.DateOrder;
import dev.thresh.io.format.Extension;
import dev.thresh.io.format.Reading;
import dev.thresh.io.table.TableFormat;
import dev.thresh.io.table.TimedRows;
import dev.thresh.io.time.Clock;
import dev.thresh.io.time.WallTimes;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rows that each have a time, a key and some columns of values. A series is one column of the rows
 * with one key. Rows may come in any order, and times may repeat, be absent or be uneven.
 */
public final class TimeTable {
  private static final Pattern ISO =
      Pattern.compile("\\d{4}-\\d\\d(-\\d\\d([T ]\\d\\d:[-+:.\\dZ]*)?)?");

  /** The step is found from so many gaps, in so many series at most. */
  private static final int GAPS = 100_000;

  private static final int KEYS = 50;

  private final long[] times;
  private final int[] timeOfRow;
  private final List<String> keys;
  private final int[] keyOfRow;
  private final List<String> columns;
  private final Values values;
  private final @Nullable TimedRows source;

  private interface Values {
    double at(int row, int column);
  }

  private TimeTable(
      long[] times,
      int[] timeOfRow,
      List<String> keys,
      int[] keyOfRow,
      List<String> columns,
      Values values,
      @Nullable TimedRows source) {
    this.times = times;
    this.timeOfRow = timeOfRow;
    this.keys = List.copyOf(keys);
    this.keyOfRow = keyOfRow;
    this.columns = List.copyOf(columns);
    this.values = values;
    this.source = source;
  }

  /**
   * A table with a column for each series.
   *
   * @param times the {@link WallTimes} of the rows
   * @param values rows by columns; NaN is missing
   */
  public static TimeTable of(long[] times, Tensor values, List<String> columns) {
    return of(times, new int[times.length], List.of(""), values, columns);
  }

  /** The same in long form, where each row also has one of some keys, by its index. */
  public static TimeTable of(
      long[] times, int[] keyOfRow, List<String> keys, Tensor values, List<String> columns) {
    int width = columns.size();
    if (values.shape().length(0) != times.length
        || values.shape().size() != (long) times.length * width
        || keyOfRow.length != times.length) {
      throw new BadInputException(
          "%d times, %d keys and %d columns do not go with values of shape %s"
              .formatted(times.length, keyOfRow.length, width, values.shape()));
    }
    if (Arrays.stream(keyOfRow).anyMatch(key -> key < 0 || key >= keys.size())
        || Arrays.stream(times).anyMatch(time -> time == WallTimes.NONE)) {
      throw new BadInputException("every row needs a time, and one of the keys");
    }
    double[] all = values.toArray();
    return new TimeTable(
        times.clone(),
        IntStream.range(0, times.length).toArray(),
        keys,
        keyOfRow.clone(),
        columns,
        (row, column) -> all[row * width + column],
        null);
  }

  /**
   * Reads a table with a column of dates, which a column of hours or of times of day may follow; or
   * else with columns named year, month and so on.
   *
   * @throws BadInputException if it has none, or is no table
   */
  public static TimeTable read(Path file, ReadOptions options) throws IOException {
    DateOrder order = options.table().dateOrder();
    TimedRows rows =
        Reading.of(
            file,
            () -> {
              if (!TableFormat.EXTENSIONS.contains(Extension.of(file))) {
                throw new BadInputException("it is no table; give a .csv or .xlsx with dates");
              }
              return new TimedRows(
                  file,
                  options,
                  TimeTable::isTime,
                  a -> WallTimes.parse(a.name(), a.labels(), order));
            });
    List<Double> missing = options.missing();
    Values values =
        missing.isEmpty()
            ? rows::value
            : (row, c) ->
                missing.contains(rows.value(row, c) + 0.0) ? Double.NaN : rows.value(row, c);
    return new TimeTable(
        rows.times(), rows.timeOfRow(), rows.keys(), rows.keyOfRow(), rows.columns(), values, rows);
  }

  /** The number of rows. */
  public int rows() {
    return timeOfRow.length;
  }

  /** The names of the columns of values. */
  public List<String> columns() {
    return columns;
  }

  /** The name of each series: its key, and its column if there are several or there is no key. */
  public List<String> series() {
    return keys.stream()
        .flatMap(key ->
            columns.stream()
                .map(name -> key.isEmpty() ? name : columns.size() == 1 ? key : key + " " + name))
        .toList();
  }

  /** The index of a cell's series. */
  public int series(int row, int column) {
    return keyOfRow[row] * columns.size() + column;
  }

  /** A cell's value; NaN if it is missing. */
  public double value(int row, int column) {
    return values.at(row, column);
  }

  /** The times that occur, in no order; one may come more than once. */
  public long[] times() {
    return times.clone();
  }

  /** The index of a row's time among those. */
  public int timeOf(int row) {
    return timeOfRow[row];
  }

  /** One of those times in ISO 8601: as the file has it, if it has it so. */
  public String stamp(int time) {
    String written = source == null ? "" : source.stamps().get(time);
    return ISO.matcher(written).matches() ? written : stampLike(times[time]);
  }

  /** Any time in ISO 8601, without an offset, and without its time of day if the file has none. */
  public String stampLike(long time) {
    String whole = DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(WallTimes.toDate(time));
    String first = source == null ? "" : source.stamps().getFirst();
    boolean iso = ISO.matcher(first).matches();
    String cut =
        iso && first.length() < whole.length() ? whole.substring(0, first.length()) : whole;
    return iso && first.contains("T") ? cut : cut.replace('T', ' ');
  }

  /** The clock by which the series are read; null if none has two times. */
  public @Nullable Clock clock() {
    int stride = Math.ceilDiv(keys.size(), KEYS);
    int[] counts = new int[Math.ceilDiv(keys.size(), stride)];
    long[][] sample = new long[counts.length][Math.min(rows(), GAPS)];
    for (int row = 0; row < rows(); row++) {
      int key = keyOfRow[row] / stride;
      if (keyOfRow[row] % stride == 0 && counts[key] < GAPS) {
        sample[key][counts[key]++] = times[timeOfRow[row]];
      }
    }
    long[] gaps =
        IntStream.range(0, counts.length)
            .mapToObj(key -> Clock.gaps(Arrays.copyOf(sample[key], counts[key])))
            .flatMapToLong(own -> Arrays.stream(own).limit(GAPS / counts.length))
            .toArray();
    return gaps.length == 0 ? null : Clock.of(times, gaps);
  }

  /** The file's columns of times and labels, which would read more such rows; else empty. */
  public List<String> index() {
    return source == null ? List.of() : source.index();
  }

  /** One line on how the file was read. */
  public String readAs() {
    return source == null ? rows() + " rows" : source.describe();
  }

  /**
   * Writes the rows of the file that this was read from, with other values.
   *
   * @param other by this table's rows and columns
   * @param digits how many significant digits to keep, from 1 to 15
   * @throws IllegalStateException if this was not read from a file
   */
  public void write(Path file, TensorSource other, int digits) throws IOException {
    if (source == null) {
      throw new IllegalStateException("only a table that was read has a form to keep");
    }
    source.write(file, other, digits);
  }

  /** A few dates need not show which is the day, so any order will do. */
  private static boolean isTime(Axis cells) {
    List<String> few = cells.labels().stream().limit(KEYS).toList();
    return Stream.of(DateOrder.values())
        .anyMatch(o -> WallTimes.parse(cells.name(), few, o) != null);
  }
}

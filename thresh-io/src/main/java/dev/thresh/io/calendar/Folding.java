package dev.thresh.io.calendar;

import dev.thresh.BadInputException;
import dev.thresh.io.Axis;
import dev.thresh.io.Metadata;
import dev.thresh.io.TableOptions.DateOrder;
import dev.thresh.io.time.Clock;
import dev.thresh.io.time.WallTimes;
import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a mode of timestamps into calendar modes, in its place, and back. By day and week, hourly
 * rows become weeks x weekdays x times of day. An index that no timestamp has, such as an hour of
 * the night, is left out. Immutable.
 */
public final class Folding {
  /** A cycle is chosen unasked once the times span this many turns of it. */
  private static final int TURNS = 3;

  /** A folded mode may have this many places for each timestamp. */
  private static final int MOST_GROWTH = 20;

  private final Shape flat;
  private final int mode;
  private final List<Cycle> cycles;
  private final List<Axis> axes = new ArrayList<>();

  /** For each timestamp, its row-major place among the calendar modes. */
  private final long[] places;

  private final long size;

  @SuppressWarnings("ArrayRecordComponent")
  private record Stamps(int mode, long[] times, Clock clock) {}

  private Folding(Shape flat, Stamps stamps, List<Cycle> cycles) {
    this.flat = flat;
    this.cycles = cycles;
    mode = stamps.mode;
    Clock clock = stamps.clock;
    List<LocalDateTime> dates =
        Arrays.stream(stamps.times)
            .mapToObj(time -> WallTimes.toDate(clock.time(clock.tick(time))))
            .toList();
    places = new long[dates.size()];
    for (CalendarMode calendar : CalendarMode.of(cycles, clock)) {
      long[] own = dates.stream().mapToLong(calendar.place()).toArray();
      Map<Long, LocalDateTime> used = new TreeMap<>();
      for (int i = 0; i < own.length; i++) {
        used.putIfAbsent(own[i], dates.get(i));
      }
      long[] sorted = used.keySet().stream().mapToLong(Long::longValue).toArray();
      Arrays.setAll(places, i -> places[i] * sorted.length + Arrays.binarySearch(sorted, own[i]));
      axes.add(new Axis(calendar.name(), used.values().stream().map(calendar.label()).toList()));
    }
    size = axes.stream().mapToLong(axis -> axis.labels().size()).reduce(1, Math::multiplyExact);
  }

  /**
   * Folds by these cycles.
   *
   * @param order that of day and month, if the dates do not show it
   * @throws BadInputException if no mode has timestamps, or a cycle does not suit their step
   */
  public static Folding of(
      Shape shape, Metadata metadata, @Nullable DateOrder order, Collection<Cycle> cycles) {
    Stamps stamps = stamps(shape, metadata, order);
    if (stamps == null || cycles.isEmpty()) {
      throw new BadInputException(
          "folding needs a cycle, and a column of dates; name that among the labels with --index");
    }
    for (Cycle cycle : cycles) {
      if (!cycle.suits(stamps.clock)) {
        throw new BadInputException(
            "steps of %s do not fold by the %s; choose among %s"
                .formatted(
                    Clock.describe(stamps.clock.step()),
                    cycle,
                    Stream.of(Cycle.values()).filter(c -> c.suits(stamps.clock)).toList()));
      }
    }
    var folding = new Folding(shape, stamps, cycles.stream().distinct().sorted().toList());
    if (folding.isMostlyEmpty()) {
      throw new BadInputException(
          "its times are too uneven to fold: %d would spread over %d places"
              .formatted(folding.places.length, folding.size));
    }
    return folding;
  }

  /**
   * Folds by day and week, or else by year, as far as the times span three turns of them. Empty if
   * there are no such times.
   */
  public static Optional<Folding> find(Shape shape, Metadata metadata, @Nullable DateOrder order) {
    Stamps stamps = stamps(shape, metadata, order);
    if (stamps == null) {
      return Optional.empty();
    }
    var range = Arrays.stream(stamps.times).summaryStatistics();
    long span = range.getMax() - range.getMin() + stamps.clock.step();
    List<Cycle> cycles =
        Stream.of(Cycle.DAY, Cycle.WEEK, Cycle.YEAR)
            .filter(cycle -> cycle != Cycle.YEAR || !Cycle.WEEK.suits(stamps.clock))
            .filter(cycle ->
                cycle.suits(stamps.clock) && span > (TURNS - 0.5) * (double) cycle.length())
            .toList();
    return cycles.isEmpty()
        ? Optional.empty()
        : Optional.of(new Folding(shape, stamps, cycles)).filter(f -> !f.isMostlyEmpty());
  }

  /** The cycles, shortest first. */
  public List<Cycle> cycles() {
    return cycles;
  }

  /** The mode of the timestamps, which is the first of the calendar modes once folded. */
  public int mode() {
    return mode;
  }

  /** The folded shape, with one more mode for each cycle. */
  public Shape shape() {
    List<Integer> lengths = new ArrayList<>(Arrays.stream(flat.lengths()).boxed().toList());
    lengths.subList(mode, mode + 1).clear();
    lengths.addAll(mode, axes.stream().map(axis -> axis.labels().size()).toList());
    return Shape.of(lengths.stream().mapToInt(Integer::intValue).toArray());
  }

  /** The metadata of the folded tensor. Attributes describe the flat one, and are dropped. */
  public Metadata fold(Metadata metadata) {
    Map<Integer, Axis> moved = new HashMap<>();
    metadata.axes().forEach((at, axis) -> moved.put(at > mode ? at + cycles.size() : at, axis));
    for (int i = 0; i < axes.size(); i++) {
      moved.put(mode + i, axes.get(i));
    }
    return new Metadata(
        metadata.extension(), metadata.layout(), metadata.variable(), moved, Double.NaN, null);
  }

  /**
   * A folded copy, in floating point. A place that no timestamp has is NaN. One that several share,
   * as when summer time ends, has the first value that is not missing.
   */
  public Tensor fold(TensorSource data) {
    Tensor folded = Tensor.zeros(shape(), data.type().precision());
    double[] run = new double[Math.toIntExact(flat.stride(mode))];
    double[] held = new double[run.length];
    Arrays.fill(held, Double.NaN);
    for (long at = 0; at < folded.shape().size(); at += run.length) {
      folded.write(at, Buffer.wrap(held), 0, run.length);
    }
    for (long at = 0; at < flat.size(); at += run.length) {
      data.read(at, Buffer.wrap(run), 0, run.length);
      folded.read(target(at), Buffer.wrap(held), 0, run.length);
      Arrays.setAll(held, i -> Double.isNaN(held[i]) ? run[i] : held[i]);
      folded.write(target(at), Buffer.wrap(held), 0, run.length);
    }
    return folded;
  }

  /** A flat copy of a folded tensor, in its type. Timestamps that share a place get its value. */
  public Tensor unfold(TensorSource folded) {
    ElementType type = folded.type();
    Tensor data = Tensor.zeros(flat, type);
    Buffer run = Buffer.zeros(type.precision(), flat.stride(mode));
    for (long at = 0; at < flat.size(); at += run.length()) {
      folded.read(target(at), run, 0, run.length());
      data.write(at, run, 0, run.length());
    }
    return data;
  }

  /** Such as "week x weekday x time_of_day". */
  @Override
  public String toString() {
    return String.join(" x ", axes.stream().map(Axis::name).toList());
  }

  /** Where the run of entries that starts at an offset of the flat tensor lies once folded. */
  private long target(long offset) {
    long run = offset / flat.stride(mode);
    return (run / places.length * size + places[(int) (run % places.length)]) * flat.stride(mode);
  }

  private boolean isMostlyEmpty() {
    return size > (long) MOST_GROWTH * places.length;
  }

  private static @Nullable Stamps stamps(Shape shape, Metadata like, @Nullable DateOrder order) {
    for (int mode = 0; mode < shape.order(); mode++) {
      Axis axis = like.axes().get(mode);
      if (axis != null && axis.labels().size() == shape.length(mode)) {
        long[] times = WallTimes.parse(axis.name(), axis.labels(), order);
        if (times != null
            && Arrays.stream(times).noneMatch(time -> time == WallTimes.NONE)
            && Arrays.stream(times).anyMatch(time -> time != times[0])) {
          return new Stamps(mode, times, Clock.of(times));
        }
      }
    }
    return null;
  }
}

package dev.thresh.apps.repair;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.memory.Pool;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The arrays of one repair, each with a number an entry, in standard values. */
final class Canvas {
  /** Three arrays of floats, three coarse ones and the kinds. */
  static final int BYTES_PER_ENTRY = 3 * Float.BYTES + 3 * Short.BYTES + 1;

  /** Entries that one task reads or scans. */
  static final int RUN = 1 << 14;

  /** Standard values are cut off here, so that their differences stay finite. */
  private static final double HUGE = 1e30;

  /** So many entries at random show what is usual. */
  static final int SAMPLE = 1 << 12;

  final Grid grid;
  final Workers workers;

  /** The data; where that is unknown, NaN until it is guessed. */
  final float[] observed;

  final byte[] kinds;

  /** The best idea so far of the undamaged data. */
  float[] estimate;

  /** Within a round, first the weighted errors of the prediction and then the next estimate. */
  float[] spare;

  /** The weights of those errors. */
  final CoarseArray weights;

  /** How far each entry of the estimate moved in the last round. */
  final CoarseArray moves;

  /** For each cell, the variance that its residual showed in the last round, over its leverage. */
  final CoarseArray energy;

  /** What may be a table's {@link Blocks}. */
  List<Box> blocks = List.of();

  /** Entries that are damage, or may be; those that stay are doubted. */
  final BitSet suspects = new BitSet();

  /** How many of those have been made unknown. */
  int convicted;

  /** See {@link Drawing}; set by loading. */
  boolean drawing;

  /** The standard deviation of each new value; empty unless that was asked for. */
  final float[] spread;

  /** What the data's standard values have been divided by; see {@link ValueRange}. */
  double span = 1;

  Units units;

  /** Set once the order of the axes is known. */
  Ties ties = Ties.NONE;

  Canvas(Grid grid, Units units, Workers workers, boolean uncertain) {
    this.units = units;
    spread = new float[uncertain ? grid.entries() : 0];
    this.grid = grid;
    this.workers = workers;
    observed = new float[grid.entries()];
    kinds = new byte[grid.entries()];
    estimate = new float[grid.entries()];
    spare = new float[grid.entries()];
    weights = new CoarseArray(grid.entries());
    moves = new CoarseArray(grid.entries());
    energy = new CoarseArray(grid.cells);
  }

  /** Work on the indices from one up to, but not including, another. */
  @FunctionalInterface
  interface Range {
    void run(int from, int to);
  }

  /** Covers the indices below {@code count} with tasks of {@code each} indices. */
  void inParallel(int count, int each, Range task) {
    workers.forEach(
        Math.ceilDiv(count, each),
        part -> task.run(part * each, (int) Math.min(count, (part + 1L) * each)));
  }

  /** The same with a result, merged in order whatever the number of threads. */
  <T> T reduce(int count, int each, BiFunction<Integer, Integer, T> task, BinaryOperator<T> merge) {
    return workers.reduce(
        Math.ceilDiv(count, each),
        part -> task.apply(part * each, (int) Math.min(count, (part + 1L) * each)),
        merge);
  }

  /** The indices below a count that pass a test, in order. */
  int[] select(int count, IntPredicate test) {
    int[][] found = new int[Math.ceilDiv(count, RUN)][];
    inParallel(
        count,
        RUN,
        (from, to) -> {
          IntStream.Builder passed = IntStream.builder();
          for (int i = from; i < to; i++) {
            if (test.test(i)) {
              passed.add(i);
            }
          }
          found[from / RUN] = passed.build().toArray();
        });
    return Arrays.stream(found).flatMapToInt(Arrays::stream).toArray();
  }

  /** Covers all the entries. */
  void inParallel(Range task) {
    inParallel(grid.entries(), RUN, task);
  }

  /** Fills in {@link #observed} and {@link #kinds}. */
  void load(Tensor data, KnownDamage damage) {
    var buffers = new Pool<>(() -> Buffer.zeros(data.type().precision(), RUN));
    inParallel((from, to) ->
        buffers.lend(values -> {
          data.read(from, values, 0, to - from);
          standardise(values, from, to, damage);
        }));
    drawing = Drawing.fills(this);
    if (IntStream.range(0, kinds.length).allMatch(i -> kinds[i] == Kind.UNKNOWN)) {
      throw new BadInputException(
          "every entry is missing, infinite or marked as damaged, so there is nothing to repair from");
    }
  }

  private void standardise(Buffer values, int from, int to, KnownDamage damage) {
    for (int position = from; position < to; position++) {
      double value = values.get(position - from);
      int entry = grid.entry(position);
      if (Double.isFinite(value) && !damage.covers(position)) {
        observed[entry] = standard(value, units.at(position));
        kinds[entry] = kindOf(value, units.overall);
      } else {
        forget(entry);
      }
    }
  }

  float standard(double value, Levels levels) {
    return narrow((value - levels.centre()) / levels.unit() / span);
  }

  static float narrow(double value) {
    return (float) Math.clamp(value, -HUGE, HUGE);
  }

  /** The standard value of 0 if all entries share it and none is less, or else NaN. */
  double zero() {
    return units.areShared() && units.overall.min() >= 0 ? standard(0, units.overall) : Double.NaN;
  }

  boolean isZero(int entry) {
    return observed[entry] == standard(0, units.at((int) grid.shape.offset(grid.indices(entry))));
  }

  boolean has(byte wanted) {
    int entry = 0;
    while (entry < kinds.length && kinds[entry] != wanted) {
      entry++;
    }
    return entry < kinds.length;
  }

  /** The resolution of the data. */
  double step() {
    return Math.max(units.step(), ties.typicalMove());
  }

  /** The usual difference of entries so far apart that differ. */
  double usualChange(int stride) {
    return Ties.usualMove(changes(stride).toArray());
  }

  /** The same {@link #SAMPLE} each time, of the entries from one on. */
  IntStream sample(int from) {
    return new SplittableRandom(0).ints(SAMPLE, from, observed.length);
  }

  /** A sample of the differences of entries so far apart. */
  DoubleStream changes(int stride) {
    return sample(stride)
        .mapToDouble(entry -> Math.abs(observed[entry] - observed[entry - stride]));
  }

  /** A copy of a box of a working array. */
  float[] read(float[] array, Box box) {
    float[] values = new float[box.count()];
    view(array).read(box, Buffer.wrap(values));
    return values;
  }

  Tensor view(float[] array) {
    return Tensor.wrap(Buffer.wrap(array), grid.layout);
  }

  private static byte kindOf(double value, Levels overall) {
    if (value == overall.lowStuck()) {
      return Kind.LEAST;
    }
    if (value == overall.highStuck()) {
      return Kind.GREATEST;
    }
    return value == 0 ? Kind.ZERO : Kind.ORDINARY;
  }

  /** Makes an entry unknown. */
  void forget(int entry) {
    observed[entry] = Float.NaN;
    kinds[entry] = Kind.UNKNOWN;
  }

  /** Makes an entry unknown if it is surely damaged, and otherwise only notes it. */
  void suspect(int entry, boolean sure) {
    suspects.set(entry);
    if (sure) {
      forget(entry);
    }
  }

  /** The same for damage of a kind that is never found in full, so that the rounds seek more. */
  void accuse(int entry, boolean sure) {
    convicted += sure && kinds[entry] != Kind.UNKNOWN ? 1 : 0;
    suspect(entry, sure);
  }

  /**
   * Whether {@link Streaks} or {@link NoiseBoxes} were found, so that a line is no longer a sign of
   * true detail.
   */
  boolean hasStreaks() {
    return convicted > 0 && grid.orderedAxes() > 1;
  }

  /** Makes the next estimate and energy, which a round has stored aside, the current ones. */
  void advance() {
    inParallel(grid.cells, RUN, (from, to) -> weights.copyTo(from, energy, from, to - from));
    float[] previous = estimate;
    estimate = spare;
    spare = previous;
  }
}

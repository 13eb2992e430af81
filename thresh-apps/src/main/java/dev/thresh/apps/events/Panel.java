package dev.thresh.apps.events;

import dev.thresh.BadInputException;
import dev.thresh.io.calendar.TimeTable;
import dev.thresh.io.time.Clock;
import dev.thresh.io.time.WallTimes;
import dev.thresh.memory.Memory;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A table's series, laid out on ticks. Rows that share a tick are averaged. */
final class Panel {
  /** What an entry takes, in all the arrays that a search keeps. */
  private static final int BYTES = 36;

  /**
   * If this share of the rows repeat a time and series, a column that tells them apart is unread.
   */
  private static final double REPEATS = 0.45;

  private static final double NOTABLE = 0.01;

  final TimeTable table;
  final Ticks ticks;
  final List<TimeSeries> allSeries = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();

  /** The tick of each of the table's times. */
  private final int[] tickOfTime;

  private final long[] times;

  /** For each tick, the indices of the earliest and the latest of its times, or -1. */
  private final int[] earliest;

  private final int[] latest;

  /** For each series and tick, how many rows it has; -1 for rows without a value. */
  private final byte[][] rows;

  Panel(TimeTable table, Ticks ticks) {
    this.table = table;
    this.ticks = ticks;
    List<String> names = table.series();
    Memory.require(
        (double) BYTES * names.size() * ticks.count(),
        "looking for events in %d series of %d steps".formatted(names.size(), ticks.count()));
    times = table.times();
    tickOfTime = Arrays.stream(times).mapToInt(ticks::of).toArray();
    earliest = new int[ticks.count()];
    Arrays.fill(earliest, -1);
    latest = earliest.clone();
    for (int i = 0; i < times.length; i++) {
      int t = tickOfTime[i];
      earliest[t] = earliest[t] < 0 || times[i] < times[earliest[t]] ? i : earliest[t];
      latest[t] = latest[t] < 0 || times[i] > times[latest[t]] ? i : latest[t];
    }
    rows = new byte[names.size()][ticks.count()];
    names.forEach(name -> allSeries.add(empty(name)));
    fill();
  }

  /** A series with no values. */
  TimeSeries empty(String name) {
    double[] values = new double[ticks.count()];
    Arrays.fill(values, Double.NaN);
    return new TimeSeries(name, values);
  }

  int tickOf(int row) {
    return tickOfTime[table.timeOf(row)];
  }

  /** The first or last of the table's times at a tick, or else the tick's own. */
  LocalDateTime date(int tick, boolean last) {
    int time = last ? latest[tick] : earliest[tick];
    return WallTimes.toDate(time < 0 ? ticks.time(tick) : times[time]);
  }

  /** The same in ISO 8601, in the form of the table's own. */
  String stamp(int tick, boolean last) {
    int time = last ? latest[tick] : earliest[tick];
    return time < 0 ? table.stampLike(ticks.time(tick)) : table.stamp(time);
  }

  /** Whether these are counts with a row for each that is not 0, as a database groups them. */
  boolean omitsZeros() {
    long[] tally = new long[3];
    for (int s = 0; s < rows.length; s++) {
      double[] values = allSeries.get(s).values;
      for (int t = 0; t < values.length; t++) {
        if (rows[s][t] == 1 && !(values[t] >= 1 && values[t] == Math.rint(values[t]))) {
          return false;
        }
        if (rows[s][t] == 0 || values[t] <= 2) {
          tally[rows[s][t] == 0 ? 0 : (int) Math.max(1, values[t])]++;
        }
      }
    }
    return table.columns().size() == 1
        && (double) tally[1] > NOTABLE * table.rows()
        && 4 * tally[0] > tally[1]
        && 2 * tally[1] > tally[2];
  }

  /** Takes an absent row for a count of 0, from a series' first row on, or from the start. */
  void fillZeros(boolean fromStart) {
    for (int s = 0; s < rows.length; s++) {
      boolean begun = fromStart;
      for (int t = 0; t < ticks.count(); t++) {
        begun |= rows[s][t] != 0;
        if (begun && rows[s][t] == 0) {
          allSeries.get(s).values[t] = 0;
        }
      }
    }
  }

  private void fill() {
    long repeats = 0;
    long infinite = 0;
    int columns = table.columns().size();
    for (int row = 0; row < table.rows(); row++) {
      for (int column = 0, t = tickOf(row); column < columns; column++) {
        int s = table.series(row, column);
        double value = table.value(row, column);
        double[] values = allSeries.get(s).values;
        if (!Double.isFinite(value)) {
          infinite += Double.isNaN(value) ? 0 : 1;
          rows[s][t] = rows[s][t] == 0 ? -1 : rows[s][t];
        } else if (rows[s][t] <= 0) {
          rows[s][t] = 1;
          values[t] = value;
        } else if (value != values[t]) {
          repeats++;
          rows[s][t] = (byte) Math.min(Byte.MAX_VALUE, rows[s][t] + 1);
          values[t] += (value - values[t]) / rows[s][t];
        }
      }
    }
    double share = (double) repeats / table.rows() / columns;
    String step = Clock.describe(ticks.clock().step());
    if (share > REPEATS) {
      throw new BadInputException(
          "%d%% of its rows share their series and their step of %s with another;"
                  .formatted(Math.round(100 * share), step)
              + " sum them first, or give --index the columns that tell them apart");
    }
    if (share > NOTABLE) {
      warnings.add(repeats + " values share a step of " + step + " with another, and are averaged");
    }
    if (infinite > 0) {
      warnings.add("infinite values count as missing: there are " + infinite);
    }
  }
}

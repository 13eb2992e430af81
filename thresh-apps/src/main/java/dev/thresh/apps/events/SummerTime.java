package dev.thresh.apps.events;

import dev.thresh.io.calendar.Cycle;
import dev.thresh.io.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the summer time that data follows when its timestamps, being in UTC, do not: the week after
 * a change of the clocks then matches the week before only if it is moved by an hour.
 */
final class SummerTime {
  /** One zone for each rule that is in wide use. */
  private static final List<String> ZONES =
      List.of("Europe/Berlin", "America/Chicago", "Australia/Sydney", "Pacific/Auckland");

  /** In standard errors of a paired test. */
  private static final double SIGNIFICANT = 3.5;

  private static final int SERIES = 50;

  private SummerTime() {}

  static @Nullable ZoneId of(Ticks ticks, List<TimeSeries> allSeries) {
    if (Clock.HOUR % ticks.clock().step() != 0
        || ticks.count() < Clock.WEEK / ticks.clock().step()) {
      return null;
    }
    ZoneId best = null;
    double most = SIGNIFICANT;
    for (String name : ZONES) {
      double evidence = evidence(ZoneId.of(name), ticks, allSeries);
      best = evidence > most ? ZoneId.of(name) : best;
      most = Math.max(most, evidence);
    }
    return best;
  }

  private static double evidence(ZoneId zone, Ticks ticks, List<TimeSeries> allSeries) {
    int week = ticks.per(Cycle.WEEK);
    double sum = 0;
    double squares = Double.MIN_NORMAL;
    ZoneOffsetTransition change =
        zone.getRules().nextTransition(Instant.ofEpochSecond(ticks.time(0) / Clock.SECOND));
    for (; change != null; change = zone.getRules().nextTransition(change.getInstant())) {
      long time = change.toEpochSecond() * Clock.SECOND;
      if (time > ticks.time(ticks.count() - 1)) {
        break;
      }
      int at = ticks.of(time);
      int moved =
          week - (int) (change.getDuration().toSeconds() * Clock.SECOND / ticks.clock().step());
      for (TimeSeries timeSeries : allSeries.subList(0, Math.min(SERIES, allSeries.size()))) {
        double[] y = timeSeries.values;
        double[] gains =
            IntStream.range(Math.max(at, Math.max(week, moved)), Math.min(y.length, at + week))
                .mapToDouble(t -> Math.abs(y[t] - y[t - week]) - Math.abs(y[t] - y[t - moved]))
                .filter(gain -> Math.abs(gain) > 0)
                .toArray();
        double unit = Arrays.stream(gains).map(Math::abs).average().orElse(1);
        for (double gain : gains) {
          double bounded = Math.clamp(gain / unit, -3, 3);
          sum += bounded;
          squares += bounded * bounded;
        }
      }
    }
    return sum / Math.sqrt(squares);
  }
}

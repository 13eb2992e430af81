package dev.thresh.io.time;

import dev.thresh.io.TableOptions.DateOrder;
import dev.thresh.io.table.Dates;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Times as a clock on the wall shows them, in microseconds since it showed 1970. People keep to
 * that clock, so cycles are counted on it, and summer time repeats or skips an hour of it.
 */
public final class WallTimes {
  /** The time of a label that is no date. */
  public static final long NONE = Dates.NONE;

  private static final LocalDateTime EPOCH = LocalDateTime.of(1970, 1, 1, 0, 0);

  private static final Pattern OFFSET =
      Pattern.compile("(?i)(:\\d\\d(?:[.,]\\d+)?[ a-z]*)[-+]\\d\\d:?(?:\\d\\d)?$");

  private static final Pattern NAME_OF_TIME =
      Pattern.compile("(?i).*(time|date|epoch|day|month).*|ts?|dt|ds|.*_(at|ts)");

  /** Seconds since 1970, or their thousandths, millionths or billionths, from 2001 to 2033. */
  private static final Pattern UNIX = Pattern.compile("1\\d{9}(\\d{3}){0,3}(\\.\\d*)?");

  private static final Pattern COMPACT = Pattern.compile("((?:19|20)\\d\\d)([01]\\d)([0-3]\\d)?");

  private WallTimes() {}

  /**
   * The time of each label, or null unless most are dates.
   *
   * @param name the column's; numbers count as Unix times or as 20240131 only if it speaks of time
   */
  public static long @Nullable [] parse(
      String name, List<String> labels, @Nullable DateOrder order) {
    boolean named = NAME_OF_TIME.matcher(name).matches();
    long[] times;
    if (named && labels.stream().allMatch(UNIX.asMatchPredicate())) {
      times = labels.stream().mapToLong(WallTimes::unix).toArray();
    } else if (named && labels.stream().allMatch(COMPACT.asMatchPredicate())) {
      times = Dates.parse(labels.stream().map(WallTimes::withHyphens).toList(), order);
    } else {
      times = Dates.parse(labels.stream().map(WallTimes::withoutOffset).toList(), order);
    }
    // Times of day alone fall on the first day of 1970.
    if (times == null || Arrays.stream(times).allMatch(t -> t == NONE || isTimeOfDay(t))) {
      return null;
    }
    return times;
  }

  /** A time as a date. */
  public static LocalDateTime toDate(long time) {
    return EPOCH.plus(time, ChronoUnit.MICROS);
  }

  /** A date as a time. */
  public static long of(LocalDateTime date) {
    return date.toEpochSecond(ZoneOffset.UTC) * Clock.SECOND
        + date.get(ChronoField.MICRO_OF_SECOND);
  }

  private static boolean isTimeOfDay(long time) {
    return time >= 0 && time <= Clock.DAY;
  }

  private static long unix(String label) {
    int digits = label.contains(".") ? label.indexOf('.') : label.length();
    return Math.round(Double.parseDouble(label) * Math.pow(10, 16 - digits));
  }

  private static String withHyphens(String label) {
    return COMPACT.matcher(label).replaceFirst(label.length() > 6 ? "$1-$2-$3" : "$1-$2");
  }

  private static String withoutOffset(String label) {
    boolean signed = Math.max(label.lastIndexOf('+'), label.lastIndexOf('-')) > label.indexOf(':');
    return signed ? OFFSET.matcher(label).replaceFirst("$1") : label;
  }
}

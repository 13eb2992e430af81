package dev.thresh.io.table;

import dev.thresh.BadInputException;
import dev.thresh.io.TableOptions.DateOrder;
import java.time.LocalDate;
import java.time.Month;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates and times in their usual spellings, as microseconds since 1970. A time without an
 * offset counts as UTC, a time without a date as on the first day, and a month as its first day.
 */
public final class Dates {
  /** The time of a label that is no date. */
  public static final long NONE = Long.MIN_VALUE;

  private static final String FIELD = "(\\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?";
  private static final String GAP = "([-/.]|[.,]? +|(?<=[a-z])(?=\\d)|(?<=\\d)(?=[a-z]))";
  private static final Pattern SPELLING =
      Pattern.compile(
          "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,? )?"
              + ("(?:" + FIELD + GAP + FIELD + "(?:" + GAP + FIELD + ")?)?")
              + "(?:(?:^|[t_]|,? +)(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?"
              + " ?(?:([ap])m)? ?(?:z|utc|gmt)?(?:([-+])(\\d\\d):?(\\d\\d)?)?)?",
          Pattern.CASE_INSENSITIVE);

  /** C's ctime puts the year after the time. */
  private static final Pattern YEAR_LAST =
      Pattern.compile("(.* \\d+)( \\d+:\\S+(?: UTC)?)( \\d{4})");

  private static final String ISO = "0000-00-00T00:00:00";

  static final long SECOND = 1_000_000;
  private static final long DAY = 86_400 * SECOND;

  /** Two-digit years from this one on are of the 1900s, as in POSIX. */
  private static final int PIVOT = 69;

  /** The fields as they are written; their order is null if the spelling does not show it. */
  private record Fields(int first, int second, int third, @Nullable DateOrder order, long time) {
    long at(DateOrder otherwise) {
      return switch (order == null ? otherwise : order) {
        case DMY -> at(third, second, first);
        case MDY -> at(third, first, second);
        case YMD -> at(first, second, third);
      };
    }

    private long at(int written, int month, int day) {
      int year = written >= 100 ? written : written + (written < PIVOT ? 2000 : 1900);
      if (month < 1
          || month > 12
          || day < 1
          || day > LocalDate.of(year, month, 1).lengthOfMonth()) {
        return NONE;
      }
      return LocalDate.of(year, month, day).toEpochDay() * DAY + time;
    }
  }

  private Dates() {}

  static boolean isDate(String label) {
    Fields fields = fields(SPELLING.matcher(""), label);
    return fields != null && Arrays.stream(DateOrder.values()).anyMatch(o -> fields.at(o) != NONE);
  }

  /**
   * The time of each label, or null unless most are dates. Day and month are in the order that
   * makes dates of the most labels; between points, the day is first.
   *
   * @throws BadInputException if no order is given, and two fit but sort the labels differently
   */
  public static long @Nullable [] parse(List<String> labels, @Nullable DateOrder given) {
    var all = new @Nullable Fields[labels.size()];
    Matcher matcher = SPELLING.matcher("");
    String open = null;
    for (int i = 0, misses = 0; i < all.length; i++) {
      Fields fields = fields(matcher, labels.get(i));
      if (fields == null && 2 * ++misses >= all.length) {
        return null;
      }
      open = open == null && fields != null && fields.order == null ? labels.get(i) : open;
      all[i] = fields;
    }
    long[] best = times(all, given == null ? DateOrder.DMY : given);
    for (DateOrder order : given == null && open != null ? rivals(open) : List.<DateOrder>of()) {
      long[] rival = times(all, order);
      if (misses(rival) < misses(best)) {
        best = rival;
      } else if (misses(rival) == 0 && !Arrays.equals(ranks(rival), ranks(best))) {
        throw new BadInputException(
            "in dates such as '%s' it is unclear which is the day and which the month; give"
                    .formatted(open)
                + " --date-order dmy, mdy or ymd");
      }
    }
    return 2 * misses(best) < best.length ? best : null;
  }

  /** The orders other than day first in which people write a date of this form. */
  private static List<DateOrder> rivals(String date) {
    List<DateOrder> orders = new ArrayList<>();
    if (!date.matches("\\D*\\d+\\..*")) {
      orders.add(DateOrder.MDY);
    }
    if (date.matches("\\d\\d-\\d\\d-\\d\\d(\\D.*)?")) {
      orders.add(DateOrder.YMD);
    }
    return orders;
  }

  private static long[] times(@Nullable Fields[] all, DateOrder order) {
    return Arrays.stream(all).mapToLong(f -> f == null ? NONE : f.at(order)).toArray();
  }

  private static long misses(long[] times) {
    return Arrays.stream(times).filter(time -> time == NONE).count();
  }

  private static int[] ranks(long[] times) {
    long[] sorted = times.clone();
    Arrays.sort(sorted);
    return Arrays.stream(times).mapToInt(time -> Arrays.binarySearch(sorted, time)).toArray();
  }

  private static @Nullable Fields fields(Matcher date, String label) {
    if (isIso(label)) {
      long seconds =
          60L * (60 * digits(label, 11, 13) + digits(label, 14, 16)) + digits(label, 17, 19);
      return new Fields(
          digits(label, 0, 4),
          digits(label, 5, 7),
          digits(label, 8, 10),
          DateOrder.YMD,
          seconds * SECOND);
    }
    if (!date.reset(label).matches()
        && !date.reset(YEAR_LAST.matcher(label).replaceFirst("$1$3$2")).matches()) {
      return null;
    }
    if (date.start(1) < 0) {
      return date.start(6) < 0 ? null : new Fields(1970, 1, 1, DateOrder.YMD, time(date));
    }
    return date.start(5) < 0 ? month(date) : day(date);
  }

  /** The commonest spelling, which is read ten times as fast without the pattern. */
  private static boolean isIso(String label) {
    int length = label.length() - (label.endsWith("Z") ? 1 : 0);
    boolean fits =
        length == ISO.length() || length == ISO.lastIndexOf(':') || length == ISO.indexOf('T');
    for (int at = 0; fits && at < length; at++) {
      char c = label.charAt(at);
      fits = ISO.charAt(at) == (c >= '0' && c <= '9' ? '0' : c == ' ' ? 'T' : c);
    }
    return fits;
  }

  private static int digits(String label, int from, int to) {
    return to > label.length() ? 0 : Integer.parseInt(label, from, to, 10);
  }

  private static @Nullable Fields month(Matcher date) {
    boolean yearFirst = isYear(date.group(1));
    String year = date.group(yearFirst ? 1 : 3);
    String month = date.group(yearFirst ? 3 : 1);
    boolean decimal = yearFirst && date.group(2).equals(".");
    return isYear(year) && !isYear(month) && !decimal
        ? new Fields(number(year), number(month), 1, DateOrder.YMD, time(date))
        : null;
  }

  private static @Nullable Fields day(Matcher date) {
    String a = date.group(1);
    String b = date.group(3);
    String c = date.group(5);
    DateOrder order =
        isYear(a) ? DateOrder.YMD : isName(a) ? DateOrder.MDY : isName(b) ? DateOrder.DMY : null;
    boolean hasYear = isYear(a) || isYear(c) || c.length() == 2;
    return hasYear ? new Fields(number(a), number(b), number(c), order, time(date)) : null;
  }

  private static long time(Matcher date) {
    int hour = group(date, 6);
    if (date.start(10) >= 0) {
      hour = hour % 12 + (date.group(10).equalsIgnoreCase("p") ? 12 : 0);
    }
    int offset = (60 * group(date, 12) + group(date, 13)) * ("-".equals(date.group(11)) ? -1 : 1);
    long seconds = 60L * (60 * hour + group(date, 7) - offset) + group(date, 8);
    double fraction = group(date, 9) / Math.pow(10, date.end(9) - date.start(9));
    return seconds * SECOND + Math.round(fraction * SECOND);
  }

  private static int group(Matcher date, int group) {
    return date.start(group) < 0 ? 0 : Integer.parseInt(date.group(group));
  }

  private static boolean isName(String field) {
    return field.charAt(0) > '9';
  }

  private static boolean isYear(String field) {
    return field.length() == 4 && !isName(field) && field.charAt(0) != '0';
  }

  /** Digits, or a month in English; 0 for another word. */
  private static int number(String field) {
    if (!isName(field)) {
      return Integer.parseInt(field);
    }
    for (Month month : Month.values()) {
      if (month.name().regionMatches(true, 0, field, 0, field.length())) {
        return month.getValue();
      }
    }
    return 0;
  }
}

package dev.thresh.io.netcdf;

import dev.thresh.Workers;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.format.Labels;
import dev.thresh.io.format.Values;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Tensor;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.GregorianCalendar;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a coordinate into labels, and labels into a coordinate. */
final class Coordinates {
  private static final String SINCE = " since ";
  private static final Set<String> CIVIL_CALENDARS = Set.of("", "standard", "gregorian");
  private static final String PROLEPTIC = "proleptic_gregorian";
  private static final long DAY = 86_400_000;

  /** In milliseconds since 1970: the first Gregorian day, the year 1, and the year 10000. */
  private static final long REFORM = -12_219_292_800_000L;

  private static final long FIRST = -62_135_596_800_000L;
  private static final long LAST = 253_402_300_800_000L;

  /** A date, perhaps a time, and perhaps a zone, as UDUNITS spells them. */
  private static final Pattern ORIGIN =
      Pattern.compile(
          "(\\d{1,4})-(\\d\\d?)-(\\d\\d?)(?:[T ]+(\\d\\d?)(?::(\\d\\d?)(?::(\\d\\d?(?:\\.\\d*)?))?)?)?"
              + " *(?:Z|UTC|GMT|([+-])(\\d\\d?):?(\\d\\d)?)?");

  private Coordinates() {}

  /** Text, numbers, or times in UTC if the units are such as "hours since 1900-01-01". */
  static List<String> labels(Field coordinate) {
    return switch (coordinate.values()) {
      case Values.Texts(var items) -> items.stream().map(String::strip).toList();
      case Values.Numbers(Tensor stored) -> {
        var options = ReadOptions.defaults().withWorkers(new Workers(1));
        Tensor values = Packing.decode(coordinate, stored, false, options);
        List<String> times = times(coordinate, values.toArray());
        yield Labels.identify(times, values.shape().length(0)) ? times : Labels.of(values);
      }
    };
  }

  private static List<String> times(Field coordinate, double[] values) {
    String units = coordinate.text("units");
    String calendar = coordinate.text("calendar").toLowerCase(Locale.ROOT);
    int since = units.indexOf(SINCE);
    boolean proleptic = calendar.equals(PROLEPTIC);
    if (since < 0 || !(proleptic || CIVIL_CALENDARS.contains(calendar))) {
      return List.of();
    }
    double step = milliseconds(units.substring(0, since).strip().toLowerCase(Locale.ROOT));
    double origin = origin(units.substring(since + SINCE.length()).strip(), proleptic);
    long[] instants = new long[values.length];
    // Each label is as long as the finest of them needs.
    int length = "2000-01-01".length();
    for (int i = 0; i < values.length; i++) {
      double instant = origin + values[i] * step;
      if (!(instant >= (double) (proleptic ? FIRST : REFORM) && instant < (double) LAST)) {
        return List.of();
      }
      instants[i] = Math.round(instant);
      length = Math.max(length, instants[i] % 1000 != 0 ? 23 : instants[i] % DAY != 0 ? 19 : 0);
    }
    List<String> times = new ArrayList<>();
    for (long instant : instants) {
      // With a nanosecond more, every field is spelled out.
      LocalDateTime time =
          LocalDateTime.ofEpochSecond(
              Math.floorDiv(instant, 1000),
              Math.floorMod(instant, 1000) * 1_000_000 + 1,
              ZoneOffset.UTC);
      times.add(time.toString().replace('T', ' ').substring(0, length));
    }
    return times;
  }

  private static double milliseconds(String unit) {
    return switch (unit) {
      case "days", "day", "d" -> (double) DAY;
      case "hours", "hour", "hr", "h" -> 3_600_000;
      case "minutes", "minute", "min" -> 60_000;
      case "seconds", "second", "sec", "s" -> 1000;
      case "milliseconds", "millisecond", "ms" -> 1;
      case "microseconds", "microsecond" -> 1e-3;
      case "nanoseconds", "nanosecond" -> 1e-6;
      default -> Double.NaN;
    };
  }

  /**
   * In milliseconds since 1970; NaN if it is no date. Unlike a table's dates, these follow UDUNITS:
   * year 1 is not 2001, fields may have one digit, and the civil calendar is Julian before 1582.
   */
  private static double origin(String text, boolean proleptic) {
    Matcher date = ORIGIN.matcher(text);
    if (!date.matches()) {
      return Double.NaN;
    }
    GregorianCalendar calendar =
        proleptic
            ? GregorianCalendar.from(Instant.EPOCH.atZone(ZoneOffset.UTC))
            : new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC));
    calendar.clear();
    calendar.set((int) part(date, 1), (int) part(date, 2) - 1, (int) part(date, 3));
    double zone = ("-".equals(date.group(7)) ? -1 : 1) * (part(date, 8) * 60 + part(date, 9));
    double seconds = (part(date, 4) * 60 + part(date, 5) - zone) * 60 + part(date, 6);
    return (double) calendar.getTimeInMillis() + 1000 * seconds;
  }

  private static double part(Matcher date, int group) {
    return date.group(group) == null ? 0 : Double.parseDouble(date.group(group));
  }

  /** Numbers or times if every label is one, and otherwise text. */
  static Field of(Field.Dimension dimension, List<String> labels) {
    double[] numbers =
        labels.stream().mapToDouble(label -> Labels.number(label).orElse(Double.NaN)).toArray();
    // An identifier such as 00501 is no number.
    boolean numeric =
        Arrays.stream(numbers).allMatch(number -> Math.abs(number) < 0x1p53)
            && labels.stream()
                .noneMatch(label ->
                    label.length() > 1 && label.charAt(0) == '0' && label.charAt(1) != '.');
    List<Field.Dimension> own = List.of(dimension);
    if (numeric) {
      return Field.of(dimension.name(), own, Map.of(), Values.of(ElementType.FLOAT64, numbers));
    }
    double[] seconds = labels.stream().mapToDouble(label -> origin(label, true) / 1000).toArray();
    if (Arrays.stream(seconds).allMatch(Double::isFinite)) {
      Map<String, Values> attributes = new LinkedHashMap<>();
      attributes.put("units", Values.of("seconds since 1970-01-01"));
      attributes.put("calendar", Values.of(PROLEPTIC));
      return Field.of(dimension.name(), own, attributes, Values.of(ElementType.FLOAT64, seconds));
    }
    return Field.of(dimension.name(), own, Map.of(), new Values.Texts(labels));
  }
}

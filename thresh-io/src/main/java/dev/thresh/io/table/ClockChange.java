package dev.thresh.io.table;

import dev.thresh.io.TableOptions.DateOrder;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Local times that rightly come twice, because summer time ends then in some time zone. */
final class ClockChange {
  /** A time of day with no offset after it. */
  private static final Pattern LOCAL = Pattern.compile("(?i).*[ T]\\d\\d?:[\\d:.]+( ?[ap]m)?");

  private ClockChange() {}

  /**
   * The modes, with an index of its own for the second row that has such a time and equal labels.
   */
  static List<LabelColumn> split(List<LabelColumn> modes, @Nullable DateOrder order) {
    List<LabelColumn> split = new ArrayList<>(modes);
    for (int mode = 0; mode < modes.size(); mode++) {
      List<String> texts = modes.get(mode).texts();
      long[] times = LOCAL.matcher(texts.getLast()).matches() ? Dates.parse(texts, order) : null;
      if (times != null) {
        split.set(mode, split(modes, modes.get(mode), times));
        break;
      }
    }
    return split;
  }

  private static LabelColumn split(List<LabelColumn> modes, LabelColumn clock, long[] times) {
    int[] codes = clock.codes().clone();
    Map<Integer, Boolean> doubled = new HashMap<>();
    Set<Long> seen = new HashSet<>();
    var second = new BitSet();
    for (int row = 0; row < codes.length; row++) {
      if (!seen.add(LabelColumn.cell(modes, row))) {
        if (!doubled.computeIfAbsent(codes[row], code -> comesTwice(times[code]))) {
          break;
        }
        second.set(row);
      }
    }
    List<String> texts = new ArrayList<>();
    int[] places = new int[clock.count()];
    for (int code = 0; code < places.length; code++) {
      places[code] = texts.size();
      texts.add(clock.texts().get(code));
      if (doubled.getOrDefault(code, false)) {
        texts.add(texts.getLast());
      }
    }
    for (int row = 0; row < codes.length; row++) {
      codes[row] = places[codes[row]] + (second.get(row) ? 1 : 0);
    }
    return new LabelColumn(clock.column(), texts, codes);
  }

  /** Meters often label an interval by its end, so the moment before counts too. */
  private static boolean comesTwice(long microseconds) {
    if (microseconds == Dates.NONE) {
      return false;
    }
    var time =
        LocalDateTime.ofEpochSecond(Math.floorDiv(microseconds, Dates.SECOND), 0, ZoneOffset.UTC);
    return ZoneId.getAvailableZoneIds().stream()
        .map(zone -> ZoneId.of(zone).getRules())
        .anyMatch(rules ->
            rules.getValidOffsets(time).size() > 1
                || rules.getValidOffsets(time.minusSeconds(1)).size() > 1);
  }
}

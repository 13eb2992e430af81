package dev.thresh.io.calendar;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.thresh.BadInputException;
import dev.thresh.io.Axis;
import dev.thresh.io.Metadata;
import dev.thresh.io.time.Clock;
import dev.thresh.io.time.WallTimes;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FoldingTest {
  private static final LocalDateTime WEDNESDAY = LocalDateTime.of(2024, 1, 3, 0, 0);

  private static Metadata times(int mode, int count, IntFunction<Object> time) {
    var labels = IntStream.range(0, count).mapToObj(time).map(Object::toString).toList();
    return Metadata.NONE.withAxis(mode, new Axis("time", labels));
  }

  private static Tensor counting(int... lengths) {
    long size = Shape.of(lengths).size();
    return Tensor.wrap(LongStream.range(0, size).asDoubleStream().toArray(), lengths);
  }

  @Test
  void foldsHoursIntoWeeksAndBack() {
    Tensor flat = counting(2, 24 * 21, 3);
    Metadata like = times(1, 24 * 21, WEDNESDAY::plusHours);
    Folding folding = Folding.find(flat.shape(), like, null).orElseThrow();
    Tensor folded = folding.fold(flat);
    assertEquals(Shape.of(2, 4, 7, 24, 3), folded.shape());
    assertTrue(Double.isNaN(folded.get(0, 0, 1, 23, 0)));
    assertEquals(flat.get(1, 5 * 24 + 7, 2), folded.get(1, 1, 0, 7, 2));
    Metadata labels = folding.fold(like);
    assertEquals(
        List.of("2024-01-08", "Mon", "07:00"),
        List.of(labels.label(1, 1), labels.label(2, 0), labels.label(3, 7)));
    assertArrayEquals(flat.toArray(), folding.unfold(folded).toArray());
  }

  @Test
  void keepsToTheWallClockThroughSummerTime() {
    var start = LocalDate.of(2024, 10, 26).atStartOfDay(ZoneId.of("Europe/Berlin"));
    Metadata like = times(0, 73, hour -> start.plusHours(hour).toOffsetDateTime());
    Tensor folded = Folding.of(Shape.of(73), like, null, List.of(Cycle.DAY)).fold(counting(73));
    assertEquals(Shape.of(3, 24), folded.shape());
    assertEquals(26, folded.get(1, 2));
    assertEquals(28, folded.get(1, 3));
  }

  @Test
  void foldsMonthsAndLeapDaysByYear() {
    Metadata ends = times(0, 40, month -> LocalDate.of(2020, 4, 1).plusMonths(month).minusDays(1));
    assertEquals(Shape.of(4, 12), Folding.find(Shape.of(40), ends, null).orElseThrow().shape());
    Metadata days = times(0, 731, LocalDate.of(2023, 1, 1)::plusDays);
    Tensor years = Folding.of(Shape.of(731), days, null, List.of(Cycle.YEAR)).fold(counting(731));
    assertTrue(Double.isNaN(years.get(0, 59)));
    assertEquals(59, years.get(0, 60));
    assertThrows(
        BadInputException.class, () -> Folding.of(Shape.of(40), ends, null, List.of(Cycle.DAY)));
  }

  @Test
  void findsTheStepOfUnevenAndOfSparseTimes() {
    var random = new Random(1);
    long step = 10 * Clock.MINUTE;
    long[] uneven =
        LongStream.range(0, 500).map(i -> i * step + random.nextInt(40) * Clock.SECOND).toArray();
    assertEquals(new Clock(step, 0), Clock.of(uneven));
    long[] sparse =
        LongStream.range(0, 5000).filter(_ -> random.nextInt(10) == 0).map(i -> i * step).toArray();
    assertEquals(new Clock(step, 0), Clock.of(sparse));
  }

  @Test
  void readsNumbersAsTimesOnlyUnderSuchAName() {
    long[] expected = {WallTimes.of(WEDNESDAY)};
    for (String label : List.of("1704240000", "1704240000000", "20240103")) {
      assertArrayEquals(expected, WallTimes.parse("timestamp", List.of(label), null));
      assertEquals(null, WallTimes.parse("account", List.of(label), null));
    }
  }
}

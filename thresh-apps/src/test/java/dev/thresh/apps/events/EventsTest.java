package dev.thresh.apps.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.thresh.BadInputException;
import dev.thresh.io.calendar.TimeTable;
import dev.thresh.io.time.WallTimes;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventsTest {
  private static final LocalDateTime MONDAY = LocalDateTime.of(2024, 1, 8, 0, 0);
  private static final Events EVENTS = Events.defaults();

  private final Random random = new Random(7);

  private interface Value {
    double at(int tick, int series);
  }

  private static double[][] values(int ticks, int series, Value value) {
    double[][] values = new double[ticks][series];
    for (int t = 0; t < ticks; t++) {
      int tick = t;
      Arrays.setAll(values[t], s -> value.at(tick, s));
    }
    return values;
  }

  private static TimeTable table(IntFunction<LocalDateTime> time, double[]... rows) {
    int width = rows[0].length;
    return TimeTable.of(
        IntStream.range(0, rows.length).mapToLong(t -> WallTimes.of(time.apply(t))).toArray(),
        Tensor.wrap(
            Arrays.stream(rows).flatMapToDouble(Arrays::stream).toArray(), rows.length, width),
        IntStream.range(0, width).mapToObj(s -> "s" + s).toList());
  }

  private static Findings hourly(double[][] rows) {
    return EVENTS.find(table(MONDAY::plusHours, rows));
  }

  private static double riders(int hour, int series) {
    double rush =
        Math.exp(-Math.pow(hour % 24 - 8, 2) / 4) + Math.exp(-Math.pow(hour % 24 - 18, 2) / 9);
    return (100 + 40 * series) * (hour / 24 % 7 < 5 ? 1 : 0.5) * (0.1 + rush);
  }

  /** By counting the arrivals of a process of rate 1. */
  private double poisson(double mean) {
    int count = 0;
    for (double time = random.nextExponential(); time < mean; time += random.nextExponential()) {
      count++;
    }
    return count;
  }

  private double[] weather(int ticks) {
    double[] weather = new double[ticks];
    for (int t = 1; t < ticks; t++) {
      weather[t] = 0.98 * weather[t - 1] + 0.8 * random.nextGaussian();
    }
    return weather;
  }

  private static String brief(Event event) {
    return Duration.between(MONDAY, event.start()).toHours()
        + "-"
        + Duration.between(MONDAY, event.end()).toHours()
        + " "
        + event.where();
  }

  /** Those that chance would not give. */
  private static List<String> clear(Findings findings) {
    return findings.events().stream()
        .filter(e -> e.score() > findings.threshold() + 1.5)
        .map(EventsTest::brief)
        .toList();
  }

  private static double at(TensorSource cells, int row, int column) {
    return Tensor.copyOf(cells, ElementType.FLOAT64).get(row, column);
  }

  @Test
  void findsEventsOfEachExtentAndExpectsWhatWouldHaveBeen() {
    double[][] rows = values(24 * 56, 6, (t, s) -> poisson(riders(t, s)));
    rows[900][2] = 1e6;
    IntStream.range(713, 716).forEach(t -> rows[t][5] *= 3);
    IntStream.range(480, 504).forEach(t -> Arrays.fill(rows[t], 0));
    IntStream.range(1000, 1168).forEach(t -> rows[t][1] = 0);
    Findings findings = hourly(rows);
    assertThat(clear(findings))
        .containsExactlyInAnyOrder("900-900 s2", "713-715 s5", "480-503 all", "1000-1167 s1");
    for (int[] cell : new int[][] {{900, 2}, {714, 5}, {488, 3}, {1088, 1}}) {
      assertThat(at(findings.expected(), cell[0], cell[1]))
          .isCloseTo(riders(cell[0], cell[1]), withinPercentage(15));
    }
    assertThat(at(findings.deviation(), 488, 3)).isLessThan(-4);
    Event spike = findings.events().getFirst();
    assertThat(findings.describe(spike))
        .startsWith("Wed 14 Feb 2024 12:00, s2: was 1,000,000 where");
    Trace trace = findings.trace(spike);
    assertThat(Arrays.stream(trace.observed()).max().orElseThrow()).isEqualTo(1e6);
    assertThat(trace.high()[0]).isGreaterThan(trace.expected()[0]);
    assertThat(findings.summary()).contains("steps of 1 hour", "cycles: day, week");
  }

  @Test
  void quietTablesOfManyKindsHaveAboutOneEventEach() {
    int ticks = 24 * 42;
    double[] weather = weather(ticks);
    List<Value> kinds =
        List.of(
            (t, s) -> poisson(riders(t, s)),
            (t, s) -> poisson(riders(t, s) / 300),
            (t, s) -> poisson(riders(t, s) * Math.exp(t / 700.0)),
            (t, s) -> riders(t, s) * Math.exp(0.5 * random.nextGaussian()),
            (t, s) -> 100 + 5 * random.nextExponential(),
            (t, s) -> t % 24 < 8 ? 0 : poisson(riders(t, s)),
            (t, _) -> weather[t] + 4 * Math.sin(t * Math.PI / 12) + 0.3 * random.nextGaussian(),
            (_, s) -> s);
    int events =
        kinds.stream().mapToInt(kind -> hourly(values(ticks, 4, kind)).events().size()).sum();
    assertThat(events).isLessThanOrEqualTo(kinds.size());
  }

  @Test
  void findsFaultsThatAreSmallBesideTheWeather() {
    double[] weather = weather(24 * 42);
    double[][] rows = values(weather.length, 5, (t, _) -> weather[t] + 0.3 * random.nextGaussian());
    IntStream.range(300, 348).forEach(t -> rows[t][3] += 3);
    assertThat(clear(hourly(rows))).containsExactly("300-347 s3");
    double[][] alone = values(weather.length, 1, (t, _) -> weather[t] + (t == 500 ? 6 : 0));
    assertThat(clear(hourly(alone))).containsExactly("500-500 s0");
  }

  @Test
  void listsALastingStepOnceAtItsStart() {
    Findings findings =
        hourly(values(24 * 70, 1, (t, _) -> poisson(riders(t, 3) * (t < 800 ? 1 : 2))));
    assertThat(clear(findings)).singleElement().asString().startsWith("800-");
    assertThat(findings.describe(findings.events().getFirst())).endsWith("the new level lasted");
    assertThat(at(findings.expected(), 1016, 0))
        .isCloseTo(2 * riders(1016, 3), withinPercentage(15));
  }

  @Test
  void takesGrowthAndSeasonsInMonths() {
    Value sales =
        (t, _) ->
            Math.exp(t / 70.0 + 0.03 * random.nextGaussian())
                * (t % 12 == 11 ? 150 : 100)
                * (t == 50 ? 0.6 : 1);
    Findings findings = EVENTS.find(table(MONDAY::plusMonths, values(96, 1, sales)));
    assertThat(clear(findings)).hasSize(1);
    assertThat(findings.events().getFirst().start()).isEqualTo(MONDAY.plusMonths(50));
  }

  @Test
  void expectsTheSeasonOnALeapDay() {
    Value sales = (t, _) -> poisson(1000 + 500 * Math.sin(t * 2 * Math.PI / 365.25));
    Findings findings = EVENTS.find(table(MONDAY::plusDays, values(3 * 365, 2, sales)));
    assertThat(findings.summary()).endsWith("cycles: year");
    assertThat(clear(findings)).isEmpty();
  }

  @Test
  void followsSummerTimeThatTimestampsInUtcHide() {
    LocalDateTime start = LocalDateTime.of(2024, 3, 4, 0, 0);
    Value local =
        (t, s) ->
            poisson(
                riders(
                    start
                        .plusHours(t)
                        .atZone(ZoneOffset.UTC)
                        .withZoneSameInstant(ZoneId.of("Europe/Rome"))
                        .getHour(),
                    s));
    Findings findings = EVENTS.find(table(start::plusHours, values(24 * 49, 3, local)));
    assertThat(findings.summary()).contains("summer time");
    assertThat(clear(findings)).isEmpty();
  }

  @Test
  void aSavedModelJudgesEvenOneRow(@TempDir Path folder) throws IOException {
    int past = 24 * 35;
    EventModel model = hourly(values(past, 6, (t, s) -> poisson(riders(t, s)))).model();
    model.write(folder.resolve("model.npz"));
    EventModel saved = EventModel.read(folder);
    int now = past + 32;
    double[][] row = values(1, 6, (_, s) -> Math.rint(riders(now, s) * (s == 4 ? 2 : 1)));
    TimeTable table = table(_ -> MONDAY.plusHours(now), row);
    Findings findings = EVENTS.judge(table, saved);
    assertThat(clear(findings)).containsExactly(now + "-" + now + " s4");
    assertThat(findings.events().getFirst().expected())
        .isCloseTo(riders(now, 4), withinPercentage(10));
    assertThat(findings.events()).isEqualTo(EVENTS.judge(table, model).events());
  }

  @Test
  void aSavedModelCarriesCompoundGrowthForward(@TempDir Path folder) throws IOException {
    double[][] rows = values(24 * 70, 1, (t, s) -> poisson(riders(t, s) * Math.exp(t / 600.0) / 4));
    IntStream.range(24 * 64, 24 * 65).forEach(t -> rows[t][0] = Math.rint(0.6 * rows[t][0]));
    hourly(Arrays.copyOf(rows, 24 * 56)).model().write(folder.resolve("model.npz"));

    TimeTable later =
        table(t -> MONDAY.plusHours(24 * 56 + t), Arrays.copyOfRange(rows, 24 * 56, rows.length));
    Findings news = EVENTS.judge(later, EventModel.read(folder));

    assertThat(clear(news)).singleElement().asString().matches("15[34].-15[56]. s0");
    assertThat(at(news.expected(), 24 * 11 + 8, 0))
        .isCloseTo(riders(8, 0) * Math.exp((24 * 67 + 8) / 600.0) / 4, withinPercentage(15));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSeasonMayAddToTheWeekOrMultiplyIt(boolean multiplies) {
    Value mean =
        (day, s) -> {
          double season = 0.4 * Math.sin(2 * Math.PI * day / 365.25);
          double week = day % 7 < 5 ? 1000 : 300;
          return multiplies ? week * (1 + season) : week + 400 * (1 + 2 * season);
        };
    double[][] rows = values(4 * 365, 1, (day, s) -> mean.at(day, s) + 5 * random.nextGaussian());

    Tensor expected =
        Tensor.copyOf(EVENTS.find(table(MONDAY::plusDays, rows)).expected(), ElementType.FLOAT64);

    assertThat(
            IntStream.range(0, rows.length)
                .mapToDouble(day -> Math.abs(expected.get(day, 0) - mean.at(day, 0)))
                .average()
                .orElseThrow())
        .isLessThan(10);
  }

  @Test
  void theNumberOfThreadsChangesNothing() {
    TimeTable table =
        table(
            MONDAY::plusDays,
            values(90, 7, (t, s) -> poisson(riders(24 * t + 8, s) * (t == 40 ? 2 : 1))));
    assertThat(EVENTS.withThreads(1).find(table).events())
        .isNotEmpty()
        .isEqualTo(EVENTS.withThreads(3).find(table).events());
  }

  @Test
  void refusesAShortHistoryWithHowMuchIsNeeded() {
    assertThatThrownBy(() -> hourly(values(48, 2, EventsTest::riders)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("2 days", "at least 3 days");
    assertThatThrownBy(
            () -> EVENTS.find(table(MONDAY::plusMonths, values(30, 1, EventsTest::riders))))
        .hasMessageContaining("at least 3 years");
  }
}

package dev.thresh.apps.events;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.calendar.Cycle;
import dev.thresh.io.calendar.TimeTable;
import dev.thresh.io.time.Clock;
import dev.thresh.memory.Memory;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds what happened in a table with timestamps. It learns each series' trend, cycles and noise,
 * scans the departures from them at every length, and joins neighbouring anomalies into events. A
 * quiet table of any size has less than one event on average. Immutable and thread-safe.
 */
public final class Events {
  /**
   * The first fit is by medians, and the rest by means, without the events that the last showed.
   */
  private static final int FITS = 3;

  /** A series with fewer values is not judged. */
  private static final int LEAST_VALUES = 12;

  private static final int LARGE = 4_000_000;

  private final Workers workers;
  private final DoubleConsumer listener;

  private Events(Workers workers, DoubleConsumer listener) {
    this.workers = workers;
    this.listener = listener;
  }

  /** On all processors. */
  public static Events defaults() {
    return new Events(Workers.all(), _ -> {});
  }

  /** Sets the number of threads, which never changes the result. */
  public Events withThreads(int threads) {
    return new Events(new Workers(threads), listener);
  }

  /** Sets who is told the share of the work that is done, on the calling thread. */
  public Events withListener(DoubleConsumer progress) {
    return new Events(workers, progress);
  }

  /**
   * Learns what is usual in a table, and finds what was not.
   *
   * @throws BadInputException if its history is too short, or it does not fit in memory
   */
  public Findings find(TimeTable table) {
    Panel panel = panel(table);
    boolean omitsZeros = panel.omitsZeros();
    if (omitsZeros) {
      panel.fillZeros(false);
      panel.warnings.add("its counts are often 1 and never 0, so an absent row is taken for a 0");
    }
    List<TimeSeries> allSeries =
        judged(
            panel,
            timeSeries -> values(timeSeries) >= LEAST_VALUES,
            "have under " + LEAST_VALUES + " values");
    var seasons = new Seasons(panel.ticks);
    if (Cycle.WEEK.suits(panel.ticks.clock())
        && Seasons.cycles(panel.ticks).equals(List.of(Cycle.DAY))) {
      panel.warnings.add(
          "it takes 3 weeks to show how weekdays differ, so a usual day may be listed");
    }
    var detector =
        new Detector(
            allSeries,
            Limits.of(seasons, allSeries.stream().mapToLong(Events::values).sum()),
            workers);
    List<BaselineFit> fits =
        workers.map(allSeries.size(), s -> new BaselineFit(allSeries.get(s), seasons));
    learn(detector, seasons, fits);
    detector.learnContexts(false);
    List<Cycle> shown =
        Stream.of(Cycle.values())
            .filter(
                c -> fits.stream().filter(fit -> fit.shown.contains(c)).count() * 4 >= fits.size())
            .toList();
    List<String> names = allSeries.stream().map(timeSeries -> timeSeries.name).toList();
    var history =
        new EventModel.History(
            panel.ticks, shown, detector.limits, omitsZeros, table.index(), table.columns());
    return conclude(
        panel, detector, new EventModel(history, names, List.of(detector.seriesModels)), true);
  }

  /**
   * Judges new rows, even one, by what was learnt from earlier ones. The threshold stays that of
   * the history, so false events are as rare however the rows are divided among calls.
   *
   * @throws BadInputException if none of the series is the model's, or the steps are shorter
   */
  public Findings judge(TimeTable table, EventModel model) {
    EventModel.History history = model.history();
    Ticks past = history.ticks();
    var panel = new Panel(table, Ticks.spanning(table.times(), past.clock(), past.summer()));
    model.review(panel);
    if (history.omitsZeros()) {
      panel.fillZeros(true);
    }
    Set<String> known = Set.copyOf(model.series());
    Map<String, TimeSeries> given = new HashMap<>();
    judged(panel, timeSeries -> known.contains(timeSeries.name), "are not in the model")
        .forEach(timeSeries -> given.put(timeSeries.name, timeSeries));
    List<TimeSeries> allSeries =
        model.series().stream()
            .map(name -> given.containsKey(name) ? given.get(name) : panel.empty(name))
            .toList();
    var detector = new Detector(allSeries, history.limits(), workers);
    model.forecast(detector, panel);
    detector.search(false);
    return conclude(panel, detector, model, false);
  }

  private Panel panel(TimeTable table) {
    Clock clock = table.clock();
    if (clock == null) {
      throw new BadInputException(
          "no series has two different times; give a history, or judge these rows with the --model of one");
    }
    Ticks ticks = Ticks.spanning(table.times(), clock, null);
    Seasons.requireHistory(ticks);
    var panel = new Panel(table, ticks);
    ZoneId summer = SummerTime.of(ticks, panel.allSeries);
    if (summer == null) {
      return panel;
    }
    panel.allSeries.clear();
    return new Panel(table, Ticks.spanning(table.times(), clock, summer));
  }

  private void learn(Detector detector, Seasons seasons, List<BaselineFit> fits) {
    BaselineFit common = null;
    for (int fit = 0; fit < FITS; fit++) {
      boolean first = fit == 0;
      SharedCycles shared = fit == FITS - 1 ? SharedCycles.of(seasons, fits, workers) : null;
      workers.forEach(
          fits.size(),
          s -> {
            Baseline baseline =
                first
                    ? fits.get(s).byMedians()
                    : fits.get(s).byMeans(shared == null ? null : shared.of(s));
            detector.seriesModels[s] =
                SeriesModel.of(baseline, detector.timeSeries(s), detector.limits, first);
          });
      detector.poolTails();
      if (detector.hasCrowd()) {
        detector.gather();
        common = common == null ? new BaselineFit(detector.common, seasons) : common;
        Baseline baseline = first ? common.byMedians() : common.byMeans(null);
        detector.seriesModels[fits.size()] =
            SeriesModel.of(baseline, detector.common, detector.limits, first);
      }
      if (fit < FITS - 1) {
        detector.search(false);
      }
      // The last fit must not learn what only peers and neighbours show, either.
      if (fit == FITS - 2) {
        detector.learnContexts(true);
        detector.search(true);
      }
      collect(detector);
      listener.accept((fit + 1.0) / (FITS + 1));
    }
  }

  private Findings conclude(Panel panel, Detector detector, EventModel model, boolean learnt) {
    List<Episode> episodes = new Joining(detector).of(detector.search(true));
    detector.condition();
    collect(detector);
    return new Findings(panel, new Deviations(detector, learnt, workers), episodes, model);
  }

  /** A long series' work arrays outlive the young generation, and would double the footprint. */
  private static void collect(Detector detector) {
    if ((long) detector.allSeries.size() * detector.common.length() > LARGE) {
      Memory.collect();
    }
  }

  /** The series that pass a test, with a warning of the rest. */
  private static List<TimeSeries> judged(
      Panel panel, Predicate<TimeSeries> test, String otherwise) {
    Map<Boolean, List<TimeSeries>> split =
        panel.allSeries.stream().collect(Collectors.partitioningBy(test));
    List<TimeSeries> rest = split.getOrDefault(false, List.of());
    if (!rest.isEmpty()) {
      String finding =
          "%d of its %d series, such as '%s', %s"
              .formatted(rest.size(), panel.allSeries.size(), rest.getFirst().name, otherwise);
      if (rest.size() == panel.allSeries.size()) {
        throw new BadInputException(
            finding + "; check its columns, or name them with --index and --variable");
      }
      panel.warnings.add(finding + ", and are not judged");
    }
    return split.getOrDefault(true, List.of());
  }

  private static long values(TimeSeries timeSeries) {
    return Arrays.stream(timeSeries.values).filter(value -> !Double.isNaN(value)).count();
  }
}

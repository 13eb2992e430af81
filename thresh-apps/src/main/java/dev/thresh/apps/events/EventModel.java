package dev.thresh.apps.events;

import dev.thresh.BadInputException;
import dev.thresh.io.ModelFile;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TableOptions;
import dev.thresh.io.calendar.Cycle;
import dev.thresh.io.time.Clock;
import dev.thresh.io.time.WallTimes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** What is usual in a table's series, by which {@link Events#judge} judges new rows. Immutable. */
public final class EventModel {
  private final History history;
  private final List<String> series;
  private final List<SeriesModel> seriesModels;

  /**
   * What the model keeps of the table as a whole.
   *
   * @param cycles those that it showed
   * @param omitsZeros whether an absent row is a count of 0
   * @param index the file's columns of times and labels
   * @param columns those of values
   */
  record History(
      Ticks ticks,
      List<Cycle> cycles,
      Limits limits,
      boolean omitsZeros,
      List<String> index,
      List<String> columns) {}

  EventModel(History history, List<String> series, List<SeriesModel> seriesModels) {
    this.history = history;
    this.series = series;
    this.seriesModels = seriesModels;
  }

  /**
   * Loads a file, or the {@code model.npz} in a folder of results.
   *
   * @throws BadInputException if it is no model of events, is damaged, or is of a newer format
   */
  public static EventModel read(Path fileOrFolder) throws IOException {
    return EventArchive.read(ModelFile.locate(fileOrFolder));
  }

  /** Saves this, whole or not at all, replacing any file of that name. */
  public void write(Path file) throws IOException {
    EventArchive.write(this, file);
  }

  /** The names of the series that it knows. */
  public List<String> series() {
    return series;
  }

  /** Options that read a few new rows as the history was read, unless they already say how. */
  public ReadOptions reading(ReadOptions options) {
    TableOptions table = options.table();
    if (table.index() != null || history.index.isEmpty()) {
      return options;
    }
    return options.withTable(table.withIndex(history.index.toArray(String[]::new)));
  }

  History history() {
    return history;
  }

  List<SeriesModel> seriesModels() {
    return seriesModels;
  }

  /** Refuses rows that come at shorter steps, and warns of those that the model may not suit. */
  void review(Panel panel) {
    Ticks past = history.ticks;
    Clock own = panel.table.clock();
    long step = past.clock().step();
    if (own != null && own.step() != step && panel.ticks.count() > 2) {
      String steps =
          "its steps are %s, and the model's %s"
              .formatted(Clock.describe(own.step()), Clock.describe(step));
      if (own.step() < step) {
        throw new BadInputException(steps + "; give rows like those that it was made from");
      }
      panel.warnings.add(steps + "; each row is judged as one of the model's steps");
    }
    long beyond = panel.ticks.first() + panel.ticks.count() - past.first() - past.count();
    if (beyond > past.count() / 2) {
      panel.warnings.add(
          "the model's history ended on "
              + WallTimes.toDate(past.time(past.count() - 1)).toLocalDate()
              + "; make a new model from more recent rows");
    }
  }

  /** Sets what a detector expects of new rows, whose series are the model's. */
  void forecast(Detector detector, Panel panel) {
    Ticks ticks = panel.ticks;
    int[][] phases =
        Seasons.stageCycles(history.ticks).stream()
            .map(cycle ->
                IntStream.range(0, ticks.count()).map(t -> ticks.phase(cycle, t)).toArray())
            .toArray(int[][]::new);
    long unknown = 0;
    for (int s = 0; s < seriesModels.size(); s++) {
      TimeSeries timeSeries = detector.timeSeries(s);
      if (s == series.size()) {
        detector.gather();
      }
      detector.seriesModels[s] = seriesModels.get(s);
      seriesModels
          .get(s)
          .baseline()
          .forecast(
              timeSeries, ticks.first() - history.ticks.first(), history.limits.block(), phases);
      for (int t = 0; t < ticks.count() && s < series.size(); t++) {
        unknown += Float.isNaN(timeSeries.noise[t]) && !Double.isNaN(timeSeries.values[t]) ? 1 : 0;
      }
    }
    if (unknown > 0) {
      panel.warnings.add(
          unknown + " values are at times of day that the history lacks, and are not judged");
    }
  }
}

package dev.thresh.apps.events;

import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The events of a table, and what was expected of each of its values. Immutable. */
public final class Findings {
  private final Panel panel;
  private final Deviations deviations;
  private final EventModel model;
  private final Map<Event, Episode> episodes = new LinkedHashMap<>();

  /** For each of the table's series, its index among those that were judged, or -1. */
  private final int[] judged;

  Findings(Panel panel, Deviations deviations, List<Episode> found, EventModel model) {
    this.panel = panel;
    this.deviations = deviations;
    this.model = model;
    Map<TimeSeries, Integer> places = new HashMap<>();
    deviations.allSeries.forEach(timeSeries -> places.put(timeSeries, places.size()));
    judged =
        panel.allSeries.stream()
            .mapToInt(timeSeries -> places.getOrDefault(timeSeries, -1))
            .toArray();
    for (Episode episode : found) {
      var totals = Totals.of(episode.parts(), deviations.allSeries);
      episodes.put(
          new Event(
              panel.date(episode.from(), false),
              panel.date(episode.to() - 1, true),
              episode.parts().stream()
                  .map(part -> deviations.allSeries.get(part.series()).name)
                  .toList(),
              episode.everywhere(),
              totals.observed(),
              totals.expected(),
              episode.score()),
          episode);
    }
  }

  /** Strongest first. */
  public List<Event> events() {
    return List.copyOf(episodes.keySet());
  }

  /** The score of the weakest event that would be listed. */
  public double threshold() {
    return model.history().limits().reporting();
  }

  /** The expected value of each cell, by the table's rows and columns; NaN if it was not judged. */
  public TensorSource expected() {
    return new Cells((series, tick, _) -> deviations.allSeries.get(series).expected[tick]);
  }

  /** Each cell's signed distance from that, as a normal deviate. */
  public TensorSource deviation() {
    return new Cells(deviations::of);
  }

  /** What judges later rows. */
  public EventModel model() {
    return model;
  }

  /** What the table's owner should know of how it was understood. */
  public List<String> warnings() {
    return List.copyOf(panel.warnings);
  }

  /** One line on the series, their times and their cycles. */
  public String summary() {
    return Wording.summary(panel, model);
  }

  /** One of the events as a sentence. */
  public String describe(Event event) {
    return Wording.sentence(event, episode(event), panel, deviations);
  }

  /** The first and last timestamps of one of the events, in ISO 8601 and as the table has them. */
  public List<String> stamps(Event event) {
    return List.of(
        panel.stamp(episode(event).from(), false), panel.stamp(episode(event).to() - 1, true));
  }

  /** One of the events and the time about it, in its first series or in the sum of all. */
  public Trace trace(Event event) {
    Episode episode = episode(event);
    int margin =
        Math.max(
            episode.to() - episode.from(), Math.clamp(model.history().limits().block(), 14, 300));
    return Tracing.of(
        Wording.shown(episode, panel, deviations).stream().map(Anomaly::series).toList(),
        Math.max(0, episode.from() - margin),
        Math.min(panel.ticks.count(), episode.to() + margin),
        panel.ticks,
        deviations);
  }

  /** All the time, in the sum of all the series. */
  public Trace overview() {
    List<Integer> all = Arrays.stream(judged).filter(series -> series >= 0).boxed().toList();
    return Tracing.of(all, 0, panel.ticks.count(), panel.ticks, deviations);
  }

  private Episode episode(Event event) {
    Episode episode = episodes.get(event);
    if (episode == null) {
      throw new IllegalArgumentException("the event is not one of these findings");
    }
    return episode;
  }

  private interface Cell {
    double at(int series, int tick, double value);
  }

  private final class Cells implements TensorSource {
    private final Cell cell;
    private final int columns = panel.table.columns().size();

    Cells(Cell cell) {
      this.cell = cell;
    }

    @Override
    public Shape shape() {
      return Shape.of(panel.table.rows(), columns);
    }

    @Override
    public ElementType type() {
      return ElementType.FLOAT64;
    }

    @Override
    public void read(long offset, Buffer into, int at, int count) {
      double[] run = new double[count];
      for (int i = 0; i < count; i++) {
        int row = (int) ((offset + i) / columns);
        int column = (int) ((offset + i) % columns);
        int series = judged[panel.table.series(row, column)];
        run[i] =
            series < 0
                ? Double.NaN
                : cell.at(series, panel.tickOf(row), panel.table.value(row, column));
      }
      Buffer.wrap(run).copyTo(0, into, at, count);
    }
  }
}

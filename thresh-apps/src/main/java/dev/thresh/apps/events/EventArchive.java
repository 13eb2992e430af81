package dev.thresh.apps.events;

import dev.thresh.BadInputException;
import dev.thresh.io.calendar.Cycle;
import dev.thresh.io.format.Draft;
import dev.thresh.io.format.Reading;
import dev.thresh.io.numpy.NpzReader;
import dev.thresh.io.numpy.NpzWriter;
import dev.thresh.io.time.Clock;
import dev.thresh.linalg.kernel.NoiseKernels.Curve;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An {@link EventModel} as the arrays of a {@code .npz}. Most have a row for each series. */
final class EventArchive {
  private static final String VERSION = "events_format_version";
  private static final int FORMAT_VERSION = 1;

  /** The unit separator, which stands between names. */
  private static final String BETWEEN = "\u001f";

  private static final List<String> ARRAYS =
      List.of(
          "level",
          "level_error",
          "growth",
          "noise_curve",
          "noise_factor",
          "skew",
          "persistence",
          "peers",
          "chance");

  private EventArchive() {}

  static void write(EventModel model, Path file) throws IOException {
    EventModel.History history = model.history();
    Ticks ticks = history.ticks();
    Limits limits = history.limits();
    try (var draft = new Draft(file)) {
      try (var npz = new NpzWriter(draft.path())) {
        npz.put(VERSION, FORMAT_VERSION);
        npz.put("series", String.join(BETWEEN, model.series()));
        npz.put("index", String.join(BETWEEN, history.index()));
        npz.put("columns", String.join(BETWEEN, history.columns()));
        npz.put(
            "cycles", String.join(BETWEEN, history.cycles().stream().map(Cycle::name).toList()));
        npz.put("summer_time", ticks.summer() == null ? "" : ticks.summer().getId());
        npz.put("step", ticks.clock().step());
        npz.put("offset", ticks.clock().offset());
        npz.put("first_tick", ticks.first());
        npz.put("ticks", ticks.count());
        npz.put("block", limits.block());
        npz.put("longest_window", limits.longest());
        npz.put("threshold", limits.reporting());
        npz.put("omits_zeros", history.omitsZeros() ? 1 : 0);
        List<List<double[]>> rows = model.seriesModels().stream().map(EventArchive::rows).toList();
        List<String> names = names(ticks);
        for (int i = 0; i < names.size(); i++) {
          int at = i;
          double[] all = rows.stream().flatMapToDouble(own -> Arrays.stream(own.get(at))).toArray();
          npz.put(names.get(i), Tensor.wrap(all, rows.size(), all.length / rows.size()));
        }
      }
      draft.publish();
    }
  }

  static EventModel read(Path file) throws IOException {
    return Reading.of(
        file,
        () -> {
          try (var npz = new NpzReader(file)) {
            if (!npz.names().contains(VERSION)) {
              throw new BadInputException(
                  "not a model of events; give the model.npz of 'thresh events'");
            }
            if (whole(npz, VERSION) > FORMAT_VERSION) {
              throw new BadInputException("the model is of a newer format; upgrade Thresh");
            }
            return Reading.byLibrary(() -> read(npz));
          }
        });
  }

  private static EventModel read(NpzReader npz) throws IOException {
    String summer = npz.text("summer_time");
    var clock = new Clock(whole(npz, "step"), whole(npz, "offset"));
    var ticks =
        new Ticks(
            clock,
            summer.isEmpty() ? null : ZoneId.of(summer),
            whole(npz, "first_tick"),
            (int) whole(npz, "ticks"));
    var limits =
        new Limits(
            (int) whole(npz, "block"),
            (int) whole(npz, "longest_window"),
            npz.tensor("threshold").get(0));
    List<Cycle> cycles = texts(npz, "cycles").stream().map(Cycle::valueOf).toList();
    var history =
        new EventModel.History(
            ticks,
            cycles,
            limits,
            whole(npz, "omits_zeros") == 1,
            texts(npz, "index"),
            texts(npz, "columns"));
    List<String> series = List.of(npz.text("series").split(BETWEEN, -1));
    List<Tensor> arrays = new ArrayList<>();
    for (String name : names(ticks)) {
      arrays.add(npz.tensor(name));
    }
    List<SeriesModel> seriesModels =
        IntStream.range(0, series.size() + (series.size() < Detector.CROWD ? 0 : 1))
            .mapToObj(s ->
                seriesModel(
                    arrays.stream().map(array -> array.slices(s, s + 1).toArray()).toList()))
            .toList();
    return new EventModel(history, series, seriesModels);
  }

  private static List<String> names(Ticks ticks) {
    return Stream.concat(ARRAYS.stream(), Seasons.stageCycles(ticks).stream().map(Cycle::toString))
        .toList();
  }

  /** In the order of {@link #names}. */
  private static List<double[]> rows(SeriesModel seriesModel) {
    Baseline baseline = seriesModel.baseline();
    Trend trend = baseline.trend();
    Curve curve = baseline.curve();
    Skew skew = seriesModel.skew();
    SeriesModel.Context context = Objects.requireNonNull(seriesModel.context());
    Peers peers = context.peers();
    double[] members = new double[2 + Peers.MOST];
    Arrays.setAll(
        members,
        i -> i >= 2 && i < 2 + peers.members().length ? peers.members()[i - 2] : Double.NaN);
    members[0] = peers.slope();
    members[1] = peers.rest();
    List<double[]> rows = new ArrayList<>();
    rows.add(trend.knots());
    rows.add(trend.errors());
    rows.add(
        new double[] {
          trend.slope(),
          trend.reach(),
          baseline.centre(),
          baseline.gain(),
          baseline.wander(),
          trend.growth(),
          baseline.coupling()
        });
    rows.add(new double[] {curve.constant(), curve.linear(), curve.quadratic()});
    rows.add(baseline.factors());
    rows.add(
        new double[] {
          skew.grid(),
          skew.amounts() ? 1 : 0,
          skew.poisson() ? 1 : 0,
          skew.power(),
          skew.error(),
          skew.signal()
        });
    rows.add(
        Stream.of(seriesModel.autocorrelation(), context.autocorrelation())
            .flatMapToDouble(p -> DoubleStream.of(p.state(), p.white(), p.memory()))
            .toArray());
    rows.add(members);
    rows.add(
        Stream.of(seriesModel.plain(), context.own(), context.contrast())
            .flatMapToDouble(g ->
                DoubleStream.concat(
                    DoubleStream.of(
                        g.count(),
                        g.redundancy(),
                        g.tails().above(),
                        g.tails().below(),
                        g.tails().count()),
                    Arrays.stream(g.variances())))
            .toArray());

    rows.addAll(List.of(baseline.cycles()));
    return rows;
  }

  private static SeriesModel seriesModel(List<double[]> rows) {
    double[] growth = rows.get(2);
    double[] curve = rows.get(3);
    double[] shape = rows.get(5);
    double[] slow = rows.get(6);
    double[] peers = rows.get(7);
    var skew = new Skew(shape[0], shape[1] == 1, shape[2] == 1, shape[3], shape[4], shape[5]);
    var baseline =
        new Baseline(
            new Trend(rows.get(0), rows.get(1), growth[0], growth[5], growth[1]),
            growth[2],
            growth[3],
            growth[6],
            rows.subList(ARRAYS.size(), rows.size()).toArray(double[][]::new),
            growth[4],
            new Curve(0, curve[0], curve[1], curve[2]),
            rows.get(4),
            skew);
    int[] members =
        Arrays.stream(peers).skip(2).filter(Double::isFinite).mapToInt(m -> (int) m).toArray();
    var context =
        new SeriesModel.Context(
            new Peers(members, peers[0], peers[1]),
            nullDistribution(rows.get(8), 1),
            new Autocorrelation(slow[3], slow[4], slow[5]),
            nullDistribution(rows.get(8), 2));
    return new SeriesModel(
        baseline,
        skew,
        new Autocorrelation(slow[0], slow[1], slow[2]),
        nullDistribution(rows.get(8), 0),
        context);
  }

  private static NullDistribution nullDistribution(double[] three, int which) {
    double[] own =
        Arrays.copyOfRange(three, which * three.length / 3, (which + 1) * three.length / 3);
    return new NullDistribution(
        Arrays.copyOfRange(own, 5, own.length), own[0], own[1], new Tails(own[2], own[3], own[4]));
  }

  private static long whole(NpzReader npz, String name) throws IOException {
    return (long) npz.tensor(name).get(0);
  }

  private static List<String> texts(NpzReader npz, String name) throws IOException {
    String text = npz.text(name);
    return text.isEmpty() ? List.of() : List.of(text.split(BETWEEN, -1));
  }
}

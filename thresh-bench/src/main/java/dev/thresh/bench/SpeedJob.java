package dev.thresh.bench;

import dev.thresh.apps.events.Events;
import dev.thresh.apps.faces.FaceList;
import dev.thresh.apps.faces.FaceTrainer;
import dev.thresh.apps.faces.LabelledFace;
import dev.thresh.apps.foreground.Foreground;
import dev.thresh.apps.foreground.ForegroundStream;
import dev.thresh.apps.repair.Repair;
import dev.thresh.io.Frame;
import dev.thresh.io.ModelFile;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.calendar.TimeTable;
import dev.thresh.io.picture.Pictures;
import dev.thresh.io.table.CsvWriter;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Projector;
import dev.thresh.model.Tucker;
import dev.thresh.solve.Solver;
import dev.thresh.solve.SweepSolver;
import dev.thresh.solve.convex.Rstd;
import dev.thresh.solve.convex.Snn;
import dev.thresh.solve.convex.Tsvd;
import dev.thresh.solve.cp.RobustCp;
import dev.thresh.solve.cp.Rtd;
import dev.thresh.solve.tucker.Hooi;
import dev.thresh.solve.tucker.RobustTucker;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** What {@link Speed} times: every method and application. */
enum SpeedJob {
  TUCKER,
  HOOI,
  CP,
  RTD,
  RSTD,
  SNN,
  TSVD,
  PROJECT,
  REPAIR,
  DENOISE,
  EVENTS,
  FOREGROUND,
  FACES;

  /** Pictures listed for each person. */
  private static final int POSES = 8;

  /** What a job took in all, and in its sweeps. Only a {@link SweepSolver} tells the two apart. */
  record Costs(Cost whole, Cost sweeps) {}

  interface Work {
    Costs run(int threads);
  }

  /**
   * A job whose files are written.
   *
   * @param arguments for the command, but for its output
   * @param java the same through the library
   * @param bytes the size of the input in memory
   */
  record Prepared(List<String> arguments, Work java, long bytes) {}

  boolean takes(SpeedInput input, Precision precision) {
    Shape shape = input.shape();
    return switch (this) {
      case RTD -> input == SpeedInput.SMALL || input == SpeedInput.MEDIUM;
      case TSVD -> shape.order() == 3;
      case CP -> input != SpeedInput.DECAYING_LARGE;
      // The applications compute in single precision, whatever the input's type.
      case REPAIR, DENOISE -> precision == Precision.SINGLE;
      case EVENTS, FOREGROUND, FACES -> input.isFilm() && precision == Precision.SINGLE;
      default -> true;
    };
  }

  /** The name to give the command's output. */
  String output() {
    return this == REPAIR || this == DENOISE ? "out.npy" : this == FACES ? "out.npz" : "out";
  }

  Prepared prepare(SpeedInput input, Precision precision, Path folder) throws IOException {
    Tensor data =
        Tensor.copyOf(
            this == RTD ? input.makeSymmetric() : input.make(), ElementType.of(precision));
    Path file = folder.resolve("in.npy");
    input.write(data, file);
    return switch (this) {
      case TUCKER -> solving(RobustTucker.defaults(), data, file);
      case HOOI -> solving(Hooi.defaults(), data, file);
      case CP -> solving(RobustCp.defaults(), data, file);
      case RTD -> solving(Rtd.defaults(), data, file);
      case RSTD -> solving(Rstd.defaults(), data, file);
      case SNN -> solving(Snn.defaults(), data, file);
      case TSVD -> solving(Tsvd.defaults(), data, file);
      case PROJECT -> projecting(data, file);
      case REPAIR ->
          once(
              data,
              threads -> Repair.defaults().withThreads(threads).repair(data),
              "repair",
              file.toString());
      case DENOISE ->
          once(
              data,
              threads -> Repair.defaults().withDenoising(true).withThreads(threads).repair(data),
              "repair",
              file.toString(),
              "--denoise");
      case EVENTS -> listing(data, folder.resolve("hours.csv"));
      case FOREGROUND -> separating(data, folder.resolve("frames"));
      case FACES -> training(data, folder.resolve("frames"));
    };
  }

  private Prepared solving(Solver<?, ?> solver, Tensor data, Path file) {
    String method = name().toLowerCase(Locale.ROOT);
    return new Prepared(
        List.of("decompose", file.toString(), "--method", method, "--no-report"),
        threads -> solve(solver.withThreads(threads), data),
        data.memory().byteSize());
  }

  private static Costs solve(Solver<?, ?> solver, Tensor data) {
    if (solver instanceof SweepSolver<?, ?> sweeping) {
      var metered = new MeteredSweeper(Sweeper.of(data, solver.settings().workers()));
      Cost whole = Cost.of(() -> sweeping.decompose(metered).diagnostics().iterations());
      return new Costs(whole, metered.cost());
    }
    Cost whole = Cost.of(() -> solver.decompose(data).diagnostics().iterations());
    return new Costs(whole, whole);
  }

  private static Prepared once(Tensor data, IntConsumer work, String... arguments) {
    Work java =
        threads -> {
          Cost whole = Cost.once(() -> work.accept(threads));
          return new Costs(whole, whole);
        };
    return new Prepared(List.of(arguments), java, data.memory().byteSize());
  }

  private static Prepared projecting(Tensor data, Path file) throws IOException {
    Decomposition<Tucker> fitted = RobustTucker.defaults().decompose(data);
    Path model = file.resolveSibling("model.npz");
    ModelFile.write(model, fitted);
    return once(
        data,
        threads -> Projector.of(fitted.model(), 0).withThreads(threads).project(data),
        "project",
        model.toString(),
        file.toString(),
        "--sample-mode",
        "0",
        "--no-report");
  }

  /** Each fibre along the last mode is an hour's row of a table, around a daily rhythm. */
  private static Prepared listing(Tensor data, Path file) throws IOException {
    int columns = data.shape().length(2);
    double[] values = data.toArray();
    try (var csv = new CsvWriter(file)) {
      csv.row(IntStream.rangeClosed(0, columns).mapToObj(i -> i == 0 ? "time" : "s" + i).toArray());
      for (int hour = 0; hour < values.length / columns; hour++) {
        Object[] row = new Object[1 + columns];
        row[0] = LocalDateTime.of(2020, 1, 1, 0, 0).plusHours(hour).toString();
        for (int column = 0; column < columns; column++) {
          double rhythm = 200 + 100 * Math.sin(2 * Math.PI * hour / 24 + column);
          row[1 + column] = Math.round(rhythm + values[hour * columns + column]);
        }
        csv.row(row);
      }
    }
    TimeTable table = TimeTable.read(file, ReadOptions.defaults());
    return once(
        data,
        threads -> Events.defaults().withThreads(threads).find(table),
        "events",
        file.toString(),
        "--no-report");
  }

  private static Prepared separating(Tensor data, Path folder) throws IOException {
    List<Frame> frames = film(data, folder);
    return once(
        data,
        threads -> {
          try (ForegroundStream stream = Foreground.defaults().withThreads(threads).open(_ -> {})) {
            frames.forEach(stream::push);
          }
        },
        "foreground",
        folder.toString(),
        "--no-report",
        "--no-previews");
  }

  private static Prepared training(Tensor data, Path folder) throws IOException {
    int pictures = film(data, folder).size();
    Path list = folder.resolve("list.csv");
    try (var csv = new CsvWriter(list)) {
      csv.row("file", "person", "pose");
      for (int i = 0; i < pictures; i++) {
        csv.row(i + ".png", i / POSES, i % POSES);
      }
    }
    List<LabelledFace> faces = FaceList.read(list).labelled();
    return once(
        data,
        threads ->
            FaceTrainer.defaults()
                .with(RobustTucker.defaults().withThreads(threads).settings())
                .train(faces),
        "faces",
        "train",
        list.toString());
  }

  /** Writes each slice of mode 0 as a grey picture. */
  private static List<Frame> film(Tensor data, Path folder) throws IOException {
    Files.createDirectory(folder);
    List<Frame> frames = new ArrayList<>();
    for (int time = 0; time < data.shape().length(0); time++) {
      double[] values = data.slices(time, time + 1).toArray();
      byte[] pixels = new byte[values.length];
      for (int i = 0; i < pixels.length; i++) {
        pixels[i] = (byte) Math.clamp(Math.round(128 + 20 * values[i]), 0, 255);
      }
      frames.add(new Frame(data.shape().length(2), data.shape().length(1), 1, pixels));
      Pictures.writePng(folder.resolve(time + ".png"), frames.getLast());
    }
    return frames;
  }
}

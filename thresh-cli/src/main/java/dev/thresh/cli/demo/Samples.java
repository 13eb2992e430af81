package dev.thresh.cli.demo;

import dev.thresh.io.Tensors;
import dev.thresh.io.picture.Pictures;
import dev.thresh.io.table.CsvWriter;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.SplittableRandom;

/** Writes an input for every command, the same each time. Their sizes suit a demo of seconds. */
public final class Samples {
  private static final int STREET_FRAMES = 96;

  private static final Shape CUBE = Shape.of(100, 100, 100);
  private static final int NEW_SLICES = 20;
  private static final double OUTLIERS = 0.2;
  private static final Shape SCAN = Shape.of(64, 72, 48);
  private static final List<String> DAYS = List.of("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun");
  private static final int PEOPLE = 6;

  private final Planted planted = new Planted(1);
  private final SplittableRandom random = new SplittableRandom(1);
  private final Path folder;

  private Samples(Path folder) {
    this.folder = folder;
  }

  /** Fills a folder; the files named "true" hold what was there before the damage. */
  public static void write(Path folder) throws IOException {
    var samples = new Samples(folder);
    samples.cube();
    samples.pictures();
    samples.scan();
    samples.readings();
    samples.faces();
    samples.rides();
  }

  static String frameName(int time) {
    return "street/" + Integer.toString(1000 + time).substring(1) + ".png";
  }

  private void cube() throws IOException {
    int known = CUBE.length(0);
    Tensor truth = planted.tucker(CUBE.with(0, known + NEW_SLICES), 5, 8, 10);
    Tensor damaged = planted.spikes(truth, OUTLIERS);
    Tensors.write(folder.resolve("cube-true.npy"), truth.slices(0, known));
    Tensors.write(folder.resolve("cube.npy"), damaged.slices(0, known));
    Tensors.write(folder.resolve("new-slices.npy"), damaged.slices(known, known + NEW_SLICES));
  }

  private void pictures() throws IOException {
    Pictures.writePng(folder.resolve("cloth-true.png"), Scenes.cloth());
    Pictures.writePng(folder.resolve("cloth.png"), Scenes.stainedCloth(random));
    Pictures.writePng(folder.resolve("hills-true.png"), Scenes.hills());
    Pictures.writePng(folder.resolve("hills.png"), Scenes.damagedHills(random));
    Files.createDirectory(folder.resolve("street"));
    for (int time = 0; time < STREET_FRAMES; time++) {
      Pictures.writePng(folder.resolve(frameName(time)), Scenes.street(time, random));
    }
  }

  /** A head of soft shells, with impulses in a tenth of its voxels. */
  private void scan() throws IOException {
    double[] voxels = new double[(int) SCAN.size()];
    for (int i = 0; i < voxels.length; i++) {
      double squares = 0;
      for (int mode = 0; mode < SCAN.order(); mode++) {
        long index = i / SCAN.stride(mode) % SCAN.length(mode);
        squares += Math.pow(2.0 * (double) index / SCAN.length(mode) - 1, 2);
      }
      voxels[i] = 900 * Math.exp(-3 * squares * squares) * (1 + 0.3 * Math.cos(14 * squares));
    }
    Tensor scan = planted.impulses(planted.noise(Tensor.wrap(voxels, SCAN.lengths()), 4), 0.1);
    Tensors.write(folder.resolve("scan.nii.gz"), Tensor.copyOf(scan, ElementType.INT16));
  }

  /** A table of four indices with gaps, in which one station goes wrong on some afternoons. */
  private void readings() throws IOException {
    try (var csv = new CsvWriter(folder.resolve("readings.csv"))) {
      csv.row("station", "week", "day", "hour", "riders");
      for (int station = 0; station < 16; station++) {
        for (int day = 0; day < 6 * DAYS.size(); day++) {
          for (int hour = 0; hour < 24; hour++) {
            boolean faulty = station == 11 && day % 4 == 1 && hour > 12 && random.nextBoolean();
            double riders = riders(station, day, hour) + (faulty ? random.nextInt(300, 900) : 0);
            if (random.nextInt(20) > 0) {
              csv.row(
                  "Stop " + (char) ('A' + station),
                  day / DAYS.size() + 1,
                  DAYS.get(day % DAYS.size()),
                  hour,
                  Math.round(riders + 3 * random.nextGaussian()));
            }
          }
        }
      }
    }
  }

  /**
   * Hourly counts for six weeks, with a holiday, a closed stop and a concert; and the day after,
   * with a fault.
   */
  private void rides() throws IOException {
    LocalDateTime monday = LocalDateTime.of(2024, 4, 8, 0, 0);
    int days = 6 * DAYS.size();
    try (var history = new CsvWriter(folder.resolve("rides.csv"));
        var today = new CsvWriter(folder.resolve("rides-today.csv"))) {
      history.row("time", "stop", "riders");
      today.row("time", "stop", "riders");
      for (int time = 0; time < 24 * (days + 1); time++) {
        for (int stop = 0; stop < 8; stop++) {
          double mean = ridersWithEvents(stop, time / 24, time % 24);
          (time < 24 * days ? history : today)
              .row(
                  monday.plusHours(time).toString().replace('T', ' '),
                  "Stop " + (char) ('A' + stop),
                  Math.max(0, Math.round(mean + Math.sqrt(mean) * random.nextGaussian())));
        }
      }
    }
  }

  private static double ridersWithEvents(int stop, int day, int hour) {
    boolean holiday = day == 23;
    boolean closed = stop == 2 && (day == 12 || day == 13);
    boolean concert = (stop == 4 || stop == 5) && day == 32 && hour >= 20;
    boolean fault = stop == 6 && day == 42 && hour / 3 == 3;
    return closed || fault ? 0 : riders(stop, holiday ? 6 : day, hour) + (concert ? 300 : 0);
  }

  private static double riders(int station, int day, int hour) {
    double rush = Math.exp(-Math.pow(hour - 8, 2) / 3) + Math.exp(-Math.pow(hour - 17, 2) / 5);
    double leisure = Math.exp(-Math.pow(hour - 14, 2) / 30);
    double working = day % DAYS.size() < 5 ? 1 : 0.15;
    return 20
        + rush * working * (400 + 250 * Math.sin(station))
        + leisure * (1.5 - working) * (200 + 120 * Math.cos(2.0 * station));
  }

  /** Each person under five known lights, and under one more to be recognised by. */
  private void faces() throws IOException {
    Files.createDirectory(folder.resolve("faces"));
    try (var known = new CsvWriter(folder.resolve("known.csv"));
        var unknown = new CsvWriter(folder.resolve("unknown.csv"))) {
      known.row("file", "person", "light");
      unknown.row("file", "person");
      for (int person = 1; person <= PEOPLE; person++) {
        for (int light = 0; light < 5; light++) {
          known.row(face(person, "light" + light, 0.3 * (light - 2)), "person " + person, light);
        }
        unknown.row(face(person, "new", 0.9), "person " + person);
      }
    }
  }

  private String face(int person, String name, double light) throws IOException {
    String file = "faces/" + person + "-" + name + ".png";
    Pictures.writePng(folder.resolve(file), Scenes.face(person, light, random));
    return file;
  }
}

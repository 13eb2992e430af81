package dev.thresh.apps.faces;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.PictureReader;
import dev.thresh.io.format.Extension;
import dev.thresh.io.format.Unmeasured;
import dev.thresh.io.picture.Pictures;
import dev.thresh.io.table.Table;
import dev.thresh.memory.Memory;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A CSV list of pictures of faces. The column {@code file} has their paths, relative to the list.
 * For training, {@code person} says who each is and every other column is a factor. Immutable.
 */
public final class FaceList {
  private static final String FILE = "file";
  private static final String PERSON = "person";

  /** Pictures read by one task, which shares a decoder among them. */
  private static final int RUN = 64;

  private final Path list;
  private final Table table;
  private final List<Path> paths = new ArrayList<>();

  private final Unmeasured unmeasured;

  private FaceList(Path list, Table table, Unmeasured unmeasured) {
    this.unmeasured = unmeasured;
    this.list = list;
    this.table = table;
    if (table.rows().isEmpty()) {
      throw new BadInputException(list + ": no face is listed under the header");
    }
    for (Table.Row row : table.rows()) {
      paths.add(locate(row));
    }
  }

  /**
   * Reads a list, but none of its pictures yet. A picture, or a folder of pictures, stands for a
   * list that has only the column {@code file}.
   *
   * @throws BadInputException if it has no column {@code file}, or a file does not exist
   */
  public static FaceList read(Path list) throws IOException {
    return read(list, StandardCharsets.UTF_8);
  }

  /** The same for a list in another encoding than UTF-8. */
  public static FaceList read(Path list, Charset encoding) throws IOException {
    Table table = isPictures(list) ? listing(list) : Table.read(list, encoding, FILE);
    return new FaceList(list, table, new Unmeasured());
  }

  private static boolean isPictures(Path path) {
    return Files.isDirectory(path)
        || (Files.exists(path) && Pictures.EXTENSIONS.contains(Extension.of(path)));
  }

  private static Table listing(Path pictures) throws IOException {
    List<Path> files = Files.isDirectory(pictures) ? Pictures.list(pictures) : List.of(pictures);
    List<Table.Row> rows = new ArrayList<>();
    files.forEach(file -> rows.add(new Table.Row(rows.size() + 1, List.of(file.toString()))));
    return new Table(0, List.of(FILE), rows);
  }

  /** This, interpolating the pixels that have one of these values in every colour. */
  public FaceList withMissing(double... values) {
    return values.length == 0 ? this : new FaceList(list, table, new Unmeasured(values));
  }

  /** A line that says where the header was found, and how many faces are below it. */
  public String readAs() {
    return table.headerLine() == 0
        ? "pictures: " + paths.size()
        : "header on line %d; faces listed: %d".formatted(table.headerLine(), paths.size());
  }

  private Path locate(Table.Row row) {
    String name = required(row, FILE);
    try {
      Path path = table.headerLine() == 0 ? Path.of(name) : list.resolveSibling(name);
      // A list written on Windows has backslashes.
      path = Files.exists(path) ? path : list.resolveSibling(name.replace('\\', '/'));
      if (!Files.isRegularFile(path)) {
        throw refusal(row, "there is no file " + path + "; paths are relative to the list");
      }
      return path;
    } catch (InvalidPathException e) {
      throw refusal(row, "'" + name + "' is not a path");
    }
  }

  private String required(Table.Row row, String column) {
    String cell = row.get(table.column(column));
    if (cell.isEmpty()) {
      throw refusal(row, "'" + column + "' is empty; fill it in or remove the row");
    }
    return cell;
  }

  private BadInputException refusal(Table.Row row, String cause) {
    return new BadInputException(list + ", line " + row.line() + ": " + cause);
  }

  /** Where the pictures are. */
  public List<Path> paths() {
    return List.copyOf(paths);
  }

  /** A row's {@code file} as it is written. */
  public String file(int row) {
    return table.rows().get(row).get(table.column(FILE));
  }

  /** A row's {@code person}; empty if the list does not say. */
  public String person(int row) {
    return table.column(PERSON) < 0 ? "" : table.rows().get(row).get(table.column(PERSON));
  }

  /**
   * Reads the pictures of rows {@code from} up to, but not including, {@code to}.
   *
   * @throws BadInputException if one is not a picture, or they do not fit in memory
   */
  public List<FaceImage> images(int from, int to, Workers workers) {
    Shape first = read(new PictureReader(), paths.get(from)).size();
    double bytes = Math.min(first.size(), FaceImage.MOST_PIXELS) * (double) Float.BYTES;
    Memory.require(bytes * (to - from), "reading " + (to - from) + " faces");
    List<List<FaceImage>> runs =
        Parallel.map(
            workers,
            Math.ceilDiv(to - from, RUN),
            run -> {
              var reader = new PictureReader();
              int start = from + run * RUN;
              return paths.subList(start, Math.min(to, start + RUN)).stream()
                  .map(path -> read(reader, path))
                  .toList();
            });
    return runs.stream().flatMap(List::stream).toList();
  }

  private FaceImage read(PictureReader reader, Path path) {
    Tensor picture;
    try {
      picture = reader.tensor(path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    try {
      return FaceImage.of(unmeasured.interpolate(picture));
    } catch (BadInputException e) {
      throw new BadInputException(path + ": " + e.getMessage(), e);
    }
  }

  /** Reads every picture with its labels, on all processors. */
  public List<LabelledFace> labelled() {
    return labelled(Workers.all(), _ -> {});
  }

  /**
   * The same on given threads. Labels that differ only in letter case are one, of which {@code
   * warnings} is told.
   *
   * @throws BadInputException if a person is not given, or as {@link #images} does
   */
  public List<LabelledFace> labelled(Workers workers, Consumer<String> warnings) {
    if (table.column(PERSON) < 0) {
      throw new BadInputException(
          list + ": there is no column 'person'; to train, give a CSV list with file and person");
    }
    table.rows().forEach(row -> required(row, PERSON));
    List<String> people = labels(table.column(PERSON), warnings);
    Map<String, List<String>> factors = new LinkedHashMap<>();
    for (int column = 0; column < table.columns().size(); column++) {
      String name = table.columns().get(column);
      if (!name.isEmpty() && column != table.column(FILE) && column != table.column(PERSON)) {
        factors.put(name, labels(column, warnings));
      }
    }
    List<FaceImage> images = images(0, paths.size(), workers);
    return IntStream.range(0, images.size())
        .mapToObj(row -> {
          Map<String, String> levels = new LinkedHashMap<>();
          factors.forEach((name, labels) -> levels.put(name, labels.get(row)));
          return new LabelledFace(images.get(row), people.get(row), levels);
        })
        .toList();
  }

  /** A column's cells, each spelled as it first was. */
  private List<String> labels(int column, Consumer<String> warnings) {
    Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    List<String> labels = new ArrayList<>();
    boolean told = false;
    for (Table.Row row : table.rows()) {
      String cell = row.get(column);
      labels.add(spellings.computeIfAbsent(cell, first -> first));
      if (!told && !cell.equals(labels.getLast())) {
        warnings.accept(
            "%s, line %d: '%s' is read as '%s', since letter case is ignored"
                .formatted(list, row.line(), cell, labels.getLast()));
        told = true;
      }
    }
    return labels;
  }
}

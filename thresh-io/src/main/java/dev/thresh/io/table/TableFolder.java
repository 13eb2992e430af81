package dev.thresh.io.table;

import dev.thresh.BadInputException;
import dev.thresh.io.Axis;
import dev.thresh.io.Metadata;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.WriteOptions;
import dev.thresh.io.format.Extension;
import dev.thresh.io.format.Format;
import dev.thresh.io.format.NaturalOrder;
import dev.thresh.io.format.PictureShapes;
import dev.thresh.io.format.Reading;
import dev.thresh.tensor.Allocator;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A folder of tables that have the same labels, as one tensor whose first mode is the file. */
public record TableFolder(List<Path> files) implements Format {
  /**
   * The tables of a folder in natural order: those of its commonest extension, so that notes beside
   * them are left out. There are none unless they are over twice as many as its pictures.
   */
  public static TableFolder of(Path folder, Set<String> pictures) throws IOException {
    Map<String, List<Path>> kinds;
    try (Stream<Path> all = Files.list(folder)) {
      // Excel keeps a lock file, ~$name.xlsx, beside an open workbook.
      kinds =
          all.filter(file -> !name(file).startsWith(".") && !name(file).startsWith("~$"))
              .filter(file -> !Files.isDirectory(file))
              .collect(Collectors.groupingBy(Extension::of, TreeMap::new, Collectors.toList()));
    }
    int rivals = pictures.stream().mapToInt(p -> kinds.getOrDefault(p, List.of()).size()).sum();
    kinds.keySet().retainAll(TableFormat.EXTENSIONS);
    kinds.values().removeIf(tables -> tables.size() <= 2 * rivals);
    List<Path> most =
        kinds.values().stream().max(Comparator.comparingInt(List::size)).orElse(List.of());
    return new TableFolder(
        most.stream()
            .sorted(Comparator.comparing(TableFolder::name, NaturalOrder::compare))
            .toList());
  }

  @Override
  public TensorFile read(Path folder, ReadOptions options) throws IOException {
    Pivot grid = grid(files.getFirst(), options);
    TensorFile first = grid.toTensor(Allocator.memory());
    Shape shape = PictureShapes.stack(files.size(), grid.shape());
    options.allocator().require((double) shape.size() * Double.BYTES, "reading it");
    Tensor stack = options.allocator().zeros(shape, ElementType.FLOAT64);
    for (int i = 0; i < files.size(); i++) {
      TensorFile table = i == 0 ? first : grid(files.get(i), options).toTensor(Allocator.memory());
      requireAlike(files.get(i), table, first);
      stack.slices(i, i + 1).memory().copyFrom(table.tensor().memory());
    }
    String reading =
        "%d %s files, the first with %s; shape %s"
            .formatted(files.size(), Extension.of(files.getFirst()), grid.describe(), shape);
    Metadata metadata =
        Metadata.NONE
            .withVariable(first.metadata().variable())
            .withAttribute(TensorFile.READ_AS, reading)
            .withAxis(0, new Axis("file", files.stream().map(TableFolder::name).toList()));
    for (Map.Entry<Integer, Axis> axis : first.metadata().axes().entrySet()) {
      metadata = metadata.withAxis(axis.getKey() + 1, axis.getValue());
    }
    return new TensorFile(stack, metadata);
  }

  @Override
  public List<ElementType> types() {
    return List.of();
  }

  @Override
  public void write(Path folder, Tensor tensor, WriteOptions options) {
    throw new UnsupportedOperationException("a folder of tables is only read or revised");
  }

  static Pivot grid(Path file, ReadOptions options) throws IOException {
    return Reading.of(file, () -> Pivot.read(file, options));
  }

  private void requireAlike(Path file, TensorFile table, TensorFile first) {
    Shape shape = first.tensor().shape();
    String own = table.tensor().shape().toString();
    String wanted = shape.toString();
    for (int mode = 0; own.equals(wanted) && mode < shape.order(); mode++) {
      for (int index = 0; own.equals(wanted) && index < shape.length(mode); index++) {
        String label = table.metadata().label(mode, index);
        String expected = first.metadata().label(mode, index);
        if (!label.equalsIgnoreCase(expected) && Numbers.value(label) != Numbers.value(expected)) {
          own = "labelled " + Head.quote(label);
          wanted = "labelled " + Head.quote(expected);
        }
      }
    }
    if (!own.equals(wanted)) {
      throw new BadInputException(
          "%s: it is %s where %s is %s; make the tables alike, or leave their labels out with"
                  .formatted(file, own, name(files.getFirst()), wanted)
              + " --index none and --variable");
    }
  }

  static String name(Path file) {
    return String.valueOf(file.getFileName());
  }
}

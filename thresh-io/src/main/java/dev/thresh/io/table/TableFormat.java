package dev.thresh.io.table;

import dev.thresh.io.Metadata;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.WriteOptions;
import dev.thresh.io.format.Format;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** A table as a tensor: a plain or labelled matrix, or long form, with a column for each mode. */
public record TableFormat(String extension) implements Format {
  static final String WORKBOOK = ".xlsx";

  /** Those of all tables. */
  public static final Set<String> EXTENSIONS =
      Set.of(".csv", ".tsv", ".txt", ".dat", ".csv.gz", ".tsv.gz", ".txt.gz", ".dat.gz", WORKBOOK);

  @Override
  public TensorFile read(Path file, ReadOptions options) throws IOException {
    return Pivot.read(file, options).toTensor(options.allocator());
  }

  @Override
  public List<ElementType> types() {
    return List.of(ElementType.FLOAT64);
  }

  @Override
  public void checkRoom(Shape shape, ElementType type, Metadata metadata) {
    if (extension.equals(WORKBOOK)) {
      var writer = new TableWriter(shape, metadata);
      SheetWriter.checkRoom(writer.rows(), writer.columns());
    }
  }

  @Override
  public void write(Path file, Tensor tensor, WriteOptions options) throws IOException {
    try (RowSink sink = RowSink.create(file)) {
      new TableWriter(tensor.shape(), options.metadata()).write(tensor, sink);
    }
  }
}

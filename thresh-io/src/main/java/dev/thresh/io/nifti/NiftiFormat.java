package dev.thresh.io.nifti;

import dev.thresh.BadInputException;
import dev.thresh.io.Metadata;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.WriteOptions;
import dev.thresh.io.format.Coding;
import dev.thresh.io.format.Extension;
import dev.thresh.io.format.Format;
import dev.thresh.io.format.Gzip;
import dev.thresh.io.format.RawArray;
import dev.thresh.io.format.Streams;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.zip.GZIPInputStream;

/**
 * NIfTI-1 and -2, with modes (i, j, k, t) and the header's scaling applied.
 *
 * @param pair whether the header is a {@code .hdr} and the entries an {@code .img} beside it
 */
public record NiftiFormat(boolean pair) implements Format {
  @Override
  public TensorFile read(Path file, ReadOptions options) throws IOException {
    NiftiHeader header;
    Metadata metadata;
    try (InputStream in = open(pair ? existing(file, ".hdr") : file)) {
      header = NiftiHeader.read(in);
      metadata = NiftiNotes.read(header, in, pair);
    }
    if (pair && header.isAnalyze()) {
      String name = String.valueOf(file.getFileName());
      String stem = name.substring(0, name.length() - Extension.of(file).length());
      metadata = metadata.withGeometry(SpmPlacement.of(header, file.resolveSibling(stem + ".mat")));
    }
    Path data = pair ? existing(file, ".img") : file;
    Tensor stored = entries(data, header.array(), header.dataOffset(pair), options);
    return new TensorFile(scale(stored, header, options), metadata);
  }

  @Override
  public List<ElementType> types() {
    return Format.typesWhere(NiftiHeader.TYPE_CODES::containsKey);
  }

  @Override
  public void checkRoom(Shape shape, ElementType type, Metadata metadata) {
    if (shape.order() > NiftiHeader.MAX_ORDER) {
      throw new BadInputException("NIfTI holds at most 7 modes; write .npy instead");
    }
  }

  @Override
  public void write(Path file, Tensor tensor, WriteOptions options) throws IOException {
    var array = new RawArray(tensor.shape(), tensor.type(), tensor.byteOrder(), true);
    var header = MemorySegment.ofBuffer(NiftiHeader.encode(array, options.metadata(), pair));
    MemorySegment entries =
        RawArray.reverse(tensor, options.allocator(), options.workers()).memory();
    if (pair) {
      write(companion(file, ".hdr"), List.of(header), options);
      write(companion(file, ".img"), List.of(entries), options);
    } else {
      write(file, List.of(header, entries), options);
    }
  }

  private static void write(Path file, List<MemorySegment> parts, WriteOptions options)
      throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      if (Extension.of(file).endsWith(".gz")) {
        Gzip.write(parts, out, options.workers());
        return;
      }
      for (MemorySegment part : parts) {
        Streams.drain(part, out);
      }
    }
  }

  private static Tensor entries(Path file, RawArray array, long offset, ReadOptions options)
      throws IOException {
    if (!Gzip.isCompressed(file)) {
      return array.map(file, offset, options);
    }
    try (InputStream in = open(file)) {
      in.skipNBytes(offset);
      Tensor tensor = array.read(in, (double) Files.size(file) * RawArray.MAX_DEFLATION, options);
      // The checksum is at the end.
      in.transferTo(OutputStream.nullOutputStream());
      return tensor;
    }
  }

  private static InputStream open(Path file) throws IOException {
    boolean compressed = Gzip.isCompressed(file);
    InputStream in = Files.newInputStream(file);
    try {
      return compressed ? new GZIPInputStream(in, Streams.CHUNK) : in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  /** The file of a pair that has this extension, in the same case and compression as the other. */
  private static Path companion(Path file, String extension) {
    String name = String.valueOf(file.getFileName());
    int dot = name.length() - Extension.of(file).length();
    boolean upper = Character.isUpperCase(name.charAt(dot + 1));
    String middle = upper ? extension.toUpperCase(Locale.ROOT) : extension;
    return file.resolveSibling(
        name.substring(0, dot) + middle + name.substring(dot + extension.length()));
  }

  /** The same, though only one of the two may be compressed. */
  private static Path existing(Path file, String extension) {
    Path twin = companion(file, extension);
    String name = String.valueOf(twin.getFileName());
    Path other = twin.resolveSibling(name.endsWith(".gz") ? name.replace(".gz", "") : name + ".gz");
    if (!Files.isRegularFile(twin) && !Files.isRegularFile(other)) {
      throw new BadInputException("its other half, " + name + ", is missing; put it beside it");
    }
    return Files.isRegularFile(twin) ? twin : other;
  }

  private static Tensor scale(Tensor stored, NiftiHeader header, ReadOptions options) {
    double slope = header.slope();
    double intercept = header.intercept();
    if (slope == 1 && intercept == 0) {
      return stored;
    }
    // Single precision if it holds every value that the file could, as for most CT scans.
    ElementType type = stored.type();
    boolean single = type.bytes() <= Short.BYTES;
    for (int raw = (int) type.min(); single && raw <= type.max(); raw++) {
      double value = raw * slope + intercept;
      single = (float) value == value;
    }
    return Coding.missing(List.of())
        .scaled(slope, intercept, single ? Precision.SINGLE : Precision.DOUBLE)
        .decode(stored, options.allocator(), options.workers());
  }
}

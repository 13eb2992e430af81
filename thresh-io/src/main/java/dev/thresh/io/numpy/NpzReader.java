package dev.thresh.io.numpy;

import static java.nio.charset.StandardCharsets.UTF_32BE;
import static java.nio.charset.StandardCharsets.UTF_32LE;

import dev.thresh.BadInputException;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.format.RawArray;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Streams;
import dev.thresh.memory.Memory;
import dev.thresh.tensor.Tensor;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Reads the arrays of a {@code .npz} by name, compressed or not, and verifies their checksums. A
 * damaged or missing one is a {@link BadInputException} that names the file.
 */
public final class NpzReader implements Closeable {
  private static final String SUFFIX = ".npy";

  private final Path file;
  private final ZipFile zip;

  /** Opens a file. */
  public NpzReader(Path file) throws IOException {
    this.file = file;
    zip = Reading.of(file, () -> Reading.byLibrary(() -> new ZipFile(file.toFile())));
  }

  /** The names of the arrays, in the file's order. */
  public List<String> names() {
    List<String> names = new ArrayList<>();
    for (ZipEntry entry : Collections.list(zip.entries())) {
      String name = entry.getName();
      if (name.endsWith(SUFFIX)) {
        names.add(name.substring(0, name.length() - SUFFIX.length()));
      }
    }
    return names;
  }

  /** A copy of a real array; a single number has the shape (1). */
  public Tensor tensor(String name) throws IOException {
    return tensor(name, ReadOptions.defaults());
  }

  public Tensor tensor(String name, ReadOptions options) throws IOException {
    return read(
        name,
        (dictionary, in, available) ->
            NpyHeader.of(dictionary).array().read(in, (double) available, options));
  }

  /** A Unicode string of no modes. */
  public String text(String name) throws IOException {
    return read(
        name,
        (dictionary, in, available) -> {
          String descr = dictionary.descr();
          if (!descr.startsWith("U", 1) || dictionary.lengths().length > 0) {
            throw new BadInputException("'" + name + "' is not a string");
          }
          Memory.require(2.0 * available, "reading it");
          byte[] bytes = Streams.take(in, Math.toIntExact(available));
          return new String(bytes, descr.startsWith(">") ? UTF_32BE : UTF_32LE).replace("\0", "");
        });
  }

  public NpyDictionary dictionary(String name) throws IOException {
    try (InputStream in = zip.getInputStream(entry(name))) {
      return NpyDictionary.read(in);
    }
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }

  private interface Body<T> {
    T read(NpyDictionary dictionary, InputStream in, long available) throws IOException;
  }

  private <T> T read(String name, Body<T> body) throws IOException {
    return Reading.of(
        file,
        () -> {
          ZipEntry entry = entry(name);
          long size = Math.min(entry.getSize(), Files.size(file) * RawArray.MAX_DEFLATION);
          try (var in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
            NpyDictionary dictionary = NpyDictionary.read(in);
            T value = body.read(dictionary, in, size - dictionary.dataOffset());
            if (in.getChecksum().getValue() != entry.getCrc()) {
              throw Reading.damaged("the checksum of '" + name + "' is wrong");
            }
            return value;
          }
        });
  }

  private ZipEntry entry(String name) {
    ZipEntry entry = zip.getEntry(name.concat(SUFFIX));
    if (entry == null) {
      throw new BadInputException("it has no array '" + name + "'");
    }
    return entry;
  }
}

package dev.thresh.io.numpy;

import dev.thresh.io.Metadata;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.WriteOptions;
import dev.thresh.io.format.Format;
import dev.thresh.io.format.Streams;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** NumPy's {@code .npy}: every real type, in either byte order and either order of entries. */
public final class NpyFormat implements Format {
  @Override
  public TensorFile read(Path file, ReadOptions options) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      NpyHeader header = NpyHeader.read(in);
      return new TensorFile(header.array().map(file, header.dataOffset(), options), Metadata.NONE);
    }
  }

  @Override
  public void write(Path file, Tensor tensor, WriteOptions options) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      write(out, tensor);
    }
  }

  static void write(OutputStream out, Tensor tensor) throws IOException {
    out.write(NpyHeader.of(tensor.shape(), tensor.type(), tensor.byteOrder()).toBytes());
    Streams.drain(tensor.memory(), out);
  }
}

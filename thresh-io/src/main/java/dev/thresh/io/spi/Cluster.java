package dev.thresh.io.spi;

import dev.thresh.io.TensorWriter;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Machines that sweep files on storage that they share. The command finds one as a service, so that
 * it is built and starts without Spark. Programs use {@code dev.thresh.spark.SparkTensor} instead.
 */
public interface Cluster extends Closeable {
  /** The service. */
  interface Connector {
    /** Joins the cluster of a master; {@code warnings} hears of what keeps it waiting. */
    Cluster connect(String master, Consumer<String> warnings) throws IOException;
  }

  /** Opens a row-major {@code .npy}, with entries missing where the mask, another, is zero. */
  Sweeper open(URI tensor, @Nullable URI mask) throws IOException;

  /** The shape of a {@code .npy}. */
  Shape shape(URI tensor) throws IOException;

  /** Text that changes whenever a file does. */
  String stamp(URI file) throws IOException;

  /** Starts a {@code .npy} that passes over an opened tensor of this shape will fill. */
  TensorWriter create(URI file, Shape shape, ElementType type) throws IOException;

  /** Starts a folder, which must not exist yet. */
  Folder createFolder(URI folder) throws IOException;

  /** What the sweeps of the tensor opened last have cost, as fields of a summary. */
  Map<String, Object> traffic();

  /** A folder that appears whole or not at all. Closing it before {@link #finish} leaves none. */
  interface Folder extends Closeable {
    /** Where to write one of its files. */
    URI file(String name);

    /** Adds the content of a local folder, and moves it all into place. */
    void finish(Path rest) throws IOException;
  }
}

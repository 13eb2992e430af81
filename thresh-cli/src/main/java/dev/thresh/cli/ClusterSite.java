package dev.thresh.cli;

import dev.thresh.BadInputException;
import dev.thresh.cli.output.Outputs;
import dev.thresh.io.Metadata;
import dev.thresh.io.TensorFile;
import dev.thresh.io.TensorWriter;
import dev.thresh.io.Tensors;
import dev.thresh.io.numpy.NpyHeader;
import dev.thresh.io.spi.Cluster;
import dev.thresh.solve.Settings;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * A decomposition on a cluster. Executors read and write the tensors, and this process writes the
 * small files. For an output that is a URI, those are committed to a temporary folder and copied.
 */
record ClusterSite(
    Cluster cluster,
    Sweeper data,
    Metadata metadata,
    Path folder,
    Outputs outputs,
    Cluster.@Nullable Folder remote)
    implements Site {

  static ClusterSite open(
      String master, DecomposeFiles files, Outputs outputs, Settings settings, Console console)
      throws IOException {
    Cluster.Connector connector = connector();
    Path workplace = files.workplace();
    Metadata metadata = Metadata.NONE;
    URI tensor = files.in.uri();
    boolean marked = files.input.missing.values.length > 0;
    if (marked && files.in.local() == null) {
      throw new BadInputException(
          "--missing needs a local input; give a --mask, or NaN in the file");
    }
    if (marked || !isReadInBlocks(files.in)) {
      TensorFile file = files.readInput(settings, console);
      metadata = file.metadata().withExtension(".npy");
      tensor = share(file.tensor(), outputs.temporary(workplace, "input.npy"));
    }
    boolean remote = files.out.local() == null;
    Path folder = remote ? outputs.temporary(workplace, "results") : workplace;
    outputs.folder(folder);
    Cluster cluster = connector.connect(master, console::warn);
    try {
      URI mask = files.mask == null ? null : files.mask.uri();
      if (files.mask != null && files.mask.local() != null) {
        Shape shape = cluster.shape(tensor);
        TensorSource observed = files.readMask(files.mask, shape, metadata, settings, console);
        if (!(observed instanceof Tensor) || !isReadInBlocks(files.mask)) {
          mask = share(observed, outputs.temporary(workplace, "mask.npy"));
        }
      }
      Sweeper data = cluster.open(tensor, mask);
      Cluster.Folder delivery = remote ? cluster.createFolder(files.out.uri()) : null;
      return new ClusterSite(cluster, data, metadata, folder, outputs, delivery);
    } catch (IOException | RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  private static Cluster.Connector connector() {
    Optional<Cluster.Connector> found = ServiceLoader.load(Cluster.Connector.class).findFirst();
    if (found.isEmpty()) {
      throw new BadInputException(
          "--spark needs Spark, which is not in this package; set SPARK_HOME to a Spark 4.3");
    }
    return found.get();
  }

  /** A remote file that is not a row-major {@code .npy} is the cluster's to refuse. */
  private static boolean isReadInBlocks(Location file) throws IOException {
    if (file.local() == null) {
      return true;
    }
    if (!file.text().toLowerCase(Locale.ROOT).endsWith(".npy")
        || !Files.isRegularFile(file.path())) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file.path())) {
      return !NpyHeader.read(in).fortranOrder();
    } catch (IOException | BadInputException damaged) {
      // The ordinary reader says best what is wrong.
      return false;
    }
  }

  /** Lays out a tensor of another format on the output's disk, which the executors share. */
  private static URI share(TensorSource tensor, Path copy) throws IOException {
    Tensors.write(copy, tensor);
    return copy.toUri();
  }

  @Override
  public TensorSource tensor() {
    throw new IllegalStateException("only sweeps run on a cluster");
  }

  @Override
  public String stamp(Location file) throws IOException {
    return file.local() == null ? cluster.stamp(file.uri()) : LocalSite.stamp(file.path());
  }

  @Override
  public TensorWriter create(Path staged, Shape shape, ElementType type) throws IOException {
    if (remote != null) {
      return cluster.create(remote.file(String.valueOf(staged.getFileName())), shape, type);
    }
    outputs.requireRoom(folder, shape.size() * type.bytes());
    return cluster.create(staged.toUri(), shape, type);
  }

  @Override
  public Map<String, Object> summary() {
    return cluster.traffic();
  }

  @Override
  public void deliver() throws IOException {
    if (remote != null) {
      remote.finish(folder);
    }
  }

  @Override
  public void close() throws IOException {
    try (cluster;
        remote) {
      // Both are closed even if one fails.
    }
  }
}

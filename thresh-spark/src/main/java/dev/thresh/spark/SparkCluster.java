package dev.thresh.spark;

import dev.thresh.io.TensorWriter;
import dev.thresh.io.spi.Cluster;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import java.io.IOException;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;

/** A context as the command uses it. Closing this stops the context. */
final class SparkCluster implements Cluster {
  private final JavaSparkContext context;
  private @Nullable SparkTensor opened;

  SparkCluster(JavaSparkContext context) {
    this.context = context;
  }

  @Override
  public Sweeper open(URI tensor, @Nullable URI mask) throws IOException {
    opened = SparkTensor.open(context, tensor, mask);
    return opened;
  }

  @Override
  public Shape shape(URI tensor) throws IOException {
    return NpyBlocks.of(SharedPath.of(context, tensor)).shape();
  }

  @Override
  public String stamp(URI file) throws IOException {
    FileStatus status = SharedPath.of(context, file).status();
    return file + " " + status.getLen() + " " + status.getModificationTime();
  }

  @Override
  public TensorWriter create(URI file, Shape shape, ElementType type) throws IOException {
    return BlockWriter.create(SharedPath.of(context, file), shape, type);
  }

  @Override
  public Folder createFolder(URI folder) throws IOException {
    SharedPath target = SharedPath.of(context, folder);
    target.checkFree();
    SharedPath draft = target.draft();
    target.files().mkdirs(draft.path());
    // Hadoop's own exit hook then deletes it after an interrupt.
    target.files().deleteOnExit(draft.path());
    return new DraftFolder(target, draft);
  }

  @Override
  public Map<String, Object> traffic() {
    SparkTensor.Traffic traffic = Objects.requireNonNull(opened).traffic();
    return new TreeMap<>(
        Map.of(
            "spark_sweeps", traffic.sweeps(),
            "spark_tasks", traffic.tasks(),
            "spark_pass_bytes", traffic.passBytes(),
            "spark_summary_bytes", traffic.summaryBytes()));
  }

  @Override
  public void close() {
    context.stop();
  }

  private record DraftFolder(SharedPath target, SharedPath draft) implements Folder {
    @Override
    public URI file(String name) {
      return draft.child(name).path().toUri();
    }

    @Override
    public void finish(Path rest) throws IOException {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(rest)) {
        for (Path file : files) {
          SharedPath copy = draft.child(String.valueOf(file.getFileName()));
          FileUtil.copy(file.toFile(), draft.files(), copy.path(), false, draft.files().getConf());
        }
      }
      draft.moveTo(target);
    }

    @Override
    public void close() throws IOException {
      draft.delete();
    }
  }
}

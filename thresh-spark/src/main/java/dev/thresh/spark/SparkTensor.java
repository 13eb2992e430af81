package dev.thresh.spark;

import dev.thresh.BadInputException;
import dev.thresh.io.TensorWriter;
import dev.thresh.linalg.Precision;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.pass.Blocks;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * A row-major {@code .npy} on shared storage, for any {@link dev.thresh.solve.SweepSolver}.
 * Executors read their own blocks and cache those that fit; the driver sees only summaries. The
 * result does not depend on the number of executors, nor on which of them fail.
 *
 * {@snippet :
 * try (SparkTensor scan = SparkTensor.open(context, URI.create("hdfs:///scan.npy"));
 *     TensorWriter lowRank = scan.createWriter(URI.create("hdfs:///low.npy"), Precision.DOUBLE)) {
 *   RobustTucker.defaults().decompose(scan).writeTo(lowRank, null);
 *   lowRank.finish();
 * }
 * }
 *
 * <p>Every machine needs Java 25.0.3 or newer, and executors need Thresh's jars and their own
 * platform's OpenBLAS on their class path. Thread-safe.
 */
public final class SparkTensor implements Sweeper, AutoCloseable {
  /** 64 MB of doubles: a task that writes holds three such blocks, in Spark's default 1 GB. */
  private static final int BLOCK_ENTRIES = 1 << 23;

  /** Summaries merged in one place: as many as a local sweep has, which then rounds the same. */
  private static final int FAN_IN = 128;

  private final AtomicLong sweeps = new AtomicLong();
  private final AtomicLong passBytes = new AtomicLong();
  private final LongAccumulator summaryBytes;
  private final JavaSparkContext context;
  private final Source source;
  private final JavaRDD<Block> blocks;
  private final int fanIn;

  SparkTensor(JavaSparkContext context, URI file, @Nullable URI mask, int fanIn)
      throws IOException {
    JavaRelease.requireSafe();
    this.context = context;
    this.fanIn = fanIn;
    summaryBytes = context.sc().longAccumulator();
    source =
        new Source(
            NpyBlocks.of(SharedPath.of(context, file)),
            mask == null ? null : NpyBlocks.of(SharedPath.of(context, mask)));
    List<Tuple2<Integer, Box>> numbered = new ArrayList<>();
    for (Box box : cut(source.data().shape())) {
      numbered.add(new Tuple2<>(numbered.size(), box));
    }
    // A block that does not fit is read again from where it is, not copied to the local disk.
    blocks =
        context
            .parallelize(numbered, numbered.size())
            .map(source::read)
            .persist(StorageLevel.MEMORY_ONLY());
  }

  /**
   * Opens a file, reading only its header. The context stays the caller's to stop.
   *
   * @throws BadInputException if it is not a whole, row-major {@code .npy}
   */
  public static SparkTensor open(JavaSparkContext context, URI file) throws IOException {
    return open(context, file, null);
  }

  /** The same, with entries missing wherever the mask, a file of the same shape, is zero. */
  public static SparkTensor open(JavaSparkContext context, URI file, @Nullable URI mask)
      throws IOException {
    return new SparkTensor(context, file, mask, FAN_IN);
  }

  /** The blocks of a local sweep, unless those would be too large. */
  static List<Box> cut(Shape shape) {
    long needed = Math.ceilDiv(shape.size(), BLOCK_ENTRIES);
    return needed <= FAN_IN ? Blocks.of(shape) : Blocks.cut(Box.whole(shape), (int) needed);
  }

  @Override
  public Shape shape() {
    return source.data().shape();
  }

  @Override
  public ElementType type() {
    return source.data().type();
  }

  @Override
  public <S extends Serializable> S run(Pass<S> pass) {
    passBytes.addAndGet(Reduction.sizeOf(pass));
    sweeps.incrementAndGet();
    // The tasks must not capture this object.
    Source files = source;
    LongAccumulator returned = summaryBytes;
    JavaPairRDD<Integer, byte[]> summaries =
        blocks.mapToPair(block -> {
          byte[] summary = Reduction.pack(Visit.run(pass, files.view(block), block.box));
          returned.add(summary.length);
          return new Tuple2<>(block.number, summary);
        });
    return new Reduction<>(pass, fanIn).total(summaries, blocks.getNumPartitions());
  }

  /**
   * Starts a tensor of this shape for {@link dev.thresh.model.Decomposition#writeTo}, whose blocks
   * the executors will write. At a {@code file:} location it becomes one {@code .npy}. On storage
   * that cannot be written in the middle, such as HDFS, it becomes a new folder with one {@code
   * .npy} a block, named by the block's first index: {@code 0_128_0.npy}.
   */
  public TensorWriter createWriter(URI file, Precision precision) throws IOException {
    return BlockWriter.create(SharedPath.of(context, file), shape(), ElementType.of(precision));
  }

  /**
   * What the sweeps so far have cost.
   *
   * @param tasks one for each block in each sweep, not counting retries
   * @param passBytes the size of the passes, of which each executor receives one copy
   * @param summaryBytes the size of all the blocks' summaries, which executors send on
   */
  public record Traffic(long sweeps, long tasks, long passBytes, long summaryBytes) {}

  /** What the sweeps so far have cost. */
  public Traffic traffic() {
    long tasks = sweeps.get() * blocks.getNumPartitions();
    return new Traffic(sweeps.get(), tasks, passBytes.get(), summaryBytes.sum());
  }

  /** Frees the cached blocks. */
  @Override
  public void close() {
    if (!context.sc().isStopped()) {
      blocks.unpersist(false);
    }
  }

  /** Plain arrays, whose size Spark's cache can measure. */
  private static final class Block {
    final int number;
    final Box box;
    final byte[] data;
    final byte[] observed;

    Block(int number, Box box, byte[] data, byte[] observed) {
      this.number = number;
      this.box = box;
      this.data = data;
      this.observed = observed;
    }
  }

  private record Source(NpyBlocks data, @Nullable NpyBlocks mask) implements Serializable {
    Source {
      if (mask != null && !mask.shape().equals(data.shape())) {
        throw new BadInputException(
            "%s is %s but the data is %s; give a mask of the data's shape"
                .formatted(mask.file(), mask.shape(), data.shape()));
      }
    }

    Block read(Tuple2<Integer, Box> numbered) throws IOException {
      JavaRelease.requireSafe();
      Box box = numbered._2();
      return new Block(
          numbered._1(), box, data.read(box), mask == null ? new byte[0] : mask.read(box));
    }

    TensorSource view(Block block) {
      TensorSource all = data.view(block.box, block.data);
      return mask == null ? all : all.masked(mask.view(block.box, block.observed));
    }
  }
}

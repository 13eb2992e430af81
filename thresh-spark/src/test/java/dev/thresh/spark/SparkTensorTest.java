package dev.thresh.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.TensorWriter;
import dev.thresh.io.Tensors;
import dev.thresh.io.numpy.NpyHeader;
import dev.thresh.io.spi.Cluster;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Decomposition;
import dev.thresh.solve.SweepSolver;
import dev.thresh.solve.cp.RobustCp;
import dev.thresh.solve.tucker.Hooi;
import dev.thresh.solve.tucker.RobustTucker;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.pass.Blocks;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.URI;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SparkTensorTest {
  /** Four blocks of odd sizes, cut along two modes, so that none is one run of the file. */
  private static final Shape SHAPE = Shape.of(17, 131, 127);

  private static final Planted PLANTED = new Planted(1);
  private static final Tensor DATA = PLANTED.spikes(PLANTED.tucker(SHAPE, 2, 2, 2), 0.05);

  private static JavaSparkContext context;

  @TempDir Path folder;

  /** Local files under another scheme, which Thresh must treat as it does HDFS. */
  public static final class Store extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("store:///");
    }
  }

  /** Two attempts a task, and Kryo, which users' contexts often have. */
  @BeforeAll
  static void start() {
    context =
        new JavaSparkContext(
            SparkConnector.settings("local[2,2]")
                .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .set("spark.hadoop.fs.store.impl", Store.class.getName()));
  }

  @AfterAll
  static void stop() {
    context.stop();
  }

  static Stream<SweepSolver<?, ?>> solvers() {
    return Stream.of(
        RobustTucker.defaults().withMaxIterations(4),
        Hooi.defaults().withMaxIterations(2),
        RobustCp.defaults().withRank(2).withMaxIterations(4));
  }

  @ParameterizedTest
  @MethodSource("solvers")
  void writesTheBitsOfALocalRun(SweepSolver<?, ?> solver) throws IOException {
    Path low = folder.resolve("low rank.npy");
    Path sparse = folder.resolve("sparse.npy");
    try (SparkTensor data = SparkTensor.open(context, save("a: 100%.npy", DATA));
        TensorWriter lowRank = data.createWriter(low.toUri(), Precision.DOUBLE);
        TensorWriter outliers = data.createWriter(sparse.toUri(), Precision.DOUBLE)) {
      Decomposition<?> result = solver.decompose(data);
      result.writeTo(lowRank, outliers);
      lowRank.finish();
      outliers.finish();
      SparkTensor.Traffic traffic = data.traffic();
      assertThat(traffic.tasks()).isGreaterThan(4L * result.diagnostics().iterations());
      assertThat(traffic.summaryBytes() / traffic.sweeps()).isBetween(1L, SHAPE.size());
    }
    Decomposition<?> local = solver.decompose(DATA);
    assertSame(Tensors.read(low), local.lowRank());
    assertSame(Tensors.read(sparse), local.sparse());
    assertThat(folder.toFile().list()).hasSize(3);
  }

  @Test
  void readsBigEndianIntegersThroughAMask() throws IOException {
    var bytes = MemorySegment.ofArray(new byte[2 * (int) SHAPE.size()]);
    Tensor counts = Tensor.wrap(bytes, ElementType.INT16, ByteOrder.BIG_ENDIAN, SHAPE);
    Tensor.copy(DATA.scaled(100), counts, Workers.all());
    Tensor mask = Tensor.copyOf(DATA, ElementType.BOOL);
    try (var data = SparkTensor.open(context, save("a.npy", counts), save("mask.npy", mask))) {
      Survey survey = Survey.of(data);
      assertThat(survey)
          .usingRecursiveComparison()
          .isEqualTo(Survey.of(Sweeper.of(counts.masked(mask), Workers.all())));
      assertThat(survey.observed()).isBetween(1L, SHAPE.size() / 2);
    }
  }

  /** Lists the blocks in the order of merging, and fails once at each. */
  private record Unreliable() implements Pass<String> {
    @Override
    public String visit(TensorSource data, Box block) {
      if (TaskContext.get().attemptNumber() == 0) {
        throw new IllegalStateException("lost");
      }
      return block.toString();
    }

    @Override
    public String merge(String total, String next) {
      return total + ", " + next;
    }
  }

  @Test
  void mergesInOrderThroughATreeAndRetries() throws IOException {
    try (var data = new SparkTensor(context, save("a.npy", DATA), null, 3)) {
      assertThat("[" + data.run(new Unreliable()) + "]").isEqualTo(Blocks.of(SHAPE).toString());
    }
  }

  @Test
  void keepsBlocksInItsCache() throws IOException {
    try (SparkTensor data = SparkTensor.open(context, save("a.npy", DATA))) {
      Survey first = Survey.of(data);
      Files.delete(folder.resolve("a.npy"));
      assertThat(Survey.of(data)).usingRecursiveComparison().isEqualTo(first);
    }
  }

  @Test
  void deliversAFolderOfBlocksToOtherStorage() throws IOException {
    Cluster cluster = new SparkCluster(context);
    Sweeper data = cluster.open(inStore(Path.of(save("a.npy", DATA))), null);
    Decomposition<?> result = RobustTucker.defaults().withMaxIterations(1).decompose(data);
    Path rest = Files.createDirectory(folder.resolve("rest"));
    Files.writeString(rest.resolve("summary.json"), "{}");
    Path out = folder.resolve("out");
    try (Cluster.Folder results = cluster.createFolder(inStore(out));
        TensorWriter low = cluster.create(results.file("low.npy"), SHAPE, ElementType.FLOAT64)) {
      result.writeTo(low, null);
      low.finish();
      assertThat(out).doesNotExist();
      results.finish(rest);
    }
    assertThat(out.toFile().list()).containsExactlyInAnyOrder("low.npy", "summary.json");
    Tensor expected = RobustTucker.defaults().withMaxIterations(1).decompose(DATA).lowRank();
    for (Box block : Blocks.of(SHAPE)) {
      Path part = out.resolve("low.npy/%d_%d_0.npy".formatted(block.start(0), block.start(1)));
      assertSame(Tensors.read(part), expected.crop(block));
    }
    assertThatThrownBy(() -> cluster.createFolder(inStore(out))).hasMessageContaining("exists");
  }

  @Test
  void leavesNothingOfAnUnfinishedFile() throws IOException {
    try (SparkTensor data = SparkTensor.open(context, save("a.npy", DATA));
        TensorWriter low = data.createWriter(folder.resolve("low.npy").toUri(), Precision.SINGLE)) {
      assertThatThrownBy(() -> low.write(0, Buffer.wrap(new float[1]), 0, 1))
          .hasMessageContaining("only a sweep");
      Decomposition<?> result = RobustTucker.defaults().withMaxIterations(1).decompose(data);
      assertThatThrownBy(result::lowRank).hasMessageContaining("createWriter");
    }
    assertThat(folder.toFile().list()).containsExactly("a.npy");
  }

  @Test
  void refusesWhatItCannotReadInBlocks() throws IOException {
    URI whole = save("a.npy", DATA);
    Path cut = folder.resolve("cut.npy");
    Files.write(cut, Arrays.copyOf(Files.readAllBytes(Path.of(whole)), 5000));
    Path fortran = folder.resolve("fortran.npy");
    Files.write(fortran, new NpyHeader(SHAPE, DATA.type(), DATA.byteOrder(), true, 0).toBytes());
    URI small = save("small.npy", DATA.slices(0, 2));

    assertRefused(cut.toUri(), null, "truncated");
    assertRefused(fortran.toUri(), null, "Fortran");
    assertRefused(save("a.npz", DATA.slices(0, 1)), null, "thresh convert");
    assertRefused(whole, small, "mask of the data's shape");
    assertRefused(URI.create("unknown:///a.npy"), null, "connector");
    assertThatThrownBy(() -> SparkTensor.open(context, folder.resolve("none.npy").toUri()))
        .isInstanceOf(NoSuchFileException.class);
    try (SparkTensor data = SparkTensor.open(context, small)) {
      Files.delete(Path.of(small));
      assertThatThrownBy(() -> Survey.of(data))
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("storage that all machines share");
    }
  }

  @Test
  void cutsATerabyteIntoBlocksThatFitAnExecutor() {
    Shape shape = Shape.of(5000, 5000, 5000);
    List<Box> blocks = SparkTensor.cut(shape);
    assertThat(blocks.stream().mapToLong(Box::count).sum()).isEqualTo(shape.size());
    assertThat(blocks.stream().mapToInt(Box::count).max().orElseThrow()).isLessThan(9_000_000);
  }

  @Test
  void staysOnLoopbackWithNoWebPage() {
    SparkConf settings = context.getConf();
    assertThat(settings.get("spark.driver.bindAddress")).isEqualTo("127.0.0.1");
    assertThat(context.sc().uiWebUrl().isEmpty()).isTrue();
  }

  private URI save(String name, Tensor tensor) throws IOException {
    Tensors.write(folder.resolve(name), tensor);
    return folder.resolve(name).toUri();
  }

  private static URI inStore(Path file) {
    return URI.create("store://" + file.toUri().getRawPath());
  }

  private static void assertRefused(URI file, URI mask, String reason) {
    assertThatThrownBy(() -> SparkTensor.open(context, file, mask))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(reason);
  }

  private static void assertSame(Tensor actual, Tensor expected) {
    assertThat(actual.shape()).isEqualTo(expected.shape());
    assertThat(Arrays.mismatch(actual.toArray(), expected.toArray())).isEqualTo(-1);
  }
}

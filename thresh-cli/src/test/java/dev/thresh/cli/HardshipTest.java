package dev.thresh.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.thresh.cli.Child.Ended;
import dev.thresh.io.Tensors;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Shape;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Kills, full disks, little memory and unusable folders damage nothing and leave nothing. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(300)
class HardshipTest {
  private static final String BRIEF = " --max-iterations 3 --no-report";
  private static final String ENDLESS =
      "decompose in.npy -o out --method snn --eta 0.1 --tolerance 1e-300 --max-iterations 99999999";

  @TempDir Path folder;
  @TempDir Path elsewhere;

  @BeforeEach
  void writeInput() throws IOException {
    // Children then find OpenBLAS unpacked, whatever their limits.
    Blas.load();
    plant("in.npy", 20);
  }

  @Test
  void theNextCommandClearsUpAfterAKillButNotAfterALiveRun() throws Exception {
    Process running = startWriting();
    try {
      assertThat(run("decompose @in.npy -o @first").status()).isZero();
      assertThat(hidden()).hasSize(1);
    } finally {
      running.destroyForcibly().waitFor();
    }
    assertThat(folder.resolve("out")).doesNotExist();

    assertThat(run("decompose @in.npy -o @out").status()).isZero();
    assertThat(hidden()).isEmpty();
    assertThat(folder.resolve("out")).isDirectoryNotContaining("glob:**/.*");
  }

  @Test
  void anInterruptLeavesNothing() throws Exception {
    Process running = startWriting();
    running.toHandle().destroy();
    assertThat(Ended.of(running).said()).doesNotContain("thresh:");
    assertThat(folder.toFile().list()).containsExactly("in.npy");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "decompose in.npy -o old --force",
        "project old/model.npz in.npy --sample-mode 0 -o new",
        "repair in.npy -o old/lowrank.npy --force",
        "convert in.npy new.npz",
        "reconstruct old/model.npz -o new.nii"
      })
  void aFullDiskIsSaidAndChangesNothing(String command) throws Exception {
    run("decompose @in.npy -o @old --no-report");
    byte[] old = Files.readAllBytes(folder.resolve("old/lowrank.npy"));

    Ended ended = new Child(folder).withLargestFile(30).run(command);

    assertThat(ended.status()).isEqualTo(Exit.FAILED);
    assertThat(ended.said().lines().toList().getLast()).contains("disk is full");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("in.npy", "old");
    assertThat(folder.resolve("old")).isDirectoryNotContaining("glob:**/.*");
    assertThat(folder.resolve("old/lowrank.npy")).hasBinaryContent(old);
  }

  @Test
  void aFailedRunResumesToTheSameBytesOnTheSameJobAlone() throws Exception {
    Path input = plant("in.npy", 60);
    String command = "decompose @in.npy -o @out --no-report --resume";
    Child failing = new Child(folder).withLargestFile(1500);
    failing.withOption("-Dthresh.checkpoint.after=0").run(command.replace("@", ""));
    assertThat(hidden()).singleElement().asString().contains("checkpoint");

    assertThat(run(command + " --seed 1").said()).contains("other options");
    FileTime written = Files.getLastModifiedTime(input);
    Files.setLastModifiedTime(input, FileTime.fromMillis(0));
    assertThat(run(command).said()).contains("another input");
    Files.setLastModifiedTime(input, written);

    assertThat(run(command + " --threads 1").said()).contains("resuming");
    assertThat(hidden()).isEmpty();
    assertThat(run(command.replace("@out", "@fresh")).said()).contains("found no checkpoint");
    assertSameResults("out", "fresh");
  }

  @Test
  void aPackedInputLargerThanTheHeapGoesThroughScratchUnasked() throws Exception {
    assertThat(Files.size(plant("large.nii", 150))).isGreaterThan(25 << 20);
    Child cramped = new Child(folder).withOption("-Xmx24m");
    Ended ended = cramped.run("decompose large.nii -o out --threads 2 --quiet" + BRIEF);

    assertThat(ended.status()).as(ended.said()).isEqualTo(Exit.INCOMPLETE);
    run("decompose @large.nii -o @roomy" + BRIEF);
    assertThat(Files.mismatch(folder.resolve("out/sparse.nii"), folder.resolve("roomy/sparse.nii")))
        .isEqualTo(-1);
    assertThat(hidden()).isEmpty();
  }

  @Test
  void eightCommandsShareAnEmptyCache() throws Exception {
    List<Process> all = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      all.add(new Child(folder).withCache(elsewhere).start("decompose in.npy -o " + i + BRIEF));
    }
    for (int i = 0; i < all.size(); i++) {
      Ended ended = Ended.of(all.get(i));
      assertThat(ended.status()).as(ended.said()).isEqualTo(Exit.INCOMPLETE);
      assertSameResults("0", Integer.toString(i));
    }
    try (Stream<Path> cached = Files.walk(elsewhere)) {
      assertThat(cached.filter(Files::isRegularFile))
          .isNotEmpty()
          .allMatch(file -> file.getFileName().toString().startsWith("lib"));
    }
  }

  @Test
  void aCacheThatCannotBeWrittenIsDoneWithout() throws Exception {
    Child homeless = new Child(folder).withCache(folder.resolve("in.npy"));
    Ended ended = homeless.withOption("-Djava.io.tmpdir=" + elsewhere).run("decompose in.npy -o a");
    assertThat(ended.status()).as(ended.said()).isZero();
    assertThat(elsewhere).isEmptyDirectory();

    ended = homeless.withLargestFile(100).run("decompose in.npy -o b");
    assertThat(ended.status()).isEqualTo(Exit.FAILED);
    assertThat(ended.said()).startsWith("thresh: cannot load OpenBLAS").contains("XDG_CACHE_HOME");
  }

  @Test
  void ffmpegWithNoRoomToUnpackIsSaid() throws Exception {
    Child cramped = new Child(folder).withLargestFile(100).withOption("-Duser.home=" + elsewhere);
    Files.writeString(folder.resolve("in.avi"), "never opened");
    Ended ended = cramped.run("convert in.avi out.npy");
    assertThat(ended.status()).isEqualTo(Exit.FAILED);
    assertThat(ended.said()).startsWith("thresh: cannot load FFmpeg").hasLineCount(1);
  }

  @Test
  void aPipeIsNeverReplaced() throws Exception {
    assertThat(new ProcessBuilder("mkfifo", folder + "/pipe.npy").start().waitFor()).isZero();
    assertThat(run("convert @in.npy @pipe.npy --force").said()).contains("not a regular file");
  }

  @Test
  void aReadOnlyFolderIsRefused() throws IOException {
    Path locked = Files.createDirectory(folder.resolve("locked"));
    assertThat(locked.toFile().setWritable(false)).isTrue();
    assumeFalse(Files.isWritable(locked), "root may write anywhere");
    assertThat(run("decompose @in.npy -o @locked/out").said()).contains("is not writable");
  }

  @ParameterizedTest
  @CsvSource({
    "-o @in.npy/out, is a file",
    "-o @out --memory 500, such as 500m",
    "-o @out --memory 20m, 200m or more",
    "-o @out --scratch @none, --scratch",
    "-o store:///out, needs --spark",
    "-o @out --spark local --method snn, --spark does not apply",
    "-o @out --spark local, SPARK_HOME"
  })
  void refusesBeforeAnyWork(String options, String reason) {
    Ended ended = run("decompose @in.npy " + options);
    assertThat(ended.status()).isEqualTo(Exit.BAD_INPUT);
    assertThat(ended.said()).contains(reason);
    assertThat(folder.toFile().list()).containsExactly("in.npy");
  }

  private Path plant(String name, int side) throws IOException {
    var planted = new Planted(1);
    Path file = folder.resolve(name);
    Tensors.write(file, planted.spikes(planted.tucker(Shape.of(side, side, side), 2, 2, 2), 0.02));
    return file;
  }

  /** Returns once the command has its output files open. */
  private Process startWriting() throws IOException, InterruptedException {
    Process process = new Child(folder).start(ENDLESS);
    while (process.isAlive()) {
      try (Stream<Path> files = Files.walk(folder)) {
        if (files.anyMatch(file -> file.endsWith("sparse.npy"))) {
          return process;
        }
      }
      Thread.sleep(20);
    }
    throw new AssertionError(Ended.of(process).said());
  }

  /** Runs in this process, with {@code @} standing for the folder. */
  private Ended run(String arguments) {
    var said = new StringWriter();
    var err = new PrintWriter(said, true);
    Stream<String> words = Arrays.stream(arguments.split(" ", -1));
    String[] args = words.map(word -> word.replace("@", folder + "/")).toArray(String[]::new);
    return new Ended(Main.run(err, err, args), said.toString());
  }

  private String[] hidden() {
    return folder.toFile().list((_, name) -> name.startsWith("."));
  }

  private void assertSameResults(String one, String other) throws IOException {
    for (String part : List.of("lowrank.npy", "sparse.npy")) {
      assertThat(Files.mismatch(folder.resolve(one, part), folder.resolve(other, part)))
          .isEqualTo(-1);
    }
  }
}

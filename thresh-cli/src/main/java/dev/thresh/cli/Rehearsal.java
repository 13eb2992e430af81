package dev.thresh.cli;

import dev.thresh.io.Tensors;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs the usual commands on generated data while the JVM records the classes that they load and
 * the branches that they take. The launchers start later runs from that ahead-of-time cache.
 */
final class Rehearsal {
  private static final String IN_FOLDER = "@";

  /** The default method comes first and on the largest input, so that it shapes the profiles. */
  private static final List<String> COMMANDS =
      List.of(
          "decompose @double.npy -o @a --no-report",
          "decompose @single.npy -o @b",
          "decompose @scan.nii.gz -o @c",
          "repair @scan.nii.gz -o @repaired.nii.gz",
          "decompose @small.npy -o @snn --method snn --max-iterations 5",
          "decompose @small.npy -o @rstd --method rstd --max-iterations 5",
          "decompose @small.npy -o @cp --method cp --ranks 3 --max-iterations 5",
          "decompose @small.npy -o @hooi --method hooi --ranks 3,3,3",
          "project @hooi/model.npz @small.npy --sample-mode 0 -o @projected",
          "convert @small.npy @small.npz",
          "info @small.npy",
          "--help",
          "--version");

  private Rehearsal() {}

  /** Rehearses in the empty folder given. */
  public static void main(String[] args) throws IOException {
    run(Path.of(args[0])).forEach(System.err::println);
  }

  /** Returns the commands that failed. */
  static List<String> run(Path folder) throws IOException {
    writeInputs(folder);
    List<String> failed = new ArrayList<>();
    var silent = new PrintWriter(Writer.nullWriter());
    for (String command : COMMANDS) {
      String[] words = command.split(" ", -1);
      for (int i = 0; i < words.length; i++) {
        if (words[i].startsWith(IN_FOLDER)) {
          words[i] = folder.resolve(words[i].substring(IN_FOLDER.length())).toString();
        }
      }
      int status = Main.run(silent, silent, words);
      if (status != Exit.OK && status != Exit.INCOMPLETE) {
        failed.add(command);
      }
    }
    return failed;
  }

  private static void writeInputs(Path folder) throws IOException {
    var planted = new Planted(1);
    Tensor large = planted.spikes(planted.tucker(Shape.of(120, 130, 140), 5, 6, 7), 0.1);
    Tensor small = planted.spikes(planted.tucker(Shape.of(30, 30, 30), 3, 3, 3), 0.1);
    Tensors.write(folder.resolve("double.npy"), large);
    Tensors.write(folder.resolve("single.npy"), Tensor.copyOf(large, ElementType.FLOAT32));
    Tensors.write(folder.resolve("small.npy"), small);
  }
}

package dev.thresh.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.thresh.cli.demo.Samples;
import dev.thresh.io.Tensors;
import dev.thresh.io.WriteOptions;
import dev.thresh.io.picture.Pictures;
import dev.thresh.synthetic.PlantedCp;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs the usual commands on the demo's data while the JVM records the classes that they load and
 * the branches that they take. The launchers start later runs from that ahead-of-time cache.
 */
final class Rehearsal {
  /** The default method comes first and on the largest input, so that it shapes the profiles. */
  private static final List<String> COMMANDS =
      List.of(
          "decompose @cube.npy -o @double --no-report",
          "decompose @single.npy -o @single --no-report",
          "decompose @scan.nii.gz -o @scan --max-iterations 5",
          "decompose @cloth.png -o @cloth --max-iterations 3 --no-report",
          "decompose @readings.csv -o @table --max-iterations 3",
          "events @rides.csv -o @rides",
          "events @rides-today.csv -o @today --model @rides/model.npz --no-report",
          "repair @dated.csv -o @repaired.csv",
          // No workbook: with its libraries in the cache, every command starts later.
          "convert @matrix.txt @matrix.npy",
          "repair @scan.nii.gz -o @repaired.nii.gz",
          "repair @hills.png -o @repaired.png",
          "foreground @jpegs -o @street --no-previews --no-report",
          "decompose @new-slices.npy -o @snn --method snn --max-iterations 3 --no-report",
          "decompose @new-slices.npy -o @rstd --method rstd --max-iterations 3 --no-report",
          "decompose @symmetric.npy -o @cp --method cp --max-iterations 40 --no-report",
          "decompose @symmetric.npy -o @rtd --method rtd --no-report",
          "decompose @new-slices.npy -o @hooi --method hooi --ranks 3,3,3 --no-report",
          "project @double/model.npz @new-slices.npy --sample-mode 0 -o @new --no-report",
          "faces train @known.csv -o @faces.npz",
          "faces identify @faces.npz @unknown.csv -o @names.csv",
          "convert @symmetric.npy @copy.mat",
          "convert @copy.mat @copy.tif",
          "convert @ome.tif @ome.npy",
          "convert @copy.tif @copy.h5",
          "convert @copy.h5 @copy.npz --missing 0",
          "convert @readings.csv @copy.nc",
          "convert @copy.nc @again.nc",
          "info @copy.npz",
          "--help");

  private Rehearsal() {}

  /** Rehearses in the empty folder given, and ends as a command does. */
  public static void main(String[] args) throws IOException {
    run(Path.of(args[0])).forEach(System.err::println);
    Main.main(new String[] {"--version"});
  }

  /** Returns the commands that failed. */
  static List<String> run(Path folder) throws IOException {
    writeInputs(folder);
    List<String> failed = new ArrayList<>();
    var silent = new PrintWriter(Writer.nullWriter());
    for (String command : COMMANDS) {
      int status = Invocation.in(folder, command).run(silent, silent);
      if (status != Exit.OK && status != Exit.INCOMPLETE) {
        failed.add(command);
      }
    }
    return failed;
  }

  private static void writeInputs(Path folder) throws IOException {
    Samples.write(folder);
    Files.writeString(
        folder.resolve("dated.csv"),
        "day,a,b\n2024-01-31,1.5,2\n1 Feb 2024,,4\n2024-02-02,4.5,6\n");
    Files.writeString(folder.resolve("matrix.txt"), "# 2 x 4\n1.5e+00 2 3 1\n4 nan 6 5\n");
    Tensor cube = Tensors.read(folder.resolve("cube.npy"));
    Tensors.write(folder.resolve("single.npy"), Tensor.copyOf(cube, ElementType.FLOAT32));
    var planted = new PlantedCp(0);
    Tensor symmetric = planted.blocks(planted.orthogonal(30, 2, 1).toTensor(), 2, 6, 0.02);
    Tensors.write(folder.resolve("symmetric.npy"), symmetric);
    // Thresh writes no OME, so its own description makes way for one of the same length.
    Path ome = folder.resolve("ome.tif");
    Tensors.write(ome, Tensor.zeros(Shape.of(10, 10, 10, 10, 10), ElementType.UINT8));
    String tiff = Files.readString(ome, ISO_8859_1);
    Files.writeString(
        ome,
        tiff.replace("{\"shape\": [10, 10, 10, 10, 10]}", "<OME><Pixels SizeZ='10'/></OME>"),
        ISO_8859_1);
    Path jpegs = Files.createDirectory(folder.resolve("jpegs"));
    for (Path frame : Pictures.list(folder.resolve("street"))) {
      Path jpeg = jpegs.resolve(frame.getFileName() + ".jpg");
      Tensors.write(jpeg, Tensors.read(frame), WriteOptions.defaults().withLossy(true));
    }
    Files.copy(folder.resolve("hills.png"), jpegs.resolve("last.png"));
  }
}

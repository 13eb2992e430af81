package dev.thresh.cli;

import dev.thresh.apps.faces.FaceList;
import dev.thresh.apps.faces.FaceModel;
import dev.thresh.cli.output.Outputs;
import dev.thresh.io.picture.Pictures;
import dev.thresh.io.picture.Preview;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "clean",
    description = "Writes each face in a list without its shadows and highlights.",
    footer = {"", "Example:", "  thresh faces clean faces.npz known.csv -o cleaned"})
final class FacesCleanCommand implements Callable<Integer> {
  @Mixin FaceInputs in;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "DIR",
      description = "The folder for the grey PNG files, which are laid out like the originals.")
  Path out;

  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException {
    FaceList list = FaceInputs.read(in.list, in.text, in.missing, common.console());
    List<Path> pictures = list.paths().stream().map(p -> p.toAbsolutePath().normalize()).toList();
    // Guarding the pictures' folders guards the pictures, with far fewer comparisons.
    List<Path> inputs = new ArrayList<>(pictures.stream().map(Path::getParent).distinct().toList());
    inputs.addAll(List.of(in.list, in.model));
    List<String> names = names(pictures);
    try (Console console = common.console();
        Outputs outputs = common.outputs(inputs)) {
      Path folder = outputs.folder(out);
      FaceModel model = FaceModel.read(in.model, common.workers());
      FaceInputs.forEachPortion(
          list,
          common.workers(),
          console,
          (first, faces) -> {
            int row = first;
            for (Tensor face : model.clean(faces)) {
              Path file = folder.resolve(names.get(row++));
              Files.createDirectories(Objects.requireNonNull(file.getParent()));
              Pictures.writePng(file, Preview.frame(face, 0, 1, -1, new int[2], 0, 255));
            }
          });
      outputs.commit();
      model.provenance().doubts().forEach(console::warn);
      console.say("cleaned " + pictures.size() + " faces into " + out);
      return Exit.OK;
    }
  }

  /** Paths below the deepest folder that holds every picture, so that none leaves the output. */
  private static List<String> names(List<Path> pictures) {
    Path common = Objects.requireNonNull(pictures.getFirst().getParent());
    for (Path picture : pictures) {
      while (!picture.startsWith(common)) {
        common = Objects.requireNonNull(common.getParent());
      }
    }
    List<String> given = pictures.stream().map(common::relativize).map(Path::toString).toList();
    List<String> names =
        given.stream().map(name -> name.replaceFirst("\\.\\p{Alpha}\\w*$", "") + ".png").toList();
    boolean distinct = names.stream().distinct().count() == given.stream().distinct().count();
    return distinct ? names : given.stream().map(name -> name + ".png").toList();
  }
}

package dev.thresh.cli;

import dev.thresh.apps.faces.FaceList;
import dev.thresh.apps.faces.FaceModel;
import dev.thresh.apps.faces.FaceTrainer;
import dev.thresh.apps.faces.LabelledFace;
import dev.thresh.cli.output.Outputs;
import dev.thresh.tensor.Allocator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "train",
    description = "Learns the people in a list of cropped faces.",
    footer = {"", "Example:", "  thresh faces train known.csv -o faces.npz"})
final class FacesTrainCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "LIST",
      description = "A CSV file with the columns file, person and any factors (pose, light, ...).")
  Path in;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "MODEL",
      description = "The .npz file to write.")
  Path out;

  @Mixin EncodingOption text;
  @Mixin MissingOption missing;
  @Mixin SolverOptions solving;
  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException {
    FaceList list = FaceInputs.read(in, text, missing, common.console());
    List<Path> inputs = new ArrayList<>(list.paths());
    inputs.add(in);
    try (Console console = common.console();
        Outputs outputs = common.outputs(inputs)) {
      Path file = outputs.file(out);
      Consumer<String> warnings = warning -> console.warn("warning: " + warning);
      FaceTrainer trainer =
          FaceTrainer.defaults()
              .with(solving.settings(common, console, Allocator.memory()))
              .withWarnings(warnings);
      List<LabelledFace> faces = list.labelled(common.workers(), warnings);
      FaceModel model = trainer.train(faces);
      model.write(file);
      outputs.commit();
      console.say(
          "learned %d people from %d faces, as a %s tensor of ranks %s; the model is %s"
              .formatted(
                  model.people().size(),
                  faces.size(),
                  model.tucker().shape(),
                  Arrays.toString(model.tucker().ranks()),
                  out));
      return Exit.OK;
    }
  }
}

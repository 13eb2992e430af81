package dev.thresh.cli;

import dev.thresh.BadInputException;
import dev.thresh.cli.output.Outputs;
import dev.thresh.io.ModelFile;
import dev.thresh.io.TensorWriter;
import dev.thresh.io.Tensors;
import dev.thresh.io.WriteOptions;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "reconstruct",
    description = "Rebuilds the tensor that a saved model stands for, or a range of its slices.",
    footer = {"", "Example:", "  thresh reconstruct out/model.npz --slices 10:20 -o part.npy"})
final class ReconstructCommand implements Callable<Integer> {
  @Parameters(paramLabel = "MODEL", description = "A model.npz, or the folder that holds it.")
  Path in;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "OUT",
      description = "The file to write; its extension chooses the format.")
  Path out;

  @Option(
      names = "--slices",
      paramLabel = "FROM:TO",
      description = "As in NumPy: from 0, without TO, and either may be left out. Or one index.")
  String slices = ":";

  @Option(names = "--mode", paramLabel = "K", description = "The mode of --slices. Default: 0.")
  int mode;

  @Option(
      names = "--precision",
      paramLabel = "single|double",
      description = "Default: single if that held the original data exactly.")
  @Nullable Precision precision;

  @Mixin LossyOption lossy;
  @Mixin MemoryOptions memory;
  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException {
    try (Console console = common.console();
        Outputs outputs = common.outputs(List.of(ModelFile.locate(in)))) {
      Path file = outputs.file(out);
      ModelFile saved = ModelFile.read(in);
      Box box = box(saved.model().shape());
      Precision chosen =
          Objects.requireNonNullElse(precision, saved.provenance().dataType().precision());
      ElementType type = ElementType.of(chosen);
      var options =
          new WriteOptions(
              saved.metadataOf(box), lossy.allowed, memory.allocator(out), common.workers());
      Tensors.checkWritable(out, box.shape(), type, options);
      try (TensorWriter writer = Tensors.create(file, box.shape(), type, options)) {
        saved.model().writeTo(box, writer, chosen, common.workers());
        writer.finish();
      }
      outputs.commit();
      saved.provenance().doubts().forEach(console::warn);
      console.say("wrote " + box.shape() + " entries to " + out);
      return Exit.OK;
    }
  }

  private Box box(Shape shape) {
    if (mode < 0 || mode >= shape.order()) {
      throw new BadInputException(
          "--mode must be 0 to %d for a %s model, not %d"
              .formatted(shape.order() - 1, shape, mode));
    }
    int length = shape.length(mode);
    Matcher range = Pattern.compile("(-?\\d{1,18})?(:(-?\\d{1,18})?)?").matcher(slices);
    if (range.matches()) {
      long from = index(range.group(1), 0, length);
      long to = range.group(2) == null ? from + 1 : index(range.group(3), length, length);
      if (0 <= from && from < to && to <= length) {
        return Box.whole(shape).with(mode, (int) from, (int) to);
      }
    }
    throw new BadInputException(
        "--slices %s is no range of mode %d; give FROM:TO within 0:%d"
            .formatted(slices, mode, length));
  }

  /** A negative index counts from the end. */
  private static long index(@Nullable String text, int otherwise, int length) {
    long index = text == null ? otherwise : Long.parseLong(text);
    return index < 0 ? index + length : index;
  }
}

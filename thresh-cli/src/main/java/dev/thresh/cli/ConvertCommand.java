package dev.thresh.cli;

import dev.thresh.cli.output.Outputs;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.Tensors;
import dev.thresh.io.WriteOptions;
import dev.thresh.tensor.Allocator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "convert",
    description = "Writes a tensor in another format, keeping its geometry, labels or frame rate.",
    footer = {"", "Example:", "  thresh convert scan.mat scan.nii.gz --variable volume"})
final class ConvertCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "IN", description = "A file, or a folder of images.")
  Path in;

  @Parameters(
      index = "1",
      paramLabel = "OUT",
      description = "Its extension chooses the format; with none, it is a new folder of PNG files.")
  Path out;

  @Mixin LossyOption lossy;
  @Mixin InputOptions input;
  @Mixin FoldOption fold;
  @Mixin MemoryOptions memory;
  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException {
    try (Outputs outputs = common.outputs(List.of(in))) {
      Tensors.checkFormat(out, lossy.allowed);
      Path staged = outputs.file(out);
      Allocator room = memory.allocator(out);
      TensorFile flat =
          input.read(in, new ReadOptions("", room, common.workers()), common.console());
      TensorFile read = fold.apply(flat, input, common.console());
      var options = new WriteOptions(read.metadata(), lossy.allowed, room, common.workers());
      Tensors.write(staged, read.tensor(), options);
      outputs.commit();
      common.console().say("wrote " + read.tensor().shape() + " entries to " + out);
    }
    return input.conclude(Exit.OK);
  }
}

package dev.thresh.cli;

import dev.thresh.io.TensorFile;
import dev.thresh.io.calendar.Cycle;
import dev.thresh.io.calendar.Folding;
import dev.thresh.tensor.Shape;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that turns a table's time column into calendar modes. */
final class FoldOption {
  @Option(
      names = "--fold",
      paramLabel = "CYCLE",
      split = ",",
      description = "Fold a table's times by minute, hour, day, week or year, as in day,week.")
  @Nullable List<Cycle> cycles;

  /** What was read, folded if that was asked for. */
  TensorFile apply(TensorFile read, InputOptions input, Console console) {
    if (cycles == null) {
      return read;
    }
    Shape flat = read.tensor().shape();
    Folding folding = Folding.of(flat, read.metadata(), input.table.dateOrder, cycles);
    console.say("time is folded into " + folding + "; shape " + folding.shape());
    return new TensorFile(folding.fold(read.tensor()), folding.fold(read.metadata()));
  }
}

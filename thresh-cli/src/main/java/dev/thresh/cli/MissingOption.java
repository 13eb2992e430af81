package dev.thresh.cli;

import dev.thresh.Workers;
import dev.thresh.io.format.Labels;
import dev.thresh.sweep.summary.Statistics;
import dev.thresh.tensor.Tensor;
import java.util.OptionalDouble;
import picocli.CommandLine.Option;

/** The values that stand for "not measured" in a command's input. */
final class MissingOption {
  @Option(
      names = "--missing",
      paramLabel = "VALUE",
      description = "A value that stands for 'not measured', such as 0 or -9999. May be repeated.")
  double[] values = {};

  /** Warns if the option matched nothing, or was not given for what look like dropouts. */
  void review(Tensor read, Workers workers, Console console) {
    if (values.length == 0) {
      OptionalDouble suspect = Dropouts.find(read);
      if (suspect.isPresent()) {
        String value = Labels.of(suspect.getAsDouble(), read.type());
        console.warn(
            "long runs of %s look like dropouts; if they were not measured, add --missing %s"
                .formatted(value, value));
      }
    } else if (!read.type().isFloating() || Statistics.of(read, workers).missing() == 0) {
      console.warn("no entry has the value given to --missing");
    }
  }
}

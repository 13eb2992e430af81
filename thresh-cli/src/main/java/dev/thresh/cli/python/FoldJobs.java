package dev.thresh.cli.python;

import dev.thresh.BadInputException;
import dev.thresh.io.Axis;
import dev.thresh.io.Metadata;
import dev.thresh.io.calendar.Cycle;
import dev.thresh.io.calendar.Folding;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Calendar modes for Python, as {@code --fold} makes them. */
public final class FoldJobs {
  private FoldJobs() {}

  /**
   * Gives the folded values, their shape, the first calendar mode, those modes' names and labels,
   * and each flat entry's offset among the folded ones.
   */
  public static PythonJob fold(NumpyArray data, String[][] axes, String[] cycles) {
    return new PythonJob(_ -> {
      Metadata flat = Parts.metadata(axes);
      List<Cycle> chosen = Stream.of(cycles).map(FoldJobs::cycle).toList();
      Folding folding = Folding.of(data.tensor.shape(), flat, null, chosen);
      Shape shape = folding.shape();
      double[] values = folding.fold(data.tensor).toArray();
      double[] offsets = IntStream.range(0, values.length).asDoubleStream().toArray();
      Metadata folded = folding.fold(flat);
      List<Axis> calendar =
          IntStream.rangeClosed(folding.mode(), folding.mode() + folding.cycles().size())
              .mapToObj(mode -> folded.axis(mode).orElseThrow())
              .toList();
      return Map.of(
          "values", values,
          "shape", Arrays.stream(shape.lengths()).boxed().toList(),
          "mode", folding.mode(),
          "names", calendar.stream().map(Axis::name).toList(),
          "labels", calendar.stream().map(Axis::labels).toList(),
          "offsets", folding.unfold(Tensor.wrap(offsets, shape.lengths())).toArray());
    });
  }

  private static Cycle cycle(String name) {
    List<Cycle> all = List.of(Cycle.values());
    return all.stream()
        .filter(cycle -> cycle.toString().equalsIgnoreCase(name.strip()))
        .findFirst()
        .orElseThrow(
            () -> new BadInputException("cannot fold by '" + name + "'; choose among " + all));
  }
}

package dev.thresh.cli.python;

import dev.thresh.Workers;
import dev.thresh.io.Axis;
import dev.thresh.io.ModelFile;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Projection;
import dev.thresh.model.Projector;
import dev.thresh.model.SampleFit;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A model that was read from its file. */
public final class SavedModel {
  private final ModelFile saved;
  private final Map<Integer, Projector> projectors = new ConcurrentHashMap<>();

  SavedModel(ModelFile saved) {
    this.saved = saved;
  }

  /** Its shape and ranks, and each mode's name and labels, which are empty if it has none. */
  public Map<String, Object> summary() {
    List<Axis> axes =
        IntStream.range(0, saved.model().shape().order())
            .mapToObj(mode -> saved.metadata().axis(mode).orElse(new Axis("", List.of())))
            .toList();
    return Map.of(
        "shape",
        Arrays.stream(saved.model().shape().lengths()).boxed().toList(),
        "ranks",
        Arrays.stream(saved.model().ranks()).boxed().toList(),
        "doubts",
        saved.provenance().doubts(),
        "names",
        axes.stream().map(Axis::name).toList(),
        "labels",
        axes.stream().map(Axis::labels).toList());
  }

  /** Fills an array with the model's tensor. */
  public PythonJob reconstruct(NumpyArray into) {
    return new PythonJob(_ -> {
      Box whole = Box.whole(saved.model().shape());
      saved.model().writeTo(whole, into.tensor, Precision.DOUBLE, Workers.all());
      return true;
    });
  }

  /** Gives the {@link Parts} of new samples, their coefficients and how each fits. */
  public PythonJob project(NumpyArray samples, int mode, int threads) {
    return new PythonJob(job -> {
      Projection result =
          projectors
              .computeIfAbsent(mode, _ -> Projector.of(saved.model(), mode))
              .withThreads(threads)
              .project(samples.tensor, job::reportShare);
      return Map.of(
          "parts", new Parts(result.decomposition()),
          "coefficients", Tensor.copyOf(result.coefficients()).toArray(),
          "samples", result.samples().stream().flatMapToDouble(SavedModel::row).toArray());
    });
  }

  private static DoubleStream row(SampleFit fit) {
    return DoubleStream.of(
        fit.anomaly(),
        fit.outlierShare(),
        fit.noiseLevel(),
        fit.observed(),
        fit.determined() ? 1 : 0);
  }
}

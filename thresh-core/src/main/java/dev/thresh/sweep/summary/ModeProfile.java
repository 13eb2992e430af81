package dev.thresh.sweep.summary;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.util.Arrays;
import java.util.List;

/**
 * How fast the singular values of one unfolding fall: a first look at a tensor of any size, with
 * gaps or without. Outliers flatten it, which is why the solvers do not take their ranks from it.
 *
 * @param values the singular values as shares of the largest, in descending order
 * @param slices how many of the mode's slices they come from
 */
public record ModeProfile(List<Double> values, int slices) {
  /** A longer mode is sampled at even steps: this bounds the time and the memory. */
  public static final int MAX_SLICES = 1024;

  /** Copies the values. */
  public ModeProfile {
    values = List.copyOf(values);
  }

  /** The profile of a mode, with the mean in place of entries that are missing or infinite. */
  public static ModeProfile of(
      TensorSource tensor, int mode, Statistics statistics, Workers workers) {
    int slices = Math.min(MAX_SLICES, tensor.shape().length(mode));
    double largest = Math.max(-statistics.min(), statistics.max());
    if (!(largest > 0)) {
      return new ModeProfile(List.of(), slices);
    }
    var view =
        new Filled(tensor, tensor.shape().with(mode, slices), mode, statistics.mean(), largest);
    double[] values = new Algebra(workers).spectrum(view, mode).values();
    return new ModeProfile(
        Arrays.stream(values).filter(v -> v > 0).mapToObj(v -> v / values[0]).toList(), slices);
  }

  /** The fewest leading values whose squares make up a share of the sum of all their squares. */
  public int rankFor(double energyShare) {
    double total = values.stream().mapToDouble(value -> value * value).sum();
    int rank = 0;
    for (double held = 0; rank < values.size() && held < energyShare * total; rank++) {
      held += values.get(rank) * values.get(rank);
    }
    return rank;
  }

  /** Evenly spaced slices, with their gaps filled, in units that no Gram matrix overflows. */
  private record Filled(TensorSource whole, Shape shape, int mode, double fill, double unit)
      implements TensorSource {
    @Override
    public ElementType type() {
      return ElementType.FLOAT64;
    }

    @Override
    public void read(long offset, Buffer into, int at, int count) {
      long stride = shape.stride(mode);
      long length = whole.shape().length(mode);
      int kept = shape.length(mode);
      for (int done = 0, run; done < count; done += run) {
        long fibre = (offset + done) / stride;
        long within = (offset + done) % stride;
        run = kept == length ? count : (int) Math.min(count - done, stride - within);
        long slice = fibre / kept * length + fibre % kept * length / kept;
        whole.read(slice * stride + within, into, at + done, run);
      }
      for (int i = at; i < at + count; i++) {
        into.set(i, (Double.isFinite(into.get(i)) ? into.get(i) : fill) / unit);
      }
    }
  }
}

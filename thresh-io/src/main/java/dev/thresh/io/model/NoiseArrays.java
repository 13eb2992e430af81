package dev.thresh.io.model;

import dev.thresh.io.format.Reading;
import dev.thresh.io.numpy.NpzReader;
import dev.thresh.io.numpy.NpzWriter;
import dev.thresh.linalg.kernel.NoiseKernels;
import dev.thresh.noise.Noise;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.modes.Separable;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The arrays of a model's noise in a model file. Files of the first release have none. */
public final class NoiseArrays {
  private static final String NUMBERS = "noise_curve";
  private static final String SLICES = "noise_factor_";
  private static final int COUNT = 7;

  private NoiseArrays() {}

  /** Writes nothing for no noise. */
  public static void write(@Nullable Noise noise, NpzWriter npz) throws IOException {
    if (noise == null) {
      return;
    }
    NoiseKernels.Curve curve = noise.curve();
    double[] numbers = {
      noise.unit(),
      curve.origin(),
      curve.constant(),
      curve.linear(),
      curve.quadratic(),
      noise.floor(),
      noise.rounding()
    };
    npz.put(NUMBERS, Tensor.wrap(numbers, COUNT));
    Shape shape = noise.slices().shape();
    for (int mode = 0; mode < shape.order(); mode++) {
      npz.put(SLICES + mode, Tensor.wrap(noise.slices().mode(mode), shape.length(mode)));
    }
  }

  /** The noise of a model of this shape, if the file has one. */
  public static @Nullable Noise read(NpzReader npz, Shape shape) throws IOException {
    if (!npz.names().contains(NUMBERS)) {
      return null;
    }
    double[] numbers = vector(npz, NUMBERS, COUNT);
    double[][] factors = new double[shape.order()][];
    boolean sound = numbers[0] > 0 && numbers[2] + numbers[5] > 0;
    for (int mode = 0; mode < factors.length; mode++) {
      factors[mode] = vector(npz, SLICES + mode, shape.length(mode));
      sound &= Arrays.stream(factors[mode]).allMatch(factor -> factor > 0);
    }
    if (!sound || Arrays.stream(numbers, 2, COUNT).anyMatch(number -> number < 0)) {
      throw Reading.damaged("its noise has a variance that is not positive");
    }
    var curve = new NoiseKernels.Curve(numbers[1], numbers[2], numbers[3], numbers[4]);
    return new Noise(
        numbers[0],
        Separable.ofModes(factors.length, mode -> factors[mode]),
        curve,
        numbers[5],
        numbers[6]);
  }

  private static double[] vector(NpzReader npz, String name, int length) throws IOException {
    double[] values = ModelArrays.finite(npz, name).toArray();
    if (values.length != length) {
      throw Reading.damaged("'" + name + "' has " + values.length + " numbers, not " + length);
    }
    return values;
  }
}

package dev.thresh.apps.faces;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.tensor.Shape;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Maps of a face that light changes little: for each of four directions, its bright lines, its dark
 * lines and its Gabor energy, all in log brightness and relative to the contrast nearby. Light
 * changes the slopes of a face, and so its gradients, much more than its ridges and valleys.
 *
 * <p>Saved models hold weights for these maps, so a change here needs a new format version.
 */
final class Ridges {
  /** Faces are compared at this many pixels a side, whatever their size. */
  static final int SIDE = 32;

  static final Shape SIZE = Shape.of(SIDE, SIDE);

  private static final int DIRECTIONS = 4;
  static final int CHANNELS = 3 * DIRECTIONS;
  private static final int PIXELS = SIDE * SIDE;

  /** In pixels: about an eye and its brow. */
  private static final double WAVELENGTH = 5;

  /** The deviation of the filter's envelope: short, so that it sees a single line. */
  private static final double ENVELOPE = 0.35 * WAVELENGTH;

  private static final int REACH = 4;

  /** The deviation, in pixels, of the neighbourhood whose contrast a response is measured by. */
  private static final double NEIGHBOURHOOD = 2;

  /** Added to the brightness, as a share of its mean, so that the logarithm spares deep shadow. */
  private static final float DARKNESS = 0.1f;

  /** Contrast below this, in log brightness, is noise and is not amplified further. */
  private static final float LEAST_CONTRAST = 0.002f;

  private static final Matrix BLUR = Resampling.gaussian(SIDE, SIDE, i -> i, NEIGHBOURHOOD);
  private static final Wave FLAT = Wave.of(0);
  private static final List<Gabor> FILTERS =
      IntStream.range(0, DIRECTIONS).mapToObj(k -> Gabor.of(Math.PI * k / DIRECTIONS)).toList();

  private Ridges() {}

  /** One side of a Gabor filter, which is separable as a complex function. */
  private record Wave(Matrix cosine, Matrix sine, double mean) {
    static Wave of(double frequency) {
      double[] cosine = new double[2 * REACH + 1];
      double[] sine = new double[cosine.length];
      double total = 0;
      for (int x = -REACH; x <= REACH; x++) {
        total += Resampling.bell(x / ENVELOPE);
      }
      double mean = 0;
      for (int x = -REACH; x <= REACH; x++) {
        cosine[x + REACH] = Resampling.bell(x / ENVELOPE) / total * Math.cos(frequency * x);
        sine[x + REACH] = Resampling.bell(x / ENVELOPE) / total * Math.sin(frequency * x);
        mean += cosine[x + REACH];
      }
      return new Wave(
          Resampling.convolution(SIDE, cosine), Resampling.convolution(SIDE, sine), mean);
    }
  }

  private record Gabor(Wave down, Wave across) {
    static Gabor of(double angle) {
      double frequency = 2 * Math.PI / WAVELENGTH;
      return new Gabor(Wave.of(frequency * Math.sin(angle)), Wave.of(frequency * Math.cos(angle)));
    }

    /** Writes the even response, which is blind to a constant, and the odd one. */
    void apply(Matrix picture, Matrix smooth, Matrix even, Matrix odd) {
      Matrix cosine = down.cosine.times(picture);
      Matrix sine = down.sine.times(picture);
      smooth.copyTo(even);
      Blas.gemm(1, cosine, across.cosine.transpose(), -down.mean * across.mean, even);
      Blas.gemm(-1, sine, across.sine.transpose(), 1, even);
      Blas.gemm(1, sine, across.cosine.transpose(), 0, odd);
      Blas.gemm(1, cosine, across.sine.transpose(), 1, odd);
    }
  }

  /** The maps of a picture of {@link #SIZE}, one below another. */
  static Matrix of(Matrix picture) {
    Matrix logarithm = logarithm(picture);
    Matrix smooth = FLAT.cosine.times(logarithm).times(FLAT.cosine.transpose());
    float[] maps = new float[CHANNELS * PIXELS];
    Matrix contrast = Matrix.zeros(Precision.SINGLE, SIDE, SIDE);
    for (int k = 0; k < DIRECTIONS; k++) {
      FILTERS.get(k).apply(logarithm, smooth, map(maps, 3 * k), map(maps, 3 * k + 1));
      addEnergy(maps, 3 * k * PIXELS, contrast.buffer().floats());
    }
    float[] energy = contrast.buffer().floats();
    for (int i = 0; i < PIXELS; i++) {
      energy[i] = (float) Math.sqrt(energy[i] / DIRECTIONS);
    }
    float[] nearby = BLUR.times(contrast).times(BLUR.transpose()).buffer().floats();
    for (int k = 0; k < DIRECTIONS; k++) {
      normalise(maps, 3 * k * PIXELS, nearby);
    }
    return Matrix.of(Buffer.wrap(maps), CHANNELS * SIDE, SIDE);
  }

  private static Matrix logarithm(Matrix picture) {
    Matrix result = picture.copy();
    float[] values = result.buffer().floats();
    double sum = Float.MIN_NORMAL;
    for (float value : values) {
      sum += value;
    }
    for (int i = 0; i < PIXELS; i++) {
      values[i] = (float) Math.log(values[i] * PIXELS / sum + DARKNESS);
    }
    return result;
  }

  private static Matrix map(float[] maps, int channel) {
    return Matrix.of(Buffer.wrap(maps), channel * PIXELS, SIDE, SIDE);
  }

  private static void addEnergy(float[] maps, int start, float[] total) {
    for (int i = 0; i < PIXELS; i++) {
      float even = maps[start + i];
      float odd = maps[start + PIXELS + i];
      total[i] += even * even + odd * odd;
    }
  }

  /** Turns one direction's even and odd responses into its three maps. */
  private static void normalise(float[] maps, int start, float[] contrast) {
    for (int i = 0; i < PIXELS; i++) {
      float gain = 1 / (contrast[i] + LEAST_CONTRAST);
      float even = gain * maps[start + i];
      float odd = gain * maps[start + PIXELS + i];
      maps[start + i] = Math.max(even, 0);
      maps[start + PIXELS + i] = Math.max(-even, 0);
      maps[start + 2 * PIXELS + i] = even * even + odd * odd;
    }
  }
}

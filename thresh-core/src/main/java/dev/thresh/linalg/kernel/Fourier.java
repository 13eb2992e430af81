package dev.thresh.linalg.kernel;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;

/**
 * The discrete Fourier transform of real sequences as an orthogonal matrix, which gemm applies
 * faster than an FFT at the lengths of a tensor's modes. Each frequency up to half the length has a
 * row for its real part and, unless it is always real, the next for its imaginary part.
 *
 * @param length the length of the sequences
 */
public record Fourier(int length) {
  /** How many frequencies there are, not counting conjugates. */
  public int frequencies() {
    return length / 2 + 1;
  }

  /** The row of a frequency's real part. */
  public int row(int frequency) {
    return Math.max(0, 2 * frequency - 1);
  }

  /** 1 for a frequency that is real, 2 for one that is complex and stands for its conjugate too. */
  public int parts(int frequency) {
    return frequency == 0 || 2 * frequency == length ? 1 : 2;
  }

  /** A frequency's rows give the usual, unnormalised coefficient times this. */
  public double gain(int frequency) {
    return Math.sqrt(parts(frequency) / (double) length);
  }

  /** The transform, whose transpose is its inverse. */
  public Matrix matrix() {
    double[] cosines = new double[length];
    double[] sines = new double[length];
    for (int t = 0; t < length; t++) {
      cosines[t] = Math.cos(2 * Math.PI * t / length);
      sines[t] = Math.sin(2 * Math.PI * t / length);
    }
    Matrix matrix = Matrix.zeros(Precision.DOUBLE, length, length);
    for (int frequency = 0; frequency < frequencies(); frequency++) {
      double gain = gain(frequency);
      for (int t = 0; t < length; t++) {
        int phase = (int) ((long) frequency * t % length);
        matrix.set(row(frequency), t, gain * cosines[phase]);
        if (parts(frequency) == 2) {
          matrix.set(row(frequency) + 1, t, -gain * sines[phase]);
        }
      }
    }
    return matrix;
  }
}

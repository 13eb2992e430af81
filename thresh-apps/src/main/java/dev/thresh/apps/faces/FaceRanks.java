package dev.thresh.apps.faces;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Spectrum;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Reads the ranks of a {@link FaceGrid}'s tensor from its spectra. Ranks that keep all that is
 * above the noise would keep the shadows too, since a shadow is the same for most people.
 */
final class FaceRanks {
  /** The share of the sum of the singular values that rows and columns keep, as in the paper. */
  private static final double IMAGE_SHARE = 0.95;

  /**
   * The share of the energy beyond its mean that a factor keeps: for light, the smooth shading but
   * not the edges of shadows.
   */
  private static final double FACTOR_SHARE = 0.97;

  /** The most basis pictures of a person: a sixteenth of the pixels, so that fits stay robust. */
  private static final int MOST_PATTERNS = 64;

  /** In larger pictures, what lies beyond this rank is mostly grain, and costs the most time. */
  private static final int MOST_IMAGE_RANK = 36;

  private FaceRanks() {}

  static int[] of(Tensor faces, Algebra algebra) {
    Shape shape = faces.shape();
    int person = shape.order() - 3;
    Tensor present = presence(faces);
    var filled = new ZeroFilled(faces);
    int[] ranks = new int[shape.order()];
    List<double[]> energies = new ArrayList<>();
    for (int mode = 0; mode < person; mode++) {
      double[] values = pairwise(algebra.gram(filled, mode), algebra.gram(present, mode));
      energies.add(Arrays.stream(values).map(value -> value * value).toArray());
      double[] variation = Arrays.copyOfRange(energies.getLast(), 1, values.length);
      ranks[mode] = 1 + countHolding(variation, FACTOR_SHARE);
    }
    double facesEach = algebra.sumOfMagnitudes(present) / shape.length(person);
    trim(ranks, energies, Math.clamp(Math.round(facesEach), 1, MOST_PATTERNS));
    for (int mode = person + 1; mode < shape.order(); mode++) {
      int holding = countHolding(algebra.spectrum(filled, mode).values(), IMAGE_SHARE);
      ranks[mode] = Math.clamp(holding, 1, MOST_IMAGE_RANK);
    }
    // Everyone keeps a direction of their own, as far as the other modes leave room.
    ranks[person] = shape.length(person);
    for (int mode = 0; mode < ranks.length; mode++) {
      ranks[mode] = Shape.of(ranks).fullRank(mode);
    }
    return ranks;
  }

  /** 1 for each combination that has a face, else 0. */
  private static Tensor presence(Tensor faces) {
    Shape grid = Shape.of(Arrays.copyOf(faces.shape().lengths(), faces.shape().order() - 2));
    Buffer flags = Buffer.zeros(Precision.DOUBLE, grid.size());
    for (int cell = 0; cell < flags.length(); cell++) {
      faces.read(cell * faces.shape().stride(grid.order() - 1), flags, cell, 1);
      flags.set(cell, Double.isNaN(flags.get(cell)) ? 0 : 1);
    }
    return Tensor.wrap(flags, grid);
  }

  /** The singular values, with each pair of levels compared only where both have a face. */
  private static double[] pairwise(Matrix sums, Matrix counts) {
    for (int i = 0; i < sums.rows(); i++) {
      for (int j = 0; j <= i; j++) {
        sums.set(i, j, sums.get(i, j) / Math.max(1, counts.get(i, j)));
      }
    }
    return Spectrum.ofGram(sums).values();
  }

  private static int countHolding(double[] descending, double share) {
    double missing = share * Arrays.stream(descending).sum();
    int count = 0;
    while (missing > 0 && count < descending.length) {
      missing -= descending[count++];
    }
    return count;
  }

  /** Drops the factors' weakest directions until a person has no more basis pictures than this. */
  private static void trim(int[] ranks, List<double[]> energies, int patterns) {
    while (Arrays.stream(ranks, 0, energies.size()).asDoubleStream().reduce(1, (a, b) -> a * b)
        > patterns) {
      int weakest = 0;
      double least = Double.POSITIVE_INFINITY;
      for (int mode = 0; mode < energies.size(); mode++) {
        double share =
            energies.get(mode)[ranks[mode] - 1] / (energies.get(mode)[0] + Double.MIN_NORMAL);
        if (ranks[mode] > 1 && share < least) {
          weakest = mode;
          least = share;
        }
      }
      ranks[weakest]--;
    }
  }

  private record ZeroFilled(Tensor source) implements TensorSource {
    @Override
    public Shape shape() {
      return source.shape();
    }

    @Override
    public ElementType type() {
      return source.type();
    }

    @Override
    public void read(long offset, Buffer into, int at, int count) {
      source.read(offset, into, at, count);
      for (int i = at; i < at + count; i++) {
        into.set(i, Double.isNaN(into.get(i)) ? 0 : into.get(i));
      }
    }
  }
}

package dev.thresh.apps.faces;

import dev.thresh.linalg.Matrix;
import dev.thresh.model.Tucker;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Spectrum;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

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

  /**
   * The higher-order SVD of a tensor with no missing entry, cut to those ranks.
   *
   * @param facesEach how many faces the fit will see of each person, and so can tell apart
   */
  static Tucker truncate(Tensor faces, double facesEach, Algebra algebra) {
    List<Spectrum> spectra =
        IntStream.range(0, faces.shape().order())
            .mapToObj(mode -> algebra.spectrum(faces, mode))
            .toList();
    int[] ranks = ranks(faces.shape(), spectra, facesEach);
    List<Matrix> factors = new ArrayList<>();
    Tensor core = faces;
    for (int mode = 0; mode < ranks.length; mode++) {
      factors.add(spectra.get(mode).vectors().columns(0, ranks[mode]).copy());
      core = algebra.multiply(core, factors.getLast().transpose(), mode);
    }
    return new Tucker(core, factors);
  }

  private static int[] ranks(Shape shape, List<Spectrum> spectra, double facesEach) {
    int person = shape.order() - 3;

    int[] ranks = new int[shape.order()];
    List<double[]> energies = new ArrayList<>();
    for (int mode = 0; mode < person; mode++) {
      double[] values = spectra.get(mode).values();
      energies.add(Arrays.stream(values).map(value -> value * value).toArray());
      double[] variation = Arrays.copyOfRange(energies.getLast(), 1, values.length);
      ranks[mode] = 1 + countHolding(variation, FACTOR_SHARE);
    }
    trim(ranks, energies, Math.clamp(Math.round(facesEach), 1, MOST_PATTERNS));
    for (int mode = person + 1; mode < shape.order(); mode++) {
      int holding = countHolding(spectra.get(mode).values(), IMAGE_SHARE);
      ranks[mode] = Math.clamp(holding, 1, MOST_IMAGE_RANK);
    }
    // Everyone keeps a direction of their own, as far as the other modes leave room.
    ranks[person] = shape.length(person);
    for (int mode = 0; mode < ranks.length; mode++) {
      ranks[mode] = Shape.of(ranks).fullRank(mode);
    }
    return ranks;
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
}

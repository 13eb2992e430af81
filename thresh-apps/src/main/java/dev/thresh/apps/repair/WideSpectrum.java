package dev.thresh.apps.repair;

import dev.thresh.Workers;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The prior of a wide window: independent Gaussian coefficients in a basis for each mode. Bases and
 * variances are learned from complete samples of the window. Not thread-safe.
 */
final class WideSpectrum {
  /** What is known of a mode before its basis is learned. */
  enum Role {
    /** Its slices are too many to learn a basis for, and are independent samples. */
    SAMPLES,
    /** It is ordered, and too few entries are known to improve on cosines. */
    COSINES,
    /** It is ordered, so that directions which the data cannot tell apart become cosines. */
    ORDERED,
    LIST
  }

  private static final int POOLING_RADIUS = 2;

  /**
   * A basis is learned with the other modes whitened, so that more than their first vectors have a
   * say. Beyond this factor the strongest directions would lose their accuracy.
   */
  private static final double MAX_WHITENING = 4;

  private static final Workers ALONE = new Workers(1);
  private static final Algebra ALGEBRA = new Algebra(ALONE);

  private final int[] lengths;
  private final Role[] roles;
  private final ModeProducts products;
  private final @Nullable Basis[] bases;
  private final @Nullable Matrix[] whitening;
  private final Matrix[] colouring;

  WideSpectrum(int[] lengths, Role[] roles) {
    this.lengths = lengths;
    this.roles = roles;
    products = new ModeProducts(lengths);
    bases = new Basis[roles.length];
    whitening = new Matrix[roles.length];
    colouring = new Matrix[roles.length];
  }

  /** Cosines along every mode, with nothing to learn. */
  static WideSpectrum cosines(int[] lengths) {
    var spectrum = new WideSpectrum(lengths, new Role[lengths.length]);
    Arrays.setAll(spectrum.bases, mode -> Basis.cosines(lengths[mode]));
    return spectrum;
  }

  /** Learns from a sample, and gives the variance of each coefficient. */
  void learn(float[] sample, float[] variances) {
    products.apply(sample, mode -> whitening[mode], variances);
    for (int mode = 0; mode < roles.length; mode++) {
      if (roles[mode] != Role.SAMPLES) {
        Matrix gram = ALGEBRA.gram(Tensor.wrap(variances, lengths), mode);
        Matrix back = colouring[mode];
        learn(mode, back == null ? gram : back.times(gram).times(back.transpose()));
      }
    }
    analyse(sample, variances);
    for (int i = 0; i < variances.length; i++) {
      variances[i] *= variances[i];
    }
    transform(variances, Basis::pooling, variances);
    int samples = Arrays.asList(roles).indexOf(Role.SAMPLES);
    if (samples >= 0) {
      var slices = new Fibres(Shape.of(lengths), samples);
      slices.forEach(variances, ALONE, fibre -> Arrays.fill(fibre, Fibres.mean(fibre)));
    }
  }

  private void learn(int mode, Matrix gram) {
    int length = lengths[mode];
    Matrix vectors;
    if (roles[mode] == Role.COSINES) {
      vectors = Basis.cosineVectors(length);
    } else {
      // Neighbours are taken to share a typical energy more than they were seen to.
      Matrix smoothed = gram.copy();
      double weight =
          roles[mode] == Role.LIST
              ? 0
              : Ranks.quantile(energies(gram, Basis.cosineVectors(length)), 0.5);
      for (int i = 1; i < length; i++) {
        smoothed.set(i, i - 1, gram.get(i, i - 1) + weight);
      }
      vectors = Lapack.eigen(smoothed).vectors();
    }
    double[] energies = energies(gram, vectors);
    double median = Ranks.quantile(energies.clone(), 0.5) + Double.MIN_NORMAL;
    double[] scales = new double[length];
    Arrays.setAll(
        scales, k -> Math.min(Math.sqrt(Math.max(1, energies[k] / median)), MAX_WHITENING));
    colouring[mode] = vectors.copy().scaleColumns(scales);
    Arrays.setAll(scales, k -> 1 / scales[k]);
    whitening[mode] = vectors.copy(Precision.SINGLE).scaleColumns(scales);
    bases[mode] = Basis.of(vectors, energies, roles[mode] == Role.COSINES ? 1 : POOLING_RADIUS);
  }

  private static double[] energies(Matrix gram, Matrix vectors) {
    Matrix turned = vectors.transpose().times(gram).times(vectors);
    double[] energies = new double[turned.rows()];
    Arrays.setAll(energies, k -> Math.abs(turned.get(k, k)));
    return energies;
  }

  void analyse(float[] values, float[] coefficients) {
    transform(values, Basis::vectors, coefficients);
  }

  void synthesise(float[] coefficients, float[] values) {
    transform(coefficients, Basis::inverse, values);
  }

  private void transform(float[] values, Function<Basis, Matrix> part, float[] result) {
    products.apply(
        values,
        mode -> {
          Basis basis = bases[mode];
          return basis == null ? null : part.apply(basis);
        },
        result);
  }
}

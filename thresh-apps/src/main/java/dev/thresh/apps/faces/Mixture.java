package dev.thresh.apps.faces;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.NoiseKernels;
import dev.thresh.linalg.kernel.Residuals;
import dev.thresh.noise.Noise;
import java.util.Arrays;

/**
 * Fits {@link Eigenfaces} to one picture, each of whose pixels is sound or damaged:
 *
 * <pre>p(x[i]) = s[i] t(x[i] - l[i]) + (1 - s[i]) h(x[i])</pre>
 *
 * where l is the low-rank part, t is Student's density with 3 degrees of freedom, and h is the
 * {@link DamageDensity}. The chance s is the mean posterior nearby, so it falls to 0 under a cover
 * and is level under scattered damage. Unlike a robust loss, this gives a likelihood by which
 * people can be compared even if most pixels are damaged. Not thread-safe.
 */
final class Mixture {
  /** The least and the greatest chance of a sound pixel, from both of which EM can recover. */
  private static final float LEAST_SOUND = 0.02f;

  private static final float MOST_SOUND = 0.99f;

  /** The first scale of the noise, as a share of the brightness. */
  private static final double FIRST_SCALE = 0.4;

  private static final double HALF_SOUND = 0.5;
  private static final double FEW_SOUND = 0.1;
  private static final double DIM = 0.6;

  /** Misfit is correlated, so beyond this many pixels the prior keeps its share of the say. */
  private static final double INDEPENDENT_PIXELS = 3000;

  /** EM's steps fall short, and any factor below 2 still descends. */
  private static final double OVERRELAXATION = 1.5;

  /** Likelihood ratios multiplied before a logarithm is taken; so few cannot overflow. */
  private static final int RUN = 32;

  private static final NoiseKernels.Cutoff CUTOFF =
      new NoiseKernels.Cutoff(Noise.OUTLIER, 0, 0, true);

  /**
   * A black bar in a shadow is no outlier by its residual, so a pixel is also mended if its
   * posterior is below {@link #UNLIKELY} even at this multiple of the variance.
   */
  private static final double WIDER = 4;

  private static final float UNLIKELY = 0.1f;

  private final Neighbourhoods neighbourhoods;
  private final Matrix picture;
  private final int count;
  private final float[] pixels;
  private final float white;
  private final double leastVariance;
  private final float[] inverseDamage;
  private final Buffer ones;
  private final float[] levels;
  private final float[] residuals;
  private final float[] chances;
  private final float[] ratios;
  private final float[] posteriors;
  private final float[] weights;
  private final float[] work;
  private final Eigenfaces.Scratch scratch;

  /**
   * Where a fit has come to. Its arrays are never changed.
   *
   * @param variance the square of the scale of t
   * @param sound the chance of a sound pixel in each of the {@link Neighbourhoods}
   * @param evidence the mean over the pixels of log(p / h)
   */
  record Fit(
      Eigenfaces faces, Buffer coefficients, double variance, Matrix sound, double evidence) {
    /** The mean chance of a sound pixel. */
    double soundShare() {
      double sum = 0;
      for (float cell : sound.buffer().floats()) {
        sum += cell;
      }
      return Math.max(LEAST_SOUND, sum / sound.buffer().length());
    }
  }

  /** Takes a whole picture in single precision, of the size that the neighbourhoods are for. */
  Mixture(Matrix picture, Neighbourhoods neighbourhoods) {
    this.picture = picture;
    this.neighbourhoods = neighbourhoods;
    pixels = picture.buffer().floats();
    count = pixels.length;
    float brightest = 1;
    for (float pixel : pixels) {
      brightest = Math.max(brightest, pixel);
    }
    white = (float) Math.max(FaceImage.WHITE, brightest);
    leastVariance = Math.pow(brightest / FaceImage.WHITE, 2);
    inverseDamage = DamageDensity.inverses(pixels, brightest);
    ones = Buffer.zeros(Precision.SINGLE, count);
    ones.fill(1, count);
    levels = new float[count];
    residuals = new float[count];
    chances = new float[count];
    ratios = new float[count];
    posteriors = new float[count];
    weights = new float[count];
    work = new float[count];
    // A side has 8 pixels at least, and so at least half as many as it has neighbourhoods.
    Buffer half = Buffer.zeros(Precision.SINGLE, 2L * count);
    scratch = new Eigenfaces.Scratch(half, Buffer.zeros(Precision.SINGLE, count));
  }

  /**
   * Fits from the mean face, with noise so wide that EM anneals. That can lose a dark face among
   * bright damage, so a dim start with few sound pixels is tried too, and the likelier goes on.
   */
  Fit fit(Eigenfaces faces, int steps) {
    double mean = sum(pixels) / count;
    Fit usual = refine(start(faces, mean, HALF_SOUND), steps / 2);
    Fit dim = refine(start(faces, DIM * mean, FEW_SOUND), steps / 2);
    return refine(dim.evidence > usual.evidence ? dim : usual, steps / 2);
  }

  private Fit start(Eigenfaces faces, double brightness, double sound) {
    Buffer coefficients = Buffer.zeros(Precision.SINGLE, faces.rank());
    coefficients.set(0, brightness);
    double variance = Math.pow(FIRST_SCALE * brightness, 2) + leastVariance;
    return new Fit(faces, coefficients, variance, Neighbourhoods.even(sound), 0);
  }

  /** Fits from the projection of a mended picture, and the noise and damage of another fit. */
  Fit fit(Eigenfaces faces, Matrix mended, Fit other, int steps) {
    Buffer coefficients = Buffer.wrap(faces.products(mended, scratch));
    coefficients.scale(1.0 / count, faces.rank());
    return refine(new Fit(faces, coefficients, other.variance, other.sound, 0), steps);
  }

  /** Takes steps of expectation-maximisation, in each of which the coefficients take one of CG. */
  Fit refine(Fit start, int steps) {
    var descent = new Descent(start);
    double variance = start.variance;
    Matrix sound = start.sound;
    for (int step = 0; step < steps; step++) {
      expect(variance, sound);
      double soundPixels = sum(posteriors) + Float.MIN_NORMAL;
      System.arraycopy(residuals, 0, work, 0, count);
      multiply(work, weights);
      variance = Math.max(leastVariance, variance * dot(work, residuals) / soundPixels);
      descent.step(1 + soundPixels / INDEPENDENT_PIXELS);
      sound = neighbourhoods.means(asPicture(posteriors), scratch.half());
    }
    expect(variance, sound);
    return new Fit(start.faces, Buffer.wrap(descent.coefficients), variance, sound, evidence());
  }

  /** The E step. Each loop is a method, which the JIT vectorises and compiles only once. */
  private void expect(double variance, Matrix sound) {
    Matrix bounded = Neighbourhoods.even(LEAST_SOUND).add(MOST_SOUND - LEAST_SOUND, sound);
    neighbourhoods.spread(bounded, asPicture(chances), scratch.half());
    subtract();
    float spread = (float) (3 * variance);
    weigh(spread);
    // t = 2 spread^1.5 / (pi (spread + r^2)^2)
    compare((float) (Math.pow(spread, 1.5) / (8 * Math.PI)));
    normalise();
  }

  /** Light adds up linearly only between attached shadow and the sensor's limit. */
  private void subtract() {
    float most = white;
    for (int i = 0; i < count; i++) {
      // The level clamped from 0 to white, in fewer instructions than min and max take.
      residuals[i] = pixels[i] - 0.5f * (Math.abs(levels[i]) - Math.abs(levels[i] - most) + most);
    }
  }

  private void weigh(float spread) {
    for (int i = 0; i < count; i++) {
      weights[i] = 4 / (spread + residuals[i] * residuals[i]);
    }
  }

  private void compare(float norm) {
    for (int i = 0; i < count; i++) {
      posteriors[i] = norm * weights[i] * weights[i] * inverseDamage[i] * chances[i];
    }
  }

  private void normalise() {
    for (int i = 0; i < count; i++) {
      float ratio = posteriors[i] + (1 - chances[i]);
      float posterior = posteriors[i] / ratio;
      ratios[i] = ratio;
      posteriors[i] = posterior;
      weights[i] *= posterior;
    }
  }

  private double evidence() {
    double sum = 0;
    for (int from = 0; from < count; from += RUN) {
      double product = 1;
      for (int i = from, end = Math.min(count, from + RUN); i < end; i++) {
        product *= ratios[i];
      }
      sum += Math.log(product);
    }
    return sum / count;
  }

  /** Preconditioned conjugate gradients (Polak and Ribiere) on the coefficients' posterior. */
  private final class Descent {
    private final Eigenfaces faces;
    private final float[] coefficients;
    private final float[] direction;
    private float[] downhill;
    private double slope;

    Descent(Fit start) {
      faces = start.faces;
      coefficients = start.coefficients.floats().clone();
      direction = new float[faces.rank()];
      downhill = new float[faces.rank()];
      faces.combine(coefficients, asPicture(levels), scratch);
    }

    /** Moves the coefficients and the levels, given the weighted residuals in {@code work}. */
    void step(double priorWeight) {
      double precision = priorWeight / (coefficients[0] * coefficients[0] + leastVariance);
      aim(precision);
      faces.combine(direction, asPicture(work), scratch);
      multiply(weights, work);
      double curvature = dot(weights, work) + Float.MIN_NORMAL;
      for (int k = 0; k < direction.length; k++) {
        curvature += precision * faces.precisions()[k] * direction[k] * direction[k];
      }
      double length = OVERRELAXATION * dot(downhill, direction) / curvature;
      Buffer.wrap(levels).add(length, Buffer.wrap(work), count);
      Buffer.wrap(coefficients).add(length, Buffer.wrap(direction), direction.length);
    }

    private void aim(double precision) {
      float[] gradient = faces.products(asPicture(work), scratch);
      float[] scaled = new float[direction.length];
      double total = sum(weights) + Float.MIN_NORMAL;
      for (int k = 0; k < gradient.length; k++) {
        double prior = precision * faces.precisions()[k];
        gradient[k] -= (float) (prior * coefficients[k]);
        scaled[k] = (float) (gradient[k] / (total + prior));
      }
      double steepness = dot(scaled, gradient);
      double memory = slope > 0 ? Math.clamp((steepness - dot(scaled, downhill)) / slope, 0, 1) : 0;
      Buffer.wrap(direction).scale(memory, direction.length);
      Buffer.wrap(direction).add(1, Buffer.wrap(scaled), direction.length);
      downhill = gradient;
      slope = steepness;
    }
  }

  /** A fit's low-rank part, as a new picture. */
  Matrix lowRank(Fit fit) {
    fit.faces.combine(fit.coefficients.floats(), asPicture(levels), scratch);
    float[] lowRank = new float[count];
    for (int i = 0; i < count; i++) {
      lowRank[i] = Math.clamp(levels[i], 0, white);
    }
    return asPicture(lowRank);
  }

  /** The posterior mean of the picture as it was before the damage. */
  Matrix imputed(Fit fit) {
    Matrix imputed = lowRank(fit);
    expect(fit.variance, fit.sound);
    multiply(residuals, posteriors);
    return imputed.add(1, asPicture(residuals));
  }

  /**
   * The picture with only its outliers replaced, by the low-rank part plus the residuals beside
   * them. That keeps what is the person's own, which the fit of anyone's face takes for noise.
   */
  Matrix mended(Fit fit) {
    Matrix mended = lowRank(fit);
    expect(WIDER * fit.variance, fit.sound);
    Arrays.fill(work, (float) fit.variance);
    NoiseKernels.in(Precision.SINGLE)
        .weights(Buffer.wrap(residuals), Buffer.wrap(work), CUTOFF, Buffer.wrap(weights), count);
    distrustUnlikely();
    multiply(residuals, weights);
    float[] beside = neighbourhoods.interpolate(asPicture(residuals), asPicture(weights));
    restore(mended.buffer().floats(), beside);
    return mended;
  }

  private void distrustUnlikely() {
    for (int i = 0; i < count; i++) {
      weights[i] *= Math.min(1, posteriors[i] / UNLIKELY);
    }
  }

  private void restore(float[] lowRank, float[] beside) {
    for (int i = 0; i < count; i++) {
      lowRank[i] = Math.max(0, lowRank[i] + residuals[i] + (1 - weights[i]) * beside[i]);
    }
  }

  private Matrix asPicture(float[] values) {
    return Matrix.of(Buffer.wrap(values), picture.rows(), picture.columns());
  }

  private void multiply(float[] values, float[] factors) {
    Residuals.in(Precision.SINGLE).multiply(Buffer.wrap(values), Buffer.wrap(factors), count);
  }

  private double sum(float[] values) {
    return ones.dot(Buffer.wrap(values), count);
  }

  private static double dot(float[] left, float[] right) {
    return Buffer.wrap(left).dot(Buffer.wrap(right), left.length);
  }
}

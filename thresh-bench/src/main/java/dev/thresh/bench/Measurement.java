package dev.thresh.bench;

import java.util.SplittableRandom;

/** The kinds of measured data that the recovery benchmark imitates, each at any shape and rank. */
enum Measurement {
  /** Spectra of a few narrow peaks and a broad background, counted. */
  NARROW_PEAKS,
  LOW_COUNTS,
  /** Counts of every size, on a camera's dark level. */
  DARK_LEVEL,
  /** Log-normal factors, whose largest true entries are thousands of times the usual one. */
  TRUE_EXTREMES,
  NOISY_SLICES,
  NOISE_IN_PROPORTION,
  /** The last mode's slices each have their own unit and level. */
  MIXED_UNITS,
  LARGE_OFFSET,
  /** Of rank 2 or more: rounding a rank of 1, with no noise, leaves another tensor of low rank. */
  ROUNDED,
  /** Student's t with five degrees of freedom. */
  HEAVY_TAILS,
  /** Each component covers about 4% of the entries. */
  SPARSE_FACTORS,
  SMALL_TABLE,
  MISSING_CORNER,
  MISSING_FIBRES,
  MOSTLY_MISSING;

  /** One entry of a factor, at a place from 0 to 1 along its mode. */
  double factor(int mode, int order, double place, double centre, SplittableRandom random) {
    return switch (this) {
      case NARROW_PEAKS ->
          mode == order - 1
              ? 0.02 + Math.exp(-Math.pow((place - centre) / 0.025, 2))
              : random.nextDouble();
      case LOW_COUNTS, DARK_LEVEL, NOISE_IN_PROPORTION, SMALL_TABLE ->
          random.nextExponential() + random.nextExponential();
      case TRUE_EXTREMES -> Math.exp(1.3 * random.nextGaussian());
      case SPARSE_FACTORS ->
          random.nextDouble() < Math.pow(0.04, 1.0 / order) ? random.nextExponential() : 0;
      default -> random.nextGaussian();
    };
  }

  /** The root mean square of the signal. */
  double size() {
    return switch (this) {
      case NARROW_PEAKS -> 400;
      case DARK_LEVEL -> 50;
      case LOW_COUNTS, ROUNDED -> 3;
      default -> 1;
    };
  }

  /** The noise's deviation at a signal's level, where most kinds would have {@code usual}. */
  double deviation(double level, double usual, boolean noisySlice) {
    return switch (this) {
      case NARROW_PEAKS, LOW_COUNTS, DARK_LEVEL -> Math.sqrt(level + 1);
      case NOISE_IN_PROPORTION -> 1.5 * usual * level;
      case NOISY_SLICES -> noisySlice ? 10 * usual : usual;
      case TRUE_EXTREMES -> usual / 10;
      case ROUNDED -> 0.29;
      default -> usual;
    };
  }

  /** One reading. */
  double read(double level, double deviation, SplittableRandom random) {
    return switch (this) {
      case NARROW_PEAKS, LOW_COUNTS, DARK_LEVEL -> poisson(level, random);
      case ROUNDED -> Math.rint(level);
      case HEAVY_TAILS -> {
        double squares = 0;
        for (int i = 0; i < 5; i++) {
          squares += Math.pow(random.nextGaussian(), 2);
        }
        yield level + deviation * random.nextGaussian() * Math.sqrt(3 / squares);
      }
      default -> level + deviation * random.nextGaussian();
    };
  }

  private static double poisson(double mean, SplittableRandom random) {
    if (mean > 100) {
      return Math.rint(mean + Math.sqrt(mean) * random.nextGaussian());
    }
    int count = 0;
    for (double time = random.nextExponential(); time < mean; time += random.nextExponential()) {
      count++;
    }
    return count;
  }
}

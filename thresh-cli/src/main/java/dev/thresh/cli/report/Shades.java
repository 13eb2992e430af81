package dev.thresh.cli.report;

import dev.thresh.linalg.Buffer;
import dev.thresh.model.Split;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.ElementType;
import java.util.Arrays;
import java.util.List;

/**
 * How values become the bytes of a picture. The input and the low-rank part share one scale.
 *
 * @param low the value shown black
 * @param high the value shown white
 * @param reach the magnitude at which an outlier has its full colour
 */
public record Shades(double low, double high, double reach) {
  /** The byte of a missing entry; values use those above it. */
  static final int MISSING = 0;

  private static final int BRIGHTEST = 255;
  private static final int NO_OUTLIER = 128;

  /** The least outlier is this far from the colour of none, so that it can be seen. */
  private static final int FAINTEST = 24;

  /** The share at each end of the low-rank part that may be clipped. */
  private static final double TAIL = 0.002;

  /** The share of the outliers that are shown at less than full colour. */
  private static final double UNSATURATED = 0.9;

  /** Enough values for those quantiles. */
  private static final int SAMPLE = 1 << 14;

  /** The scales that suit a specimen; an 8-bit picture keeps its own. */
  static Shades of(Specimen specimen, ElementType type, boolean isPicture) {
    double[] outliers = sample(specimen.sparse(), true);
    double reach = outliers.length == 0 ? 1 : quantile(outliers, UNSATURATED);
    double[] values = sample(specimen.lowRank(), false);
    if (isPicture && type == ElementType.UINT8) {
      return new Shades(0, BRIGHTEST, reach);
    }
    double low = values.length == 0 ? 0 : quantile(values, TAIL);
    double high = values.length == 0 ? 0 : quantile(values, 1 - TAIL);
    double margin = high > low ? 0 : Math.max(reach, Math.abs(low));
    return new Shades(low - margin, high + margin, reach);
  }

  /** A positive value that all but the brightest of the low-rank part lies below. */
  public static double white(Sweeper data, Split split) {
    List<Lattice> spread = List.of(ModeCharts.lattice(data.shape(), 0, null));
    double high = of(Specimen.gather(data, split, spread).getFirst(), data.type(), false).high();
    return high > 0 ? high : 1;
  }

  byte ofValue(double value) {
    double shade = (value - low) / (high - low) * BRIGHTEST + 0.5;
    return (byte) (Double.isNaN(value) ? MISSING : Math.clamp((int) shade, MISSING + 1, BRIGHTEST));
  }

  byte ofOutlier(double value) {
    double strength = Math.min(1, Math.abs(value) / reach);
    double distance = FAINTEST + strength * (BRIGHTEST - NO_OUTLIER - FAINTEST);
    return (byte)
        (Double.isNaN(value) ? MISSING : NO_OUTLIER + (int) (Math.signum(value) * distance));
  }

  /** Some of the finite values, or of the magnitudes that are not zero, ascending. */
  private static double[] sample(Buffer values, boolean magnitudes) {
    int[] places = Lattice.uneven(values.length(), SAMPLE);
    double[] sample = new double[places.length];
    int count = 0;
    for (int place : places) {
      double value = values.get(place);
      if (Double.isFinite(value) && (!magnitudes || value != 0)) {
        sample[count++] = magnitudes ? Math.abs(value) : value;
      }
    }
    Arrays.sort(sample, 0, count);
    return Arrays.copyOf(sample, count);
  }

  private static double quantile(double[] ascending, double share) {
    return ascending[(int) Math.round(share * (ascending.length - 1))];
  }
}

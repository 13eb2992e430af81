package dev.thresh.apps.repair;

import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.modes.Separable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Fills gaps from windows as wide as can be afforded, often the whole tensor. It starts from a fit
 * to the data, and writes to the canvas's spare array and its spread.
 */
final class WideWindows {
  static final int MAX_VOLUME = 1 << 20;

  /** The working arrays of a window. */
  static final int BYTES_PER_ENTRY = 19 * Float.BYTES;

  /** The longest windows along a list, an ordered axis of a field, and that of a table. */
  private static final int LIST_LENGTH = 256;

  private static final int FIELD_LENGTH = 128;
  private static final int SERIES_LENGTH = 384;

  /** A basis is learned from at least this many fibres for each of its vectors. */
  private static final int FIBRES_PER_VECTOR = 4;

  /** A slice's scale is drawn to 1 as if by so many entries. */
  private static final int SCALE_PRIOR = 20;

  /** A noisy slice tends to have more signal too, so up to this factor of its scale is left. */
  private static final double SCALE_LEFT = 2.5;

  private static final int PROBES = 4096;

  private final Canvas canvas;
  private final Grid grid;
  private final float[] start;
  private final BitSet heldOut;
  private final int[] lengths;
  private final int samples;

  private final double zero;

  /** Whether the values are raised to the power 2/3, which takes the skew out of counts. */
  private final boolean roots;

  /** The held-out entries must be known again, and are hidden here. */
  WideWindows(Canvas canvas, float[] start, BitSet heldOut) {

    this.start = start;
    this.canvas = canvas;
    this.heldOut = heldOut;
    grid = canvas.grid;
    lengths = grid.layout.lengths();
    int longest = Piece.longest(lengths);
    boolean tall = grid.entries() / lengths[longest] / FIBRES_PER_VECTOR < lengths[longest];
    samples = tall && !grid.isOrderedMode(longest) ? longest : -1;
    int ordered = grid.orderedAxes() > 1 ? FIELD_LENGTH : SERIES_LENGTH;
    for (int mode = 0; mode < lengths.length; mode++) {
      int most = mode == samples ? MAX_VOLUME : grid.isOrderedMode(mode) ? ordered : LIST_LENGTH;
      lengths[mode] = Math.min(lengths[mode], most);
    }
    Piece.halveUntil(lengths, MAX_VOLUME);
    for (int mode = 0; mode < lengths.length; mode++) {
      long fibres = Shape.of(lengths).size() / lengths[mode];
      if (mode != samples && !grid.isOrderedMode(mode)) {
        lengths[mode] = Math.clamp(fibres / FIBRES_PER_VECTOR, 1, lengths[mode]);
      }
    }
    zero = canvas.zero();
    roots = !Double.isNaN(zero) && errorsGrowWithLevel();
  }

  /** Whether errors in the upper half of the levels exceed the others as the fourth root does. */
  private boolean errorsGrowWithLevel() {
    var random = new SplittableRandom(0);
    double[] counts = {1, 1};
    double[] levels = new double[2];
    double[] errors = new double[2];
    for (int probe = 0; probe < 8 * PROBES && counts[0] + counts[1] < PROBES; probe++) {
      int entry = random.nextInt(grid.entries());
      if (Kind.isUsable(canvas.kinds[entry])) {
        int half = start[entry] > 0 ? 1 : 0;
        counts[half]++;
        levels[half] += start[entry] - zero;
        errors[half] += Math.abs(canvas.observed[entry] - start[entry]);
      }
    }
    double sizes = counts[0] / counts[1];
    double growth = sizes * levels[1] / levels[0];
    return growth > 2 && sizes * errors[1] / errors[0] > Math.pow(growth, 0.25);
  }

  /** Fills each window that has a hole. */
  void fill(Holes holes) {
    System.arraycopy(start, 0, canvas.spare, 0, grid.entries());
    List<Piece> pieces = grid.cover(lengths);
    canvas.workers.forEach(
        pieces.size(),
        index -> {
          if (holes.touch(pieces.get(index).owned())) {
            fill(pieces.get(index));
          }
        });
  }

  private void fill(Piece piece) {
    Shape shape = piece.box().shape();
    float[] values = new float[piece.box().count()];
    float[] fit = new float[values.length];
    float[] known = new float[values.length];
    int[] entries = grid.entries(piece.box()).toArray();
    for (int i = 0; i < entries.length; i++) {
      boolean usable = Kind.isUsable(canvas.kinds[entries[i]]);
      fit[i] = forward(start[entries[i]]);
      values[i] = usable ? forward(canvas.observed[entries[i]]) : fit[i];
      known[i] = usable && !heldOut.get(entries[i]) ? 1 : 0;
    }
    int[] hidden =
        heldOut.stream().map(i -> Arrays.binarySearch(entries, i)).filter(i -> i >= 0).toArray();
    double count = (double) Fibres.mean(known) * known.length;
    if (count == 0) {
      return;
    }
    WideSpectrum.Role[] roles = new WideSpectrum.Role[shape.order()];
    Arrays.setAll(roles, mode -> role(mode, shape.length(mode), count));
    float[] spread =
        canvas.spread.length > 0
            ? canvas.read(canvas.spread, piece.box())
            : new float[values.length];
    float[] scales = scales(shape, roles, values, fit, known);
    for (int i = 0; i < values.length; i++) {
      values[i] /= scales[i];
      fit[i] /= scales[i];
    }
    int skipped = grid.channels == 1 ? 1 : 0;
    var imputation =
        new Imputation(
            new WideSpectrum(
                Arrays.copyOfRange(shape.lengths(), skipped, roles.length),
                Arrays.copyOfRange(roles, skipped, roles.length)),
            known);
    imputation.run(values, fit, hidden);
    for (int i = 0; i < values.length; i++) {
      float mean = imputation.means[i] * scales[i];
      float deviation = (float) Math.sqrt(imputation.variances[i]) * scales[i];
      values[i] = backward(mean);
      // Each estimate of the spread knows something that the other does not.
      spread[i] = (spread[i] + (backward(mean + deviation) - backward(mean - deviation)) / 2) / 2;
    }
    piece.paste(Tensor.wrap(values, shape.lengths()), canvas.view(canvas.spare));
    if (canvas.spread.length > 0) {
      piece.paste(Tensor.wrap(spread, shape.lengths()), canvas.view(canvas.spread));
    }
  }

  private WideSpectrum.Role role(int mode, int length, double known) {
    if (!grid.isOrderedMode(mode)) {
      return mode == samples ? WideSpectrum.Role.SAMPLES : WideSpectrum.Role.LIST;
    }
    return known < (double) length * length ? WideSpectrum.Role.COSINES : WideSpectrum.Role.ORDERED;
  }

  /** A factor for each slice of a table, which evens out the residuals of the fit. */
  private float[] scales(
      Shape shape, WideSpectrum.Role[] roles, float[] values, float[] fit, float[] known) {
    float[] sizes = new float[values.length];
    for (int i = 0; i < sizes.length; i++) {
      sizes[i] = known[i] * (values[i] - fit[i]) * (values[i] - fit[i]);
    }
    Separable scales = Separable.ones(shape);
    for (int mode = 0; mode < shape.order(); mode++) {
      if (roles[mode] == WideSpectrum.Role.COSINES || shape.length(mode) == 1) {
        continue;
      }
      double[] sums = new double[shape.length(mode)];
      double[] counts = new double[sums.length];
      int stride = (int) shape.stride(mode);
      for (int i = 0; i < sizes.length; i++) {
        sums[i / stride % sums.length] += sizes[i];
        counts[i / stride % sums.length] += known[i];
      }
      double[] ratios = new double[sums.length];
      Arrays.setAll(ratios, k -> sums[k] / (counts[k] + 1));
      double usual = Ranks.quantile(ratios, 0.5);
      if (usual > 0) {
        Arrays.setAll(ratios, k -> (sums[k] / usual + SCALE_PRIOR) / (counts[k] + SCALE_PRIOR));
        for (int i = 0; i < sizes.length; i++) {
          sizes[i] /= (float) ratios[i / stride % sums.length];
        }
        Arrays.setAll(
            ratios,
            k ->
                Math.sqrt(ratios[k])
                    / Math.clamp(Math.pow(ratios[k], 0.25), 1 / SCALE_LEFT, SCALE_LEFT));
        scales = scales.with(mode, ratios);
      }
    }
    scales.read(Box.whole(shape), Buffer.wrap(sizes));
    return sizes;
  }

  private float forward(float value) {
    double root = roots ? Math.cbrt(Math.max(0, value - zero)) : 0;
    return roots ? (float) (root * root) : value;
  }

  private float backward(float value) {
    return roots ? (float) (Math.max(0, value) * Math.sqrt(Math.max(0, value)) + zero) : value;
  }
}

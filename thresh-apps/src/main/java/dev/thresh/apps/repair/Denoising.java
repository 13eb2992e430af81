package dev.thresh.apps.repair;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Allocator;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Takes dense noise and stripes out of a repaired canvas. The global part is the subspace of the
 * mode that has the lowest rank, such as the bands of a cube; the local part is the {@link
 * SlidingFilter} of that subspace's pictures; and {@link Details} returns what both have missed.
 */
final class Denoising {
  /**
   * Noise, subspace and stripes are found in rounds, since each needs the others. Stripes have few
   * degrees of freedom and would pass for signal, so the margin over the noise edge starts high.
   */
  private static final double[] MARGINS = {6, 3, 1.5, 1.1, 1.02};

  private static final double RANK_MARGIN = 1.1;

  /** A mode counts bands if it is no longer than this, and its rank at most a third of that. */
  private static final int MAX_BANDS = 1024;

  private static final int CELLS_PER_BAND = 4;

  /**
   * The Wiener filter takes its pilot for the truth, and its errors have twice the variance it
   * sees.
   */
  private static final double OVERCONFIDENCE = 2;

  /** The median magnitude of a standard normal number. */
  private static final double MEDIAN_NORMAL = 0.6745;

  private final Canvas canvas;
  private final Grid grid;
  private final Algebra algebra;

  /** The layout's modes with the bands first, and the shape that this gives. */
  private final int[] modes;

  private final Shape shape;
  private final int cells;

  /** In that shape: the data, NaN where it is not sound, and the same completed and unstriped. */
  private final float[] data;

  private final float[] values;

  Denoising(Canvas canvas) {
    this.canvas = canvas;
    grid = canvas.grid;
    algebra = new Algebra(canvas.workers);
    for (int i = 0; i < grid.entries(); i++) {
      boolean sound = canvas.kinds[i] != Kind.UNKNOWN && canvas.kinds[i] != Kind.CORRUPTED;
      canvas.estimate[i] = sound ? canvas.observed[i] : canvas.estimate[i];
      canvas.observed[i] = sound ? canvas.observed[i] : Float.NaN;
    }
    int bands = chooseBands();
    modes =
        IntStream.concat(
                IntStream.of(bands),
                IntStream.range(grid.channels > 1 ? 0 : 1, grid.layout.order())
                    .filter(mode -> mode != bands))
            .toArray();
    int[] lengths = Arrays.stream(modes).map(grid.layout::length).toArray();
    shape = Shape.of(lengths);
    cells = (int) shape.stride(0);
    data = arrange(canvas.observed);
    values = arrange(canvas.estimate);
  }

  /** The list or long mode with the lowest rank for its length, or else the channels. */
  private int chooseBands() {
    int best = 0;
    double lowest = 1;
    for (int mode = 1; mode < grid.layout.order() && grid.axes() > 1; mode++) {
      int length = grid.layout.length(mode);
      int fibres = grid.entries() / length;
      boolean ordered = grid.isOrdered(mode - 1);
      if (length <= MAX_BANDS
          && fibres >= CELLS_PER_BAND * length
          && (!ordered || grid.orderedAxes() > 2)) {
        Matrix gram = algebra.gram(canvas.view(canvas.estimate), mode);
        int rank = Bands.of(gram, fibres, unlimited(length), RANK_MARGIN).rank();
        double share = (ordered ? 3.0 : 0.9) * rank / length;
        best = share < lowest ? mode : best;
        lowest = Math.min(lowest, share);
      }
    }
    return best;
  }

  private float[] arrange(float[] array) {
    if (modes[0] == 0) {
      return array;
    }
    int[] all =
        grid.channels > 1
            ? modes
            : IntStream.concat(IntStream.of(0), Arrays.stream(modes)).toArray();
    return canvas
        .view(array)
        .permute(all, Allocator.memory(), canvas.workers)
        .toBuffer(Precision.SINGLE)
        .floats();
  }

  private boolean isOrdered(int mode) {
    return modes[mode] == 0 ? mode > 0 : grid.isOrdered(modes[mode] - 1);
  }

  /** Leaves the result in the canvas's estimate, and how far off it may be in its spread. */
  void run() {
    float[] fit = canvas.spare;
    int sound = 0;
    for (float value : data) {
      sound += Float.isNaN(value) ? 0 : 1;
    }
    // Replaced entries hold no noise, and they leave fewer entries to average it out.
    double share = (double) sound / data.length;
    double[] limits = unlimited(shape.length(0));
    if (modes[0] == 0 || areFew(findBands(limits, RANK_MARGIN))) {
      Arrays.setAll(limits, this::roughness);
    }
    boolean few = limits[0] < Double.MAX_VALUE;
    Bands bands = findBands(limits, MARGINS[0]);
    float[] residuals = new float[data.length];
    for (int round = 1; round < MARGINS.length; round++) {
      Workers.checkCancelled();
      if (few) {
        unstripeSideways(bands, fit, residuals);
      } else {
        expand(bands, share, project(bands, share), fit);
        unstripe(bands, fit, residuals, 1, shape.order(), true);
      }
      bands = findBands(limits, MARGINS[round]);
    }
    // Few bands are all kept: a faint one, such as a tint, shows only once it has been smoothed.
    bands = few ? findBands(limits, 0) : bands;
    var filter = new SlidingFilter(shape.with(0, bands.rank()), this::isOrdered, canvas.workers);
    expand(bands, share, filter.apply(project(bands, share)), fit);
    float[] gains = keepDetails(bands, share, fit, residuals);
    if (canvas.spread.length > 0) {
      setSpread(bands, share, filter.variances, gains);
    }
  }

  private static double[] unlimited(int bands) {
    return DoubleStream.generate(() -> Double.MAX_VALUE).limit(bands).toArray();
  }

  /** Whether the bands are too few, for their rank, to predict each other. */
  private boolean areFew(Bands bands) {
    return 2 * bands.rank() > shape.length(0);
  }

  private Bands findBands(double[] limits, double margin) {
    return Bands.of(
        algebra.gram(Tensor.wrap(Buffer.wrap(values), shape), 0), cells, limits, margin);
  }

  /** A band's noise as second differences along the last two ordered modes show it. */
  private double roughness(int band) {
    int[] all =
        IntStream.range(1, shape.order())
            .filter(mode -> isOrdered(mode) && shape.length(mode) > 4)
            .map(mode -> (int) shape.stride(mode))
            .toArray();
    int[] box = Grid.box(Arrays.copyOfRange(all, Math.max(0, all.length - 2), all.length), 1);
    int[] taps = {1, -2, 1, -2, 4, -2, 1, -2, 1};
    IntToDoubleFunction at = cell -> values[band * cells + Math.floorMod(cell, cells)];
    IntToDoubleFunction bend =
        cell ->
            IntStream.range(0, box.length)
                .mapToDouble(i -> taps[i] * at.applyAsDouble(cell + box[i]))
                .sum();
    // A constant background says nothing of the noise elsewhere.
    IntStream live =
        canvas
            .sample(0)
            .filter(
                i -> at.applyAsDouble(i) != at.applyAsDouble(i + 2) || bend.applyAsDouble(i) != 0);
    double median = Ranks.medianSize(live.mapToDouble(bend));
    return Math.max(1e-6, median / MEDIAN_NORMAL / Math.pow(6, Math.min(2, all.length) / 2.0));
  }

  private float[] project(Bands bands, double share) {
    return bands
        .analysis(1 / share)
        .times(Matrix.of(Buffer.wrap(values), shape.length(0), cells))
        .buffer()
        .floats();
  }

  private void expand(Bands bands, double share, float[] pictures, float[] into) {
    Matrix result = Matrix.of(Buffer.wrap(into), shape.length(0), cells);
    Blas.gemm(
        1,
        bands.synthesis(1 / share),
        Matrix.of(Buffer.wrap(pictures), bands.rank(), cells),
        0,
        result);
  }

  /** With few bands to predict a stripe's place, the fibres beside it must. */
  private void unstripeSideways(Bands bands, float[] fit, float[] residuals) {
    int last = shape.order() - 1;
    if (last < 2 || !isOrdered(last) || !isOrdered(last - 1)) {
      return;
    }
    for (int along = last - 1; along <= last; along++) {
      System.arraycopy(values, 0, fit, 0, fit.length);
      new Fibres(shape, 2 * last - 1 - along).forEach(fit, canvas.workers, Stripes::smooth);
      unstripe(bands, fit, residuals, along, along + 1, false);
    }
  }

  /** Renews the values from a fit: stripes along some modes go, and the fit may complete them. */
  private void unstripe(
      Bands bands, float[] fit, float[] residuals, int from, int to, boolean afresh) {
    standardise(afresh ? data : values, fit, bands, 1, residuals);
    for (int mode = from; mode < to && shape.order() > 2; mode++) {
      if (isOrdered(mode) && shape.length(mode) >= Stripes.MIN_LENGTH) {
        new Fibres(shape, mode)
            .forEach(residuals, canvas.workers, fibre -> Stripes.remove(fibre, !afresh));
      }
    }
    if (afresh) {
      Details.dropSpikes(residuals, shape);
    }
    for (int band = 0; band < shape.length(0); band++) {
      float deviation = (float) bands.deviations()[band];
      for (int i = band * cells; i < (band + 1) * cells; i++) {
        values[i] = fit[i] + (Float.isNaN(residuals[i]) ? 0 : deviation * residuals[i]);
      }
    }
  }

  private void standardise(float[] from, float[] fit, Bands bands, double scale, float[] into) {
    for (int band = 0; band < shape.length(0); band++) {
      float factor = (float) (scale / bands.deviations()[band]);
      for (int i = band * cells; i < (band + 1) * cells; i++) {
        into[i] = factor * (from[i] - fit[i]);
      }
    }
  }

  /** Returns the share of each residual that was kept. */
  private float[] keepDetails(Bands bands, double share, float[] fit, float[] residuals) {
    standardise(values, fit, bands, Math.sqrt(share), residuals);
    int[] spot =
        IntStream.range(0, shape.order())
            .map(mode -> mode > 0 && isOrdered(mode) ? 1 : 0)
            .toArray();
    int[] peak = new int[spot.length];
    int[] course = new int[spot.length];
    peak[0] = 2;
    course[0] = shape.length(0);
    float[] gains = Details.gains(residuals, shape, List.of(spot, peak, course), canvas.workers);
    for (int i = 0; i < fit.length; i++) {
      fit[i] += gains[i] * (values[i] - fit[i]);
    }
    restore(fit, canvas.estimate);
    return gains;
  }

  /**
   * A band's error is its leverage's part of the pictures' errors, plus that of the subspace: in
   * the directions found, and in one more that lies unseen below the edge.
   */
  private void setSpread(Bands bands, double share, float[] variances, float[] gains) {
    double[] leverages = bands.basis().squaredRowNorms();
    int count = leverages.length;
    double outside = 1 - (double) bands.rank() / count;
    double subspace =
        outside * ((double) bands.rank() / cells + 1 / Math.sqrt((double) count * cells));
    for (int i = 0; i < gains.length; i++) {
      double variance = OVERCONFIDENCE * leverages[i / cells] * variances[i % cells] + subspace;
      gains[i] =
          (float) (bands.deviations()[i / cells] / share * Math.sqrt(Math.max(variance, gains[i])));
    }
    float[] spread = canvas.spare;
    restore(gains, spread);
    for (int i = 0; i < spread.length; i++) {
      canvas.spread[i] =
          canvas.kinds[i] == Kind.UNKNOWN ? Math.max(canvas.spread[i], spread[i]) : spread[i];
    }
  }

  /** The inverse of {@link #arrange}. */
  private void restore(float[] arranged, float[] into) {
    int[] back = new int[modes.length];
    int skipped = grid.layout.order() - modes.length;
    for (int mode = 0; mode < modes.length; mode++) {
      back[modes[mode] - skipped] = mode;
    }
    Tensor.wrap(Buffer.wrap(arranged), shape)
        .permute(back, Allocator.memory(), canvas.workers)
        .read(0, Buffer.wrap(into), 0, into.length);
  }
}

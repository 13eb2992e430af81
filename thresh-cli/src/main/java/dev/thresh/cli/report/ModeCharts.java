package dev.thresh.cli.report;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.model.Cp;
import dev.thresh.model.Model;
import dev.thresh.model.Tucker;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Spectrum;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A mode's spectrum before and after the outliers are taken out, and its leading factors. */
record ModeCharts(Chart spectrum, Chart factors) {
  /** A spectrum goes well past the rank, but stops where its eigenproblem would be felt. */
  private static final int FEWEST_ROWS = 96;

  private static final int MOST_ROWS = 512;

  /** Fibres for each row: with fewer, noise spreads too widely to look like a floor. */
  private static final int FIBRES_PER_ROW = 12;

  private static final int FEWEST_FIBRES = 1024;
  private static final int FACTORS = 3;

  /** The entries from which a mode's spectrum is estimated. */
  static Lattice lattice(Shape shape, int mode, @Nullable Model model) {
    int[][] indices = new int[shape.order()][];
    int rows = Math.clamp(2L * rank(model, mode), FEWEST_ROWS, MOST_ROWS);
    indices[mode] = Lattice.uneven(shape.length(mode), rows);
    double fibres = Math.max(FEWEST_FIBRES, FIBRES_PER_ROW * indices[mode].length);
    List<Integer> shortestFirst =
        IntStream.range(0, shape.order())
            .filter(other -> other != mode)
            .boxed()
            .sorted(Comparator.comparingInt(shape::length))
            .toList();
    int left = shortestFirst.size();
    for (int other : shortestFirst) {
      int count = (int) Math.round(Math.pow(fibres, 1.0 / left--));
      indices[other] = Lattice.uneven(shape.length(other), count);
      fibres /= indices[other].length;
    }
    return new Lattice(indices);
  }

  static ModeCharts of(
      int mode, Lattice lattice, Specimen specimen, Names names, @Nullable Model model) {
    Shape sampled = lattice.shape();
    Buffer lowRank = specimen.lowRank();
    IntToDoubleFunction cleaned =
        i -> specimen.sparse().get(i) == 0 ? specimen.input().get(i) : lowRank.get(i);
    double scale = Math.sqrt((double) names.shape().size() / (double) sampled.size());
    Spectrum before = spectrum(specimen.input()::get, lowRank, sampled, mode, scale);
    Spectrum after = spectrum(cleaned, lowRank, sampled, mode, scale);
    int count = after.values().length;
    List<Chart.Line> lines =
        List.of(
            Chart.Line.of("without outliers", count, i -> after.values()[i]),
            Chart.Line.of("input", count, i -> before.values()[i]));
    Chart spectrum = Chart.falling(names.mode(mode), count, lines, rank(model, mode));
    Matrix own =
        model instanceof Tucker tucker
            ? tucker.factor(mode)
            : model instanceof Cp cp ? cp.factor(mode) : null;
    if (own != null) {
      return new ModeCharts(spectrum, factors(own, mode, names));
    }
    Matrix vectors = after.vectors().columns(0, Math.min(FACTORS, count)).copy();
    return new ModeCharts(
        spectrum, factors(vectors.scaleColumns(vectors.leadingSigns()), mode, names));
  }

  /** The rank that bounds a mode's spectrum, or 0: a tubal rank bounds none. */
  private static int rank(@Nullable Model model, int mode) {
    return model instanceof Tucker ? model.ranks()[mode] : model instanceof Cp cp ? cp.rank() : 0;
  }

  /** The low-rank part stands in for entries that are missing or infinite. */
  private static Spectrum spectrum(
      IntToDoubleFunction entry, Buffer lowRank, Shape shape, int mode, double scale) {
    double[] values = new double[lowRank.length()];
    double unit = Double.MIN_NORMAL;
    for (int i = 0; i < values.length; i++) {
      double value = entry.applyAsDouble(i);
      value = Double.isFinite(value) ? value : lowRank.get(i);
      values[i] = Double.isFinite(value) ? value : 0;
      unit = Math.max(unit, Math.abs(values[i]));
    }
    // A Gram matrix squares the entries, which could overflow in the data's own units.
    Tensor tensor = Tensor.wrap(values, shape.lengths());
    Spectrum spectrum = new Algebra(new Workers(1)).spectrum(tensor.scaled(1 / unit), mode);
    for (int i = 0; i < spectrum.values().length; i++) {
      spectrum.values()[i] *= unit * scale;
    }
    return spectrum;
  }

  private static Chart factors(Matrix factor, int mode, Names names) {
    List<Chart.Line> lines = new ArrayList<>();
    for (int each = 0; each < Math.min(FACTORS, factor.columns()); each++) {
      int column = each;
      lines.add(Chart.Line.of("factor " + column, factor.rows(), row -> factor.get(row, column)));
    }
    return Chart.along(
        names.mode(mode), names.shape().length(mode), i -> names.label(mode, i), lines);
  }
}

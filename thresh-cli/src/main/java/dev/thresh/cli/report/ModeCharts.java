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
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/** A mode's spectrum before and after the outliers are taken out, and its factors. */
record ModeCharts(Chart spectrum, Chart factors) {
  /** So many modes are charted. */
  static final int MOST_MODES = 8;

  /** The points of all components in all modes, which take 11 bytes each. */
  private static final int MOST_VALUES = 50_000;

  /** A spectrum goes well past the rank, but stops where its eigenproblem would be felt. */
  private static final int FEWEST_ROWS = 64;

  private static final int MOST_ROWS = 512;

  /** Fibres for each row: with fewer, noise spreads too widely to look like a floor. */
  private static final int FIBRES_PER_ROW = 12;

  private static final int FEWEST_FIBRES = 768;
  private static final int FACTORS = 3;

  /** The entries from which a mode's spectrum is estimated. */
  static Lattice lattice(Shape shape, int mode, Model model) {
    int rows =
        Math.min(shape.length(mode), Math.clamp(2L * rank(model, mode), FEWEST_ROWS, MOST_ROWS));
    return Lattice.sample(shape, mode, rows, Math.max(FEWEST_FIBRES, FIBRES_PER_ROW * rows));
  }

  static ModeCharts of(int mode, Lattice lattice, Specimen specimen, Names names, Model model) {
    Shape sampled = lattice.shape();
    Buffer lowRank = specimen.lowRank();
    IntToDoubleFunction cleaned =
        i -> specimen.state(i) == Specimen.OUTLIER ? lowRank.get(i) : specimen.input().get(i);
    double scale = Math.sqrt((double) names.shape().size() / (double) sampled.size());
    Spectrum before = spectrum(specimen.input()::get, lowRank, sampled, mode, scale);
    Spectrum after = spectrum(cleaned, lowRank, sampled, mode, scale);
    int count = after.values().length;
    Chart.Axis numbers = Chart.Axis.counting("number", count);
    List<Chart.Line> lines =
        List.of(
            numbers.line("without outliers", i -> after.values()[i - 1]),
            numbers.line("input", i -> before.values()[i - 1]));
    Chart spectrum = Chart.falling(names.mode(mode), numbers, "singular value", lines);
    int rank = rank(model, mode);
    spectrum = rank == 0 ? spectrum : spectrum.marking(rank, rank, "rank " + rank);
    return new ModeCharts(
        spectrum,
        switch (model) {
          case Cp cp -> components(cp, mode, names);
          case Tucker tucker -> leading(tucker.factor(mode), mode, names);
          default -> {
            Matrix vectors = after.vectors().columns(0, Math.min(FACTORS, count)).copy();
            vectors.scaleColumns(vectors.leadingSigns());
            var sampledRows = new Chart.Axis(names.mode(mode), mode, lattice.starts()[mode]);
            yield new Chart(
                names.mode(mode), sampledRows, "loading", columns(vectors, sampledRows));
          }
        });
  }

  /** The rank that bounds a mode's spectrum, or 0: a tubal rank bounds none. */
  private static int rank(Model model, int mode) {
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

  private static Chart components(Cp model, int mode, Names names) {
    Matrix factor = model.factor(mode);
    double[] weights = model.weights();
    int points = MOST_VALUES / (weights.length * Math.min(MOST_MODES, names.shape().order()));
    Chart.Axis axis = peaks(factor, weights.length, points, mode, names);
    List<Chart.Line> lines = new ArrayList<>();
    for (int each = 0; each < weights.length; each++) {
      int column = each;
      String name = column + " (weight " + Phrasing.number(weights[column]) + ")";
      lines.add(axis.line(name, row -> factor.get(row, column)));
    }
    return new Chart(names.mode(mode), axis, "loading", lines);
  }

  private static Chart leading(Matrix factor, int mode, Names names) {
    int count = Math.min(FACTORS, factor.columns());
    Chart.Axis axis = peaks(factor, count, Chart.MOST_POINTS, mode, names);
    List<Chart.Line> lines = new ArrayList<>();
    for (int each = 0; each < count; each++) {
      int column = each;
      lines.add(axis.line("factor " + column, row -> factor.get(row, column)));
    }
    String shown =
        count < factor.columns() ? ": the first " + count + " of " + factor.columns() : "";
    return new Chart(names.mode(mode) + shown, axis, "loading", lines);
  }

  /** {@code vectors} has a row for each position of the axis. */
  private static List<Chart.Line> columns(Matrix vectors, Chart.Axis axis) {
    List<Chart.Line> lines = new ArrayList<>();
    for (int each = 0; each < vectors.columns(); each++) {
      int column = each;
      lines.add(
          axis.line(
              "singular vector " + column,
              index -> vectors.get(Arrays.binarySearch(axis.positions(), index), column)));
    }
    return lines;
  }

  private static Chart.Axis peaks(Matrix factor, int columns, int points, int mode, Names names) {
    IntToDoubleFunction largest =
        row -> {
          double most = 0;
          for (int column = 0; column < columns; column++) {
            double value = factor.get(row, column);
            most = Math.abs(value) > Math.abs(most) ? value : most;
          }
          return most;
        };
    return Chart.Axis.along(names, mode, Math.min(points, Chart.MOST_POINTS), largest);
  }
}

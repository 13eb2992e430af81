package dev.thresh.cli.report;

import dev.thresh.Workers;
import dev.thresh.io.Layout;
import dev.thresh.model.Model;
import dev.thresh.model.Split;
import dev.thresh.model.Tubal;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** All that a report draws of a split. It takes one sweep, and memory that no tensor can raise. */
record Figures(Shades shades, List<Gallery> galleries, List<Chart> spectra, List<Chart> factors) {
  /** Bytes of pixels before compression: more for a large tensor, whose solve hides their cost. */
  private static final int LEAST_PIXELS = 4_000_000;

  private static final int MOST_PIXELS = 9_000_000;

  /** Memory for each of those bytes: a double, twice while it is gathered, and a margin. */
  private static final int MEMORY_PER_PIXEL = 32;

  /** With the charts and the page, this stays below 10 MB. */
  private static final int MOST_ENCODED = 8_500_000;

  /** The share of the pixels for the view that is seen first, if there are others. */
  private static final double FIRST_SHARE = 0.6;

  /** The slices of that view; the others get half. The time of a report grows with them. */
  private static final int MOST_SLICES = 32;

  private static final int MOST_CHARTED_MODES = 8;

  /**
   * Draws a split.
   *
   * @param rankings whose worst slices to include among the pictures
   * @param model the low-rank part, if it has a factored form
   */
  static Figures of(
      Sweeper data,
      Split split,
      Names names,
      List<Ranking> rankings,
      @Nullable Model model,
      Workers workers) {
    Shape shape = data.shape();
    List<View> views = View.of(shape, names.metadata());
    List<Lattice> lattices = lattices(views, shape, rankings);
    int[] modes =
        IntStream.range(0, shape.order())
            .filter(mode -> shape.length(mode) > 1)
            .limit(MOST_CHARTED_MODES)
            .toArray();
    for (int mode : modes) {
      lattices.add(ModeCharts.lattice(shape, mode, model));
    }
    List<Specimen> specimens = Specimen.gather(data, split, lattices);

    boolean isPicture = names.metadata().layout() != Layout.ARRAY;
    Shades shades = Shades.of(specimens.getFirst(), data.type(), isPicture);
    List<Gallery> galleries = new ArrayList<>();
    for (int i = 0; i < views.size(); i++) {
      galleries.add(
          Gallery.paint(views.get(i), lattices.get(i), specimens.get(i), shades, names, workers));
    }
    thinOut(galleries, rankings);

    var charts = new ModeCharts[modes.length];
    workers.forEach(
        modes.length,
        i -> {
          int at = views.size() + i;
          charts[i] = ModeCharts.of(modes[i], lattices.get(at), specimens.get(at), names, model);
        });
    var figures = new Figures(shades, galleries, new ArrayList<>(), new ArrayList<>());
    if (model instanceof Tubal tubal) {
      figures.spectra().add(tubes(tubal.tubes()));
    }
    for (ModeCharts mode : charts) {
      figures.spectra().add(mode.spectrum());
      figures.factors().add(mode.factors());
    }
    return figures;
  }

  private static List<Lattice> lattices(List<View> views, Shape shape, List<Ranking> rankings) {
    double bytes = Math.clamp(shape.size(), LEAST_PIXELS, MOST_PIXELS);
    bytes = Math.min(bytes, (double) Runtime.getRuntime().maxMemory() / MEMORY_PER_PIXEL);
    List<Lattice> lattices = new ArrayList<>();
    for (View view : views) {
      double share = lattices.isEmpty() ? FIRST_SHARE : (1 - FIRST_SHARE) / (views.size() - 1);
      int slices = lattices.isEmpty() ? MOST_SLICES : MOST_SLICES / 2;
      lattices.add(view.lattice(shape, share * bytes, slices, rankings));
    }
    return lattices;
  }

  /** Noise does not compress, so slices go, the most crowded first, until the rest fit. */
  private static void thinOut(List<Gallery> galleries, List<Ranking> rankings) {
    while (galleries.stream().mapToLong(Gallery::bytes).sum() > MOST_ENCODED) {
      List<Gallery> many = galleries.stream().filter(each -> each.slices().size() > 1).toList();
      Gallery largest = Collections.max(many, Comparator.comparingLong(Gallery::bytes));
      List<Gallery.Slice> slices = largest.slices();
      List<Integer> wanted =
          IntStream.of(Ranking.pictured(rankings, largest.mode())).boxed().toList();
      Comparator<Integer> dispensable =
          Comparator.<Integer, Boolean>comparing(i -> wanted.contains(slices.get(i).index()))
              .thenComparingInt(i -> slices.get(i).index() - slices.get(i - 1).index());
      slices.remove((int) IntStream.range(1, slices.size()).boxed().min(dispensable).orElseThrow());
    }
  }

  private static Chart tubes(Tensor tubes) {
    int rank = tubes.shape().length(0);
    var norms = Chart.Line.of("norm", rank, i -> Algebra.parallel().norm(tubes.slices(i, i + 1)));
    return Chart.falling("singular tubes", rank, List.of(norms), rank);
  }
}

package dev.thresh.cli.report;

import dev.thresh.Workers;
import dev.thresh.io.Layout;
import dev.thresh.model.split.Split;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.ElementType;
import java.util.ArrayList;
import java.util.List;

/**
 * The input and its two parts as pictures.
 *
 * @param opening what is shown first
 */
record Viewer(
    Terms terms,
    List<View> views,
    Shades shades,
    CellFormat format,
    List<Excerpt> excerpts,
    Place opening) {
  /** Base64 makes 7.6 MB of this, which leaves the labels, charts and tables room below 10 MB. */
  static final int MOST_BYTES = 5_700_000;

  /** Above this, the pictures get a byte for each entry, so a quick solve has a quick report. */
  private static final int LEAST_BYTES = 2_700_000;

  /** Memory for each cell: two doubles and an int, twice while it is gathered, and a margin. */
  private static final int MEMORY_PER_CELL = 128;

  /**
   * What to call things.
   *
   * @param panels the input and its two parts
   * @param model a value of the low-rank part
   * @param outlier an entry of the sparse part
   * @param gap a missing entry, if it is to show in the sparse part too; otherwise empty
   * @param masked whether the sparse part is a mask, not a difference
   */
  record Terms(List<String> panels, String model, String outlier, String gap, boolean masked) {}

  /** A viewer, and the specimens that were gathered in the same sweep. */
  record Gathered(Viewer viewer, List<Specimen> others) {}

  /** Draws a split, in one sweep and in memory that no tensor can raise. */
  static Gathered gather(
      Terms terms,
      Sweeper data,
      Split split,
      Sightings sightings,
      List<Lattice> others,
      Workers workers) {
    Names names = sightings.names();
    boolean isPicture = names.metadata().layout() != Layout.ARRAY;
    boolean bytes =
        data.type() == ElementType.UINT8 && (isPicture || names.metadata().geometry() != null);
    long cells =
        Math.min(
            Math.clamp(data.shape().size(), LEAST_BYTES, MOST_BYTES)
                / CellFormat.bytesPerCell(bytes),
            Runtime.getRuntime().maxMemory() / MEMORY_PER_CELL);
    Place opening = sightings.opening();
    var selection = new Selection(names, sightings.views(), sightings.places(), opening, cells);
    int count = selection.lattices().size();
    List<Lattice> lattices = new ArrayList<>(selection.lattices());
    lattices.addAll(others);
    lattices.add(Shades.lattice(data.shape()));
    List<Specimen> specimens = Specimen.gather(data, split, lattices);

    Shades shades = bytes && isPicture ? Shades.BYTES : Shades.of(specimens.getLast());
    CellFormat format = bytes ? CellFormat.BYTES : CellFormat.floats(shades);
    List<Excerpt> excerpts =
        workers.map(
            count,
            i -> Excerpt.of(selection.view(i), lattices.get(i), format.encode(specimens.get(i))));
    return new Gathered(
        new Viewer(terms, sightings.views(), shades, format, excerpts, opening),
        specimens.subList(count, count + others.size()));
  }
}

package dev.thresh.cli.report;

import dev.thresh.cli.report.Section.Listing;
import dev.thresh.cli.report.Section.Row;
import dev.thresh.io.Metadata;
import dev.thresh.model.Outlier;
import dev.thresh.model.Scores;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes the tables of what was found, and keeps the place of each row, for its picture. */
final class Sightings {
  private static final int MOST_CLUMPS = 8;
  private static final int SLICES_PER_MODE = 4;
  private static final int MOST_RANKED_MODES = 6;

  /** A slice that scores less than this is not listed. */
  private static final double LEAST_SCORE = 1.25;

  /** The length at which {@link Scores#largestOutliers} is cut. */
  private static final int MOST_KNOWN = 1000;

  private final Scores scores;
  private final List<Outlier> outliers;
  private final Names names;
  private final List<View> views;
  private final List<Place> places = new ArrayList<>();
  private final List<List<Integer>> worst = new ArrayList<>();

  Sightings(Scores scores, Metadata metadata) {
    this.scores = scores;
    outliers = scores.largestOutliers();
    names = new Names(scores.shape(), metadata);
    views = View.of(scores.shape(), metadata);
    for (int each = 0; each < scores.shape().order(); each++) {
      int mode = each;
      int length = scores.shape().length(mode);
      worst.add(Ranking.top(SLICES_PER_MODE, length, index -> scores.score(mode, index)));
    }
  }

  Names names() {
    return names;
  }

  List<View> views() {
    return views;
  }

  /** Those of every row made so far. */
  List<Place> places() {
    return places;
  }

  /** The first place, or the middle of the data if nothing was found. */
  Place opening() {
    if (!places.isEmpty()) {
      return places.getFirst();
    }
    Shape shape = names.shape();
    List<Integer> middle = new ArrayList<>();
    for (int length : shape.lengths()) {
      middle.add(length / 2);
    }
    return Place.of(Box.whole(shape), middle, views);
  }

  /**
   * A row for each of the strongest clumps of a sparse part: where it is, how large, and then the
   * cells that describe its peak, which are {@code blanks} if that is not known.
   */
  List<Row> clumps(Scores of, int blanks, Function<Outlier, List<String>> describe) {
    String perhapsMore = of.largestOutliers().size() < MOST_KNOWN ? "" : "≥ ";
    List<Row> rows = new ArrayList<>();
    for (Clump clump : Clump.of(of, views.getFirst().colour(), MOST_CLUMPS)) {
      List<String> cells = new ArrayList<>();
      cells.add(names.where(clump.box()));
      cells.add(
          clump.slices()
              ? Phrasing.percent(clump.size())
              : perhapsMore + Phrasing.count((long) clump.size()));
      Outlier peak = clump.peak();
      cells.addAll(peak == null ? Collections.nCopies(blanks, "") : describe.apply(peak));
      rows.add(new Row(cells, place(clump.box(), peak), null));
    }
    return rows;
  }

  /** The slices of each mode that stand out; {@code part} names the sparse part's entries. */
  Section slices(String part) {
    List<Listing> tables = new ArrayList<>();
    for (int mode = 0; mode < worst.size() && tables.size() < MOST_RANKED_MODES; mode++) {
      List<Row> rows = new ArrayList<>();
      for (int index : worst.get(mode)) {
        if (mode != views.getFirst().colour() && scores.score(mode, index) >= LEAST_SCORE) {
          rows.add(
              Row.opening(
                  slice(mode, index),
                  names.label(mode, index),
                  Phrasing.number(scores.score(mode, index)),
                  Phrasing.percent(scores.outlierShare(mode, index))));
        }
      }
      if (!rows.isEmpty()) {
        tables.add(new Listing("", List.of(names.mode(mode), "score", part), rows));
      }
    }
    String note = "A slice's score is its mean distance from the model, over that of all the data.";
    return new Section("Slices that stand out", note, tables, List.of());
  }

  Place slice(int mode, int index) {
    Box box = Box.whole(names.shape()).with(mode, index, index + 1);
    return place(box, Clump.largestIn(box, outliers));
  }

  /** With no peak, the picture goes through the worst slice of each mode that the box fills. */
  private Place place(Box box, @Nullable Outlier peak) {
    List<Integer> at = new ArrayList<>();
    for (int mode = 0; mode < worst.size(); mode++) {
      at.add(Math.clamp(worst.get(mode).getFirst(), box.start(mode), box.end(mode) - 1));
    }
    Place place = Place.of(box, peak == null ? at : peak.index(), views);
    places.add(place);
    return place;
  }
}

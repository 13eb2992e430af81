package dev.thresh.cli.report;

import dev.thresh.model.Scores;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/**
 * The most anomalous slices of one mode, the worst first.
 *
 * @param axis the mode's name
 */
record Ranking(int mode, String axis, List<Entry> entries) {
  /** So many of the worst are sure to have pictures. */
  static final int PICTURED = 3;

  private static final int LISTED = 6;

  /** One slice, with its {@link Scores#score} and the share of it that is outliers. */
  record Entry(int index, String label, double score, double share) {}

  /** A ranking for each mode that has more than one slice. */
  static List<Ranking> of(Scores scores, Names names) {
    List<Ranking> rankings = new ArrayList<>();
    for (int each = 0; each < scores.shape().order(); each++) {
      int mode = each;
      List<Integer> worst = new ArrayList<>();
      for (int index = 0; index < scores.shape().length(mode); index++) {
        enter(worst, index, i -> scores.score(mode, i));
      }
      List<Entry> entries = new ArrayList<>();
      for (int i : worst) {
        entries.add(
            new Entry(
                i, names.label(mode, i), scores.score(mode, i), scores.outlierShare(mode, i)));
      }
      if (entries.size() > 1) {
        rankings.add(new Ranking(mode, names.mode(mode), entries));
      }
    }
    return rankings;
  }

  /** The indices of a mode that must have pictures, the worst first. */
  static int[] pictured(List<Ranking> rankings, int mode) {
    return rankings.stream()
        .filter(ranking -> ranking.mode() == mode)
        .flatMap(ranking -> ranking.entries().stream().limit(PICTURED))
        .mapToInt(Entry::index)
        .toArray();
  }

  /** Puts an index in its place among the few that score highest, after those that equal it. */
  static void enter(List<Integer> worst, int index, IntToDoubleFunction score) {
    int place = worst.size();
    while (place > 0 && score.applyAsDouble(index) > score.applyAsDouble(worst.get(place - 1))) {
      place--;
    }
    worst.add(place, index);
    if (worst.size() > LISTED) {
      worst.removeLast();
    }
  }
}

package dev.thresh.cli.report;

import dev.thresh.tensor.Box;
import java.util.ArrayList;
import java.util.List;

/**
 * Somewhere in the data that the page can open.
 *
 * @param view the number of the view that shows it best
 * @param at the index that the picture goes through
 * @param from the first index, in each mode, of what to outline
 * @param to one past the last
 */
record Place(int view, List<Integer> at, List<Integer> from, List<Integer> to) {
  /** In the first view that runs along a mode in which the box extends, if any does. */
  static Place of(Box box, List<Integer> at, List<View> views) {
    int best = 0;
    for (int view = views.size() - 1; view >= 0; view--) {
      best = extendsIn(box, views.get(view)) ? view : best;
    }
    List<Integer> from = new ArrayList<>();
    List<Integer> to = new ArrayList<>();
    for (int mode = 0; mode < at.size(); mode++) {
      from.add(box.start(mode));
      to.add(box.end(mode));
    }
    return new Place(best, List.copyOf(at), from, to);
  }

  private static boolean extendsIn(Box box, View view) {
    return (view.rows() != View.NONE && box.length(view.rows()) > 1)
        || (view.columns() != View.NONE && box.length(view.columns()) > 1);
  }
}

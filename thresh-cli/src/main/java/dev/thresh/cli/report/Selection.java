package dev.thresh.cli.report;

import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What the page holds of a tensor: all of it if it fits. Otherwise a picture through each place,
 * with a close-up if that is reduced, and evenly spaced pictures in the room that is left.
 */
final class Selection {
  /** Pictures shrink until there is room for so many evenly spaced ones. */
  private static final int FEWEST_EVEN = 9;

  private static final int MOST_EVEN = 48;

  /** The views that get evenly spaced pictures, each as often as it occurs here. */
  private static final int[] TURNS = {0, 1, 0, 2, 0};

  private final Shape shape;
  private final List<View> views;
  private final List<Lattice> lattices = new ArrayList<>();
  private final List<Integer> owners = new ArrayList<>();
  private final Set<String> taken = new HashSet<>();
  private long room;

  /** A selection of at most about so many cells. */
  Selection(Names names, List<View> views, List<Place> places, Place opening, long cells) {
    shape = names.shape();
    this.views = views;
    room = cells;
    if (shape.size() <= cells && ModeLabels.fit(names)) {
      take(View.NONE, Box.whole(shape), single());
      return;
    }
    List<Place> wanted = new ArrayList<>(List.of(opening));
    wanted.addAll(places);
    Set<String> pictures = new HashSet<>();
    long closeUps = 0;
    for (Place place : wanted) {
      pictures.add(picture(place.view(), place.at()).toString());
      closeUps += views.get(place.view()).closeUp(shape, place.at()).count();
    }
    int count = pictures.size() + (views.size() > 1 ? FEWEST_EVEN : 0);
    long each = cells / count;
    if (picture(0, opening.at()).shape().size() > each) {
      each = Math.max(cells - closeUps, cells / 2) / count;
    }
    List<int[]> widths = new ArrayList<>();
    for (View view : views) {
      widths.add(view.widths(shape, each));
    }
    for (Place place : wanted) {
      take(place.view(), picture(place.view(), place.at()), widths.get(place.view()));
    }
    for (Place place : wanted) {
      if (!Arrays.equals(widths.get(place.view()), single())) {
        take(place.view(), views.get(place.view()).closeUp(shape, place.at()), single());
      }
    }
    takeEvenlySpaced(opening, widths);
  }

  List<Lattice> lattices() {
    return lattices;
  }

  /** The view that a lattice is for. */
  int view(int lattice) {
    return owners.get(lattice);
  }

  /** At 1/2, 1/4, 3/4, 1/8 and so on of the first mode that a view leaves, until room runs out. */
  private void takeEvenlySpaced(Place opening, List<int[]> widths) {
    int[] turns = new int[views.size()];
    for (int turn = 0; turn < MOST_EVEN && views.size() > 1; turn++) {
      int view = TURNS[turn % TURNS.length];
      int mode = 0;
      while (views.get(view).spans(mode) || shape.length(mode) == 1) {
        mode++;
      }
      long share = Integer.toUnsignedLong(Integer.reverse(++turns[view]));
      List<Integer> at = new ArrayList<>(opening.at());
      at.set(mode, (int) ((share * shape.length(mode)) >>> Integer.SIZE));
      take(view, picture(view, at), widths.get(view));
    }
  }

  private Box picture(int view, List<Integer> at) {
    return views.get(view).picture(shape, at);
  }

  private int[] single() {
    int[] widths = new int[shape.order()];
    Arrays.fill(widths, 1);
    return widths;
  }

  private void take(int view, Box box, int[] widths) {
    Lattice lattice = Lattice.over(box, widths);
    if (lattice.shape().size() <= room && taken.add(view + " " + box + Arrays.toString(widths))) {
      room -= lattice.shape().size();
      lattices.add(lattice);
      owners.add(view);
    }
  }
}

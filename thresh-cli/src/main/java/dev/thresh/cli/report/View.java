package dev.thresh.cli.report;

import dev.thresh.io.Layout;
import dev.thresh.io.Metadata;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One way to look at a tensor: pictures across two modes, one for each of some indices of a third.
 * Every other mode is held at its most anomalous slice. A role that no mode has is {@link #NONE}.
 */
record View(int slider, int rows, int columns, int colour) {
  static final int NONE = -1;

  private static final int COLOURS = 3;

  /** More choices of axis than this would leave each too few pictures. */
  private static final int MOST_VIEWS = 6;

  /** An unlabelled array is taken for pictures only if their sides are at least this long. */
  private static final int LEAST_SIDE = 32;

  /** As many pixels as a third of a large screen shows. */
  private static final int LONGEST_SIDE = 900;

  /** Pictures shrink until there is room for so many. */
  private static final int FEWEST_SLICES = 14;

  /** The views of a tensor, the most natural first. */
  static List<View> of(Shape shape, Metadata metadata) {
    int colour = colourMode(shape, metadata);
    List<Integer> modes = new ArrayList<>();
    for (int mode = 0; mode < shape.order(); mode++) {
      if (mode != colour && shape.length(mode) > 1) {
        modes.add(mode);
      }
    }
    if (modes.size() < 2) {
      return List.of(new View(NONE, NONE, modes.isEmpty() ? NONE : modes.getFirst(), colour));
    }
    if (modes.size() == 2) {
      View whole = across(NONE, modes, colour, metadata);
      return colour == NONE
          ? List.of(whole)
          : List.of(whole, across(colour, modes, NONE, metadata));
    }
    // A file of frames or a scan says which modes make a picture; otherwise the longest two do.
    List<Integer> best = new ArrayList<>(modes);
    if (metadata.layout() == Layout.FRAMES) {
      best.add(best.removeFirst());
    } else if (metadata.geometry() == null) {
      best = new ArrayList<>(best.reversed());
      best.sort(Comparator.comparingInt(mode -> -shape.length(mode)));
    }
    List<View> views = new ArrayList<>();
    for (int slider : best.reversed().subList(0, Math.min(MOST_VIEWS, best.size()))) {
      List<Integer> others = best.stream().filter(mode -> mode != slider).limit(2).toList();
      views.add(across(slider, others.stream().sorted().toList(), colour, metadata));
    }
    return views;
  }

  /** Scans are shown as viewers show them, with the earlier mode running to the right. */
  private static View across(int slider, List<Integer> plane, int colour, Metadata metadata) {
    List<Integer> ordered = metadata.geometry() == null ? plane : plane.reversed();
    return new View(slider, ordered.get(0), ordered.get(1), colour);
  }

  private static int colourMode(Shape shape, Metadata metadata) {
    int last = shape.order() - 1;
    boolean coloured =
        switch (metadata.layout()) {
          case PICTURE -> last == 2 && shape.length(last) >= COLOURS;
          case FRAMES -> last == 3 && shape.length(last) >= COLOURS;
          case ARRAY ->
              last >= 2
                  && shape.length(last) == COLOURS
                  && Math.min(shape.length(last - 1), shape.length(last - 2)) >= LEAST_SIDE
                  && metadata.axes().isEmpty()
                  && metadata.geometry() == null;
        };
    return coloured && shape.length(last) <= COLOURS + 1 ? last : NONE;
  }

  int channels() {
    return colour == NONE ? 1 : COLOURS;
  }

  /** The entries to show in about so many bytes of pixels, the worst slices among them. */
  Lattice lattice(Shape shape, double bytes, int mostSlices, List<Ranking> rankings) {
    int slices = slider == NONE ? 1 : shape.length(slider);
    int height = rows == NONE ? 1 : shape.length(rows);
    int width = columns == NONE ? 1 : shape.length(columns);
    // The input and the low-rank part have every channel, and the sparse part has one.
    double pixels = bytes / (2 * channels() + 1);
    double room = pixels / Math.min(slices, FEWEST_SLICES);
    double shrink = Math.min(1, Math.sqrt(room / height / width));
    int shorter =
        side(
            Math.min(height, width),
            Math.max(shrink, LEAST_SIDE / (double) Math.min(height, width)));
    int longer = side(Math.max(height, width), room / shorter / Math.max(height, width));

    int[][] indices = new int[shape.order()][];
    for (int mode = 0; mode < indices.length; mode++) {
      indices[mode] = Arrays.copyOf(Ranking.pictured(rankings, mode), 1);
    }
    if (rows != NONE) {
      indices[rows] = Lattice.even(height, height < width ? shorter : longer);
    }
    if (columns != NONE) {
      indices[columns] = Lattice.even(width, height < width ? longer : shorter);
    }
    if (colour != NONE) {
      indices[colour] = Lattice.even(COLOURS, COLOURS);
    }
    if (slider != NONE) {
      int[] wanted = Ranking.pictured(rankings, slider);
      int fit = (int) Math.min(mostSlices, pixels / shorter / longer);
      int[] even = Lattice.even(slices, fit >= slices ? fit : fit - wanted.length);
      indices[slider] =
          IntStream.concat(Arrays.stream(even), Arrays.stream(wanted))
              .distinct()
              .sorted()
              .toArray();
    }
    return new Lattice(indices);
  }

  private static int side(int length, double shrink) {
    return Math.clamp(Math.round(length * shrink), 1, Math.min(length, LONGEST_SIDE));
  }
}

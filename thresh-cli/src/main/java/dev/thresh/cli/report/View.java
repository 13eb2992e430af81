package dev.thresh.cli.report;

import dev.thresh.io.Layout;
import dev.thresh.io.Metadata;
import dev.thresh.io.NiftiGeometry;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * One way to look at a tensor: pictures across two modes. A role that no mode has is {@link #NONE}.
 *
 * @param aspect the width of an entry over its height, or 0 if the two modes are not both lengths
 * @param rising whether the rows run upwards, as a scan's do
 */
record View(int rows, int columns, int colour, double aspect, boolean rising) {
  static final int NONE = -1;

  private static final int COLOURS = 3;

  /** Views are across pairs of so many modes. */
  private static final int MOST_MODES = 4;

  /** An unlabelled array is taken for pictures only if their sides are at least this long. */
  private static final int LEAST_SIDE = 32;

  /** And its entries are drawn square only if the sides are within this ratio. */
  private static final int MOST_RATIO = 3;

  /** More cells than a screen has pixels. */
  private static final int LONGEST_SIDE = 2048;

  /** The entries in a close-up, and along its longer side. */
  private static final int CLOSE_ENTRIES = 64 * 64;

  private static final int CLOSE_SIDE = 128;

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
      return List.of(new View(NONE, modes.isEmpty() ? NONE : modes.getFirst(), colour, 0, false));
    }
    // A file of frames or a scan says which modes make a picture; otherwise two long ones do.
    if (metadata.layout() == Layout.FRAMES) {
      modes.add(modes.removeFirst());
    } else if (metadata.geometry() == null) {
      modes = new ArrayList<>(modes.reversed());
      modes.sort(Comparator.comparingInt(mode -> -shape.length(mode)));
      if (modes.size() > 2 && isSquarer(shape, modes.get(1), modes.get(2), modes.get(0))) {
        modes.add(2, modes.removeFirst());
      }
    }
    List<View> views = new ArrayList<>();
    for (int second = 1; second < Math.min(MOST_MODES, modes.size()); second++) {
      for (int first = 0; first < second; first++) {
        int earlier = Math.min(modes.get(first), modes.get(second));
        int later = Math.max(modes.get(first), modes.get(second));
        views.add(across(earlier, later, colour, shape, metadata));
      }
    }
    return views;
  }

  /** Whether a mode makes a squarer picture with a shorter one, as in a cube of many bands. */
  private static boolean isSquarer(Shape shape, int mode, int shorter, int longer) {
    double side = shape.length(mode);
    return shape.length(shorter) >= LEAST_SIDE
        && shape.length(shorter) / side > side / shape.length(longer);
  }

  /** Scans are shown as viewers show them, with the earlier mode running to the right. */
  private static View across(int earlier, int later, int colour, Shape shape, Metadata metadata) {
    NiftiGeometry scan = metadata.geometry();
    if (scan != null) {
      double ratio =
          later < 3 ? Math.abs(scan.pixdim().get(earlier + 1) / scan.pixdim().get(later + 1)) : 0;
      return new View(later, earlier, colour, Double.isFinite(ratio) ? ratio : 0, true);
    }
    int shorter = Math.min(shape.length(earlier), shape.length(later));
    int longer = Math.max(shape.length(earlier), shape.length(later));
    boolean square =
        switch (metadata.layout()) {
          case PICTURE -> later == 1;
          case FRAMES -> earlier == 1 && later == 2;
          case ARRAY ->
              metadata.axes().isEmpty() && shorter >= LEAST_SIDE && longer / MOST_RATIO <= shorter;
        };
    // The long mode of a table is its time, which reads from left to right.
    return !square && longer > LEAST_SIDE * shorter / 2 && longer == shape.length(earlier)
        ? new View(later, earlier, colour, 0, false)
        : new View(earlier, later, colour, square ? 1 : 0, false);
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

  /** Whether a picture runs along the mode. */
  boolean spans(int mode) {
    return mode == rows || mode == columns || mode == colour;
  }

  /** The entries of the picture through an index. */
  Box picture(Shape shape, List<Integer> through) {
    Box box = Box.whole(shape);
    for (int mode = 0; mode < shape.order(); mode++) {
      box = spans(mode) ? box : box.with(mode, through.get(mode), through.get(mode) + 1);
    }
    return box;
  }

  /** The part of that picture around the index. */
  Box closeUp(Shape shape, List<Integer> around) {
    Box box = picture(shape, around);
    int side = (int) Math.sqrt(CLOSE_ENTRIES);
    for (int mode : new int[] {rows, columns}) {
      if (mode != NONE) {
        int other = Math.min(side, length(shape, mode == rows ? columns : rows));
        int length = Math.min(shape.length(mode), Math.min(CLOSE_SIDE, CLOSE_ENTRIES / other));
        int start = Math.clamp(around.get(mode) - length / 2, 0, shape.length(mode) - length);
        box = box.with(mode, start, start + length);
      }
    }
    return box;
  }

  /** The widths of the narrowest cells, in each mode, of which a picture needs at most so many. */
  int[] widths(Shape shape, long cells) {
    int height = length(shape, rows);
    int width = length(shape, columns);
    int down = Math.ceilDiv(height, LONGEST_SIDE);
    int across = Math.ceilDiv(width, LONGEST_SIDE);
    long room = Math.max(1, cells / length(shape, colour));
    while ((long) Math.ceilDiv(height, down) * Math.ceilDiv(width, across) > room) {
      if (Math.ceilDiv(height, down) > Math.ceilDiv(width, across)) {
        down += 1 + down / LEAST_SIDE;
      } else {
        across += 1 + across / LEAST_SIDE;
      }
    }
    int[] widths = new int[shape.order()];
    Arrays.fill(widths, 1);
    if (rows != NONE) {
      widths[rows] = down;
    }
    if (columns != NONE) {
      widths[columns] = across;
    }
    return widths;
  }

  private static int length(Shape shape, int mode) {
    return mode == NONE ? 1 : shape.length(mode);
  }
}

package dev.thresh.apps.repair;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Finds the small connected sets of equal entries that have a sharp corner, in linear time. */
final class Plateaus {
  /** A larger plateau is a region of the data. */
  private static final int MAX_VOLUME = 1 << 14;

  private final Grid grid;
  private final float[] values;
  private final float margin;
  private final BitSet visited = new BitSet();
  private final BitSet regions = new BitSet();
  private final int[] plateau = new int[MAX_VOLUME];

  private Plateaus(Canvas canvas, float margin) {
    grid = canvas.grid;
    values = canvas.observed;
    this.margin = margin;
  }

  /** The entries of each plateau whose corner jumps by more than a margin. */
  static List<int[]> find(Canvas canvas, float margin) {
    var search = new Plateaus(canvas, margin);
    int[] corners = canvas.select(canvas.grid.entries(), search::isCorner);
    // With more corners the data is a mosaic, and is not searched.
    return Arrays.stream(
            corners, 0, corners.length > canvas.grid.entries() / 32 ? 0 : corners.length)
        .mapToObj(i -> Arrays.copyOf(search.plateau, search.visited.get(i) ? 0 : search.flood(i)))
        .filter(plateau -> plateau.length > 0)
        .toList();
  }

  /** Corners are squares of four equal values with a thick jump, or the border, before them. */
  private boolean isCorner(int i) {
    for (int first = 0; first < grid.axes() - 1; first++) {
      int down = grid.stride(first);
      boolean edge = isEqual(i, down) && jump(i, down) > margin;
      for (int second = first + 1; edge && second < grid.axes(); second++) {
        int right = grid.stride(second);
        if (isEqual(i, right)
            && isEqual(i, down + right)
            && jump(i, right) > margin
            && isThick(i, down, right)
            && isThick(i, right, down)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean isEqual(int entry, int stride) {
    return entry < values.length - stride && values[entry + stride] == values[entry];
  }

  /** Impulses on a constant background make corners too, but rarely such thick edges. */
  private boolean isThick(int corner, int across, int along) {
    return jump(corner + along, across) > 0
        && jump(corner, 2 * across) > 0
        && jump(corner + along, 2 * across) > 0;
  }

  private float jump(int entry, int stride) {
    return entry < stride ? margin + 1 : Math.abs(values[entry - stride] - values[entry]);
  }

  /** Gathers the connected entries that equal one; returns how many, or 0 if they are a region. */
  private int flood(int seed) {
    int count = 0;
    plateau[count++] = seed;
    visited.set(seed);
    for (int next = 0; next < count; next++) {
      for (int side = 0; side < 2 * grid.axes(); side++) {
        int other = grid.neighbour(plateau[next], side, 1);
        if (other < 0 || values[other] != values[seed]) {
          continue;
        }
        if (count == MAX_VOLUME || regions.get(other)) {
          for (int i = 0; i < count; i++) {
            regions.set(plateau[i]);
          }
          return 0;
        }
        if (!visited.get(other)) {
          visited.set(other);
          plateau[count++] = other;
        }
      }
    }
    return count;
  }
}

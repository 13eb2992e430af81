package dev.thresh.apps.repair;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Finds the small connected sets of equal entries that have a sharp corner, in linear time. */
final class Plateaus {
  /** A larger plateau is a region of the data. */
  private static final int MAX_VOLUME = 1 << 14;

  /** With more than one corner in so many entries, the data is a mosaic and is not searched. */
  private static final int MIN_ENTRIES_PER_CORNER = 32;

  private final Grid grid;
  private final float[] values;
  private final float margin;
  private final BitSet corners = new BitSet();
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
    Grid grid = canvas.grid;
    for (int first = 0; first < grid.axes(); first++) {
      for (int second = first + 1; second < grid.axes(); second++) {
        int down = grid.stride(first);
        int right = grid.stride(second);
        canvas.inParallel((from, to) -> search.findCorners(from, to, down, right));
      }
    }
    boolean mosaic = search.corners.cardinality() > grid.entries() / MIN_ENTRIES_PER_CORNER;
    return mosaic ? List.of() : search.floodCorners();
  }

  private List<int[]> floodCorners() {
    List<int[]> found = new ArrayList<>();
    for (int i = corners.nextSetBit(0); i >= 0; i = corners.nextSetBit(i + 1)) {
      int count = visited.get(i) ? 0 : flood(i);
      if (count > 0) {
        found.add(Arrays.copyOf(plateau, count));
      }
    }
    return found;
  }

  /** Corners are squares of four equal values with a jump, or the border, before them. */
  private void findCorners(int from, int to, int down, int right) {
    for (int i = from; i < Math.min(to, values.length - down - right); i++) {
      float value = values[i];
      float unevenness =
          Math.abs(values[i + right] - value)
              + Math.abs(values[i + down] - value)
              + Math.abs(values[i + down + right] - value);
      float jump = Math.min(jump(i, down), jump(i, right));
      // One comparison that is nearly always false: several would be mispredicted.
      if (jump - margin > unevenness * Float.MAX_VALUE
          && isEdge(i, down, right)
          && isEdge(i, right, down)) {
        synchronized (corners) {
          corners.set(i);
        }
      }
    }
  }

  /** Impulses on a constant background make corners too, but rarely such thick edges. */
  private boolean isEdge(int corner, int across, int along) {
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

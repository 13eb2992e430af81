package dev.thresh.apps.repair;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Finds small blocks that hold one value and break off sharply from live surroundings. A few tiny
 * ones could be bright details, so blocks count as damage only where there are large or many ones.
 */
final class StuckBlocks {
  /** A larger plateau is a region of the data. */
  private static final int MAX_VOLUME = 1 << 14;

  private static final int MAX_SIDE = 64;

  /** The share of its bounding box that a block fills, with room for impulses on it. */
  private static final double MIN_FILL = 0.85;

  /** The share of a block's outline at which the jump exceeds the next step outwards. */
  private static final double MIN_SHARP = 0.6;

  /** The share of those next steps that are not 0, as they are in drawings and enlargements. */
  private static final double MIN_LIVE = 0.3;

  /** The share of those steps that lead back to the value, as from a letter to the paper. */
  private static final double MAX_ECHOES = 0.2;

  /** Jumps of up to this many steps are rounding, or the blocks of a JPEG file. */
  private static final float MARGIN_STEPS = 3;

  /** The mean jump of a block that counts as evidence, in standard values. */
  private static final double MIN_CONTRAST = 0.5;

  /** A block with this jump is far out of range, and evidence enough by itself. */
  private static final double WILD_CONTRAST = 100;

  /** So is this number of blocks with two sides of at least this length. */
  private static final int LARGE_BLOCKS = 3;

  private static final int LARGE_SIDE = 4;

  /** And so are blocks of any size that cover this share of the data. */
  private static final double MIN_COVER = 0.005;

  /** Such blocks must be this share of all the plateaus that are half their size or more. */
  private static final double MIN_TYPICAL = 0.3;

  /** A plateau of any outline is then damage too, if so many overlapping blocks could make it. */
  private static final int MAX_OVERLAPPING = 6;

  private final Canvas canvas;
  private final Grid grid;
  private final float[] values;
  private final float margin;
  private final BitSet visited = new BitSet();
  private final BitSet regions = new BitSet();
  private final int[] plateau = new int[MAX_VOLUME];
  private final List<int[]> suspects = new ArrayList<>();
  private final List<int[]> faint = new ArrayList<>();
  private final List<Integer> plateauSizes = new ArrayList<>();
  private int evidence;
  private long covered;
  private int large;
  private int largest;

  private StuckBlocks(Canvas canvas, float step) {
    this.canvas = canvas;
    grid = canvas.grid;
    values = canvas.observed;
    margin = MARGIN_STEPS * step;
  }

  /** Makes the entries of stuck blocks unknown. */
  static void erase(Canvas canvas, float step) {
    if (canvas.grid.axes() > 1) {
      new StuckBlocks(canvas, step).erase();
    }
  }

  private void erase() {
    for (int first = 0; first < grid.axes(); first++) {
      for (int second = first + 1; second < grid.axes(); second++) {
        scan(grid.stride(first), grid.stride(second));
      }
    }
    if ((large >= LARGE_BLOCKS || covered >= MIN_COVER * values.length) && areTypical()) {
      forget(suspects, 0);
      forget(faint, largest / 2);
    }
  }

  /**
   * Data that is full of plateaus, from clipping or compression, has some sharp boxes by chance.
   */
  private boolean areTypical() {
    int comparable = 0;
    for (int size : plateauSizes) {
      comparable += 2L * size * evidence >= covered ? 1 : 0;
    }
    return evidence >= MIN_TYPICAL * comparable;
  }

  private void forget(List<int[]> blocks, int minVolume) {
    for (int[] block : blocks) {
      if (block.length >= minVolume && block.length <= MAX_OVERLAPPING * largest) {
        for (int entry : block) {
          canvas.forget(entry);
        }
      }
    }
  }

  private void scan(int down, int right) {
    var corners = new BitSet();
    canvas.inParallel((from, to) -> findCorners(from, to, down, right, corners));
    for (int i = corners.nextSetBit(0); i >= 0; i = corners.nextSetBit(i + 1)) {
      if (!visited.get(i)) {
        examine(Arrays.copyOf(plateau, flood(i)));
      }
    }
  }

  /** Corners are squares of four equal values with a jump, or the border, before them. */
  private void findCorners(int from, int to, int down, int right, BitSet corners) {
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
        int other = neighbour(plateau[next], side, 1);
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

  /** The entry at a distance towards one of the sides, two an axis, or -1 past the border. */
  private int neighbour(int entry, int side, int distance) {
    int axis = side / 2;
    int shift = side % 2 == 0 ? distance : -distance;
    int index = grid.coordinate(entry, axis) + shift;
    return index < 0 || index >= grid.length(axis) ? -1 : entry + shift * grid.stride(axis);
  }

  private void examine(int[] block) {
    int faces = 0;
    int sharp = 0;
    int live = 0;
    int echoes = 0;
    double contrast = 0;
    for (int entry : block) {
      for (int side = 0; side < 2 * grid.axes(); side++) {
        int outer = neighbour(entry, side, 2);
        float inner = outer < 0 ? Float.NaN : values[neighbour(entry, side, 1)];
        float jump = Math.abs(inner - values[entry]);
        if (jump > 0) {
          float nextStep = Math.abs(values[outer] - inner);
          faces++;
          sharp += jump > nextStep + margin ? 1 : 0;
          live += nextStep > 0 ? 1 : 0;
          echoes += values[outer] == values[entry] ? 1 : 0;
          contrast += jump;
        }
      }
    }
    plateauSizes.add(block.length);
    if (faces > 0 && echoes <= MAX_ECHOES * faces) {
      weigh(block, sharp >= MIN_SHARP * faces, live >= MIN_LIVE * faces ? contrast / faces : 0);
    }
  }

  /** Overlapping blocks have any outline, but only boxes are evidence that there are blocks. */
  private void weigh(int[] block, boolean sharp, double contrast) {
    double box = 1;
    int sides = 0;
    int longSides = 0;
    for (int axis = 0; axis < grid.axes(); axis++) {
      int first = Integer.MAX_VALUE;
      int last = 0;
      for (int entry : block) {
        first = Math.min(first, grid.coordinate(entry, axis));
        last = Math.max(last, grid.coordinate(entry, axis));
      }
      int side = last - first + 1;
      if (side > MAX_SIDE && side < grid.length(axis)) {
        return;
      }
      box *= side;
      if (side > 1 && side < grid.length(axis)) {
        sides++;
        longSides += side >= LARGE_SIDE ? 1 : 0;
      }
    }
    boolean boxLike = block.length >= MIN_FILL * box;
    if (sharp || boxLike) {
      (sharp ? suspects : faint).add(block);
    }
    if (sharp && boxLike && sides > 1 && contrast >= MIN_CONTRAST) {
      evidence++;
      covered += block.length;
      largest = Math.max(largest, block.length);
      large += contrast >= WILD_CONTRAST ? LARGE_BLOCKS : longSides > 1 ? 1 : 0;
    }
  }
}

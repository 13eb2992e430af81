package dev.thresh.sweep.pass;

import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.List;

/** Cuts a tensor into the blocks of a sweep. The cut depends on the shape alone. */
public final class Blocks {
  /** Entries in a tile: two or three tiles of doubles fit a second-level cache. */
  public static final int TILE_ENTRIES = 1 << 15;

  /** Each block costs a summary, so past a few, blocks grow before they multiply. */
  private static final int FEW = 8;

  private static final int MOST = 128;
  private static final int LARGE_BLOCK = 1 << 21;

  /** A mode is halved only while that leaves gemm a worthwhile range. */
  private static final int LEAST_TO_HALVE = 16;

  /** A mode this long that dwarfs the rest goes first, or each block's summary is as long. */
  private static final int LONG = 4096;

  private Blocks() {}

  /** The blocks of a local sweep. */
  public static List<Box> of(Shape shape) {
    int small = Math.clamp(shape.size() / (2 * TILE_ENTRIES), 1, FEW);
    return cut(Box.whole(shape), Math.clamp(shape.size() / LARGE_BLOCK, small, MOST));
  }

  /** Halves a box, early modes first, until there are at least so many blocks or it cannot be. */
  public static List<Box> cut(Box box, int count) {
    if (count <= 1 || box.shape().size() == 1) {
      return List.of(box);
    }
    int mode = modeToHalve(box.shape());
    List<Box> blocks = new ArrayList<>();
    for (Box half : box.split(mode, Math.ceilDiv(box.length(mode), 2))) {
      blocks.addAll(cut(half, Math.ceilDiv(count, 2)));
    }
    return blocks;
  }

  private static int modeToHalve(Shape shape) {
    int longest = 0;
    for (int mode = 0; mode < shape.order(); mode++) {
      longest = shape.length(mode) > shape.length(longest) ? mode : longest;
    }
    for (int mode = 0; mode < longest; mode++) {
      boolean dwarfed = shape.length(longest) >= Math.max(LONG, 16L * shape.length(mode));
      if (shape.length(mode) >= LEAST_TO_HALVE && !dwarfed) {
        return mode;
      }
    }
    return longest;
  }
}

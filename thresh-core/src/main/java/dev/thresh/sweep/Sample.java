package dev.thresh.sweep;

import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.util.SplittableRandom;

/** A fixed, evenly spread sample of a tensor's entries, drawn tile by tile. */
public final class Sample {
  /** Enough to know a median to 1%. Smaller tensors are taken whole. */
  public static final int SIZE = 1 << 15;

  private Sample() {}

  /** The sampled positions within a tile: the same each time, and with no period to alias. */
  public static int[] positions(Shape tensor, Box tile) {
    long corner = 0;
    for (int mode = 0; mode < tensor.order(); mode++) {
      corner = corner * tensor.length(mode) + tile.start(mode);
    }
    var random = new SplittableRandom(corner);
    int count = tile.count();
    double share = Math.min(1, SIZE / (double) tensor.size());
    int[] positions = new int[(int) (count * share + random.nextDouble())];
    for (int i = 0; i < positions.length; i++) {
      int from = (int) ((long) i * count / positions.length);
      positions[i] = random.nextInt(from, (int) ((i + 1L) * count / positions.length));
    }
    return positions;
  }
}

package dev.thresh.io;

import dev.thresh.BadInputException;
import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.util.Arrays;
import java.util.BitSet;

/** A mask seen in the shape of its data: 1 where it is set, and 0 where it is zero or NaN. */
final class Spread implements TensorSource {
  private static final int RUN = 1 << 12;

  private final Shape shape;
  private final BitSet set = new BitSet();

  /**
   * By the data's mode and index, what to add to the position in the mask; one 0 if it is lacked.
   */
  private final int[][] steps;

  /**
   * @param modes the data's mode for each of the mask's
   * @param places by the data's mode and index, the mask's index
   */
  Spread(TensorSource mask, int[] modes, int[][] places, Shape shape) {
    this.shape = shape;
    long size = mask.shape().size();
    if (size > Buffer.MAX_LENGTH) {
      throw new BadInputException("a mask of over 2^31 entries must be laid out like the data");
    }
    steps = new int[shape.order()][1];
    for (int k = 0; k < modes.length; k++) {
      int stride = (int) mask.shape().stride(k);
      steps[modes[k]] = Arrays.stream(places[modes[k]]).map(index -> index * stride).toArray();
    }
    double[] run = new double[RUN];
    for (long from = 0; from < size; from += RUN) {
      int count = (int) Math.min(RUN, size - from);
      mask.read(from, Buffer.wrap(run), 0, count);
      for (int i = 0; i < count; i++) {
        set.set((int) from + i, Math.abs(run[i]) > 0);
      }
    }
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public ElementType type() {
    return ElementType.BOOL;
  }

  @Override
  public void read(long offset, Buffer into, int at, int count) {
    int last = shape.order() - 1;
    int[] index = new int[shape.order()];
    Arrays.setAll(index, mode -> (int) (offset / shape.stride(mode) % shape.length(mode)));
    int[] along = steps[last];
    for (int done = 0; done < count; ) {
      int row = 0;
      for (int mode = 0; mode < last; mode++) {
        row += steps[mode][Math.min(index[mode], steps[mode].length - 1)];
      }
      for (int i = index[last]; i < shape.length(last) && done < count; i++) {
        into.set(at + done++, set.get(row + along[Math.min(i, along.length - 1)]) ? 1 : 0);
      }
      index[last] = 0;
      for (int mode = last - 1; mode >= 0 && ++index[mode] == shape.length(mode); mode--) {
        index[mode] = 0;
      }
    }
  }
}

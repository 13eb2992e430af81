package dev.thresh.apps.repair;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds small blocks that hold one value and break off sharply from live surroundings. A few tiny
 * ones could be bright details, so blocks count as damage only where there are large or many ones.
 */
final class StuckBlocks {
  /** A longer plateau is a stripe of the data, unless it runs right through, as through bands. */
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

  /**
   * A block is no evidence if more than this share of the entries within reach are near its value,
   * as they are around a clipped highlight. Near is a share of the jump at its edge.
   */
  private static final double MAX_NEAR = 0.15;

  private static final int REACH = 8;

  private final Canvas canvas;
  private final Grid grid;
  private final float[] values;
  private final float margin;
  private final List<int[]> suspects = new ArrayList<>();

  private int boxes;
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
    new StuckBlocks(canvas, step).erase();
  }

  private void erase() {
    List<int[]> plateaus = Plateaus.find(canvas, margin);
    plateaus.forEach(this::examine);
    // Data that is full of plateaus, from clipping or compression, has some sharp boxes by chance.
    long comparable = plateaus.stream().filter(one -> 2L * one.length * boxes >= covered).count();
    if ((large >= LARGE_BLOCKS || covered >= MIN_COVER * values.length)
        && boxes >= MIN_TYPICAL * (double) comparable) {
      suspects.stream()
          .filter(block -> block.length <= MAX_OVERLAPPING * largest)
          .flatMapToInt(IntStream::of)
          .forEach(canvas::forget);
    }
  }

  private void examine(int[] block) {
    int faces = 0;
    int sharp = 0;
    int live = 0;
    int echoes = 0;
    int near = 0;
    double contrast = 0;
    for (int entry : block) {
      for (int side = 0; side < 2 * grid.axes(); side++) {
        int outer = grid.neighbour(entry, side, 2);
        float inner = outer < 0 ? Float.NaN : values[grid.neighbour(entry, side, 1)];
        float jump = Math.abs(inner - values[entry]);
        if (jump > 0) {
          float nextStep = Math.abs(values[outer] - inner);
          faces++;
          sharp += jump > nextStep + margin ? 1 : 0;
          int further = grid.neighbour(entry, side, 3);
          live += nextStep > 0 && further >= 0 && values[further] != values[outer] ? 1 : 0;
          echoes += values[outer] == values[entry] ? 1 : 0;
          near += countNear(entry, side, MAX_NEAR * jump);
          contrast += jump;
        }
      }
    }
    if (faces > 0 && echoes <= MAX_ECHOES * faces && sharp >= MIN_SHARP * faces) {
      boolean foreign = live >= MIN_LIVE * faces && near <= MAX_NEAR * REACH * faces;
      weigh(block, foreign ? contrast / faces : 0);
    }
  }

  private int countNear(int entry, int side, double tolerance) {
    int count = 0;
    for (int distance = 1; distance <= REACH; distance++) {
      int other = grid.neighbour(entry, side, distance);
      count += other >= 0 && Math.abs(values[other] - values[entry]) < tolerance ? 1 : 0;
    }
    return count;
  }

  /** Overlapping blocks have any outline, but only boxes are evidence that there are blocks. */
  private void weigh(int[] block, double contrast) {
    double box = 1;
    int sides = 0;
    int longSides = 0;
    for (int axis = 0; axis < grid.axes(); axis++) {
      int along = axis;
      var span = Arrays.stream(block).map(i -> grid.coordinate(i, along)).summaryStatistics();
      int side = span.getMax() - span.getMin() + 1;
      if (side > MAX_SIDE && side < grid.length(axis)) {
        return;
      }
      box *= side;
      if (side > 1 && side < grid.length(axis)) {
        sides++;
        longSides += side >= LARGE_SIDE ? 1 : 0;
      }
    }
    suspects.add(block);
    if (block.length >= MIN_FILL * box && sides > 1 && contrast >= MIN_CONTRAST) {
      boxes++;
      covered += block.length;
      largest = Math.max(largest, block.length);
      large += contrast >= WILD_CONTRAST ? LARGE_BLOCKS : longSides > 1 ? 1 : 0;
    }
  }
}

package dev.thresh.apps.repair;

import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One of the overlapping boxes that cover a tensor.
 *
 * @param owned the entries that it answers for
 * @param box those and a margin, which is only read
 */
record Piece(Box owned, Box box) {
  /** Covers a shape with boxes no longer than {@code longest}, margins included. */
  static List<Piece> cover(Shape shape, int[] longest, int[] margins) {
    int[] cores = shape.lengths();
    for (int mode = 0; mode < cores.length; mode++) {
      cores[mode] = longest[mode] < cores[mode] ? longest[mode] - 2 * margins[mode] : cores[mode];
    }
    List<Piece> pieces = new ArrayList<>();
    for (Box owned : Box.whole(shape).tiles(Shape.of(cores))) {
      Box box = owned;
      for (int mode = 0; mode < cores.length; mode++) {
        int from = Math.max(0, owned.start(mode) - margins[mode]);
        int to = (int) Math.min(shape.length(mode), (long) owned.end(mode) + margins[mode]);
        box = box.with(mode, from, to);
      }
      pieces.add(new Piece(owned, box));
    }
    return pieces;
  }

  /** Halves the longest of some lengths until their product is at most {@code volume}. */
  static void halveUntil(int[] lengths, double volume) {
    while ((double) Shape.of(lengths).size() > volume) {
      int longest = longest(lengths);
      lengths[longest] = Math.ceilDiv(lengths[longest], 2);
    }
  }

  /** The place of the first of the greatest lengths. */
  static int longest(int[] lengths) {
    int longest = 0;
    for (int mode = 0; mode < lengths.length; mode++) {
      longest = lengths[mode] > lengths[longest] ? mode : longest;
    }
    return longest;
  }

  /** The owned entries, as a box of a tensor that holds the piece alone. */
  Box core() {
    int[] corner = new int[box.shape().order()];
    Arrays.setAll(corner, mode -> owned.start(mode) - box.start(mode));
    return Box.at(corner, owned.shape());
  }

  /** Copies the owned entries, bit for bit, from a tensor of the box's shape to the whole. */
  void paste(Tensor part, Tensor whole) {
    MemorySegment core = part.crop(core()).memory();
    long bytes = part.type().bytes();
    owned.forEachRun(
        whole.shape(),
        (offset, at, count) ->
            MemorySegment.copy(core, at * bytes, whole.memory(), offset * bytes, count * bytes));
  }
}

package dev.thresh.tensor;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.thresh.Workers;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;

/** Reorders modes tile by tile, so that both reading and writing move whole cache lines. */
final class Permutation {
  /** A tile spans about this many neighbouring entries of the source, and of the target. */
  private static final int RUN = 128;

  private final Tensor source;
  private final Tensor target;
  private final int[] modes;
  private final int bytes;

  Permutation(Tensor source, Tensor target, int[] modes) {
    this.source = source;
    this.target = target;
    this.modes = modes.clone();
    bytes = source.type().bytes();
  }

  void run(Workers workers) {
    Shape inSource = Box.whole(source.shape()).rowTile(RUN).permute(modes);
    Shape inTarget = Box.whole(target.shape()).rowTile(RUN);
    int[] lengths = new int[modes.length];
    Arrays.setAll(lengths, k -> Math.max(inSource.length(k), inTarget.length(k)));
    Shape tile = Shape.of(lengths);
    int longest = 0;
    for (int k = 0; k < lengths.length; k++) {
      longest = tilesAlong(k, tile) > tilesAlong(longest, tile) ? k : longest;
    }
    List<Box> bands = Box.whole(target.shape()).split(longest, lengths[longest]);
    workers.forEach(bands.size(), band -> copy(bands.get(band), tile));
  }

  private int tilesAlong(int mode, Shape tile) {
    return target.shape().length(mode) / tile.length(mode);
  }

  private void copy(Box band, Shape tile) {
    Object read = array((int) tile.size());
    Object written = array((int) tile.size());
    ValueLayout entry = layout();
    for (Box to : band.tiles(tile)) {
      int[] start = new int[modes.length];
      int[] lengths = new int[modes.length];
      for (int k = 0; k < modes.length; k++) {
        start[modes[k]] = to.start(k);
        lengths[modes[k]] = to.length(k);
      }
      Box from = Box.at(start, Shape.of(lengths));
      from.forEachRun(
          source.shape(),
          (offset, at, count) ->
              MemorySegment.copy(source.memory(), entry, offset * bytes, read, at, count));
      reorder(read, from.shape(), written, 0, 0, 0);
      to.forEachRun(
          target.shape(),
          (offset, at, count) ->
              MemorySegment.copy(written, at, target.memory(), entry, offset * bytes, count));
    }
  }

  /** Writes modes {@code k} and later of the target's tile; returns the next position in it. */
  private int reorder(Object read, Shape tile, Object written, int k, int from, int to) {
    int length = tile.length(modes[k]);
    int step = (int) tile.stride(modes[k]);
    if (k == modes.length - 1) {
      gather(read, from, step, written, to, length);
      return to + length;
    }
    int next = to;
    for (int i = 0; i < length; i++) {
      next = reorder(read, tile, written, k + 1, from + i * step, next);
    }
    return next;
  }

  /** Plain arrays, since access to a segment is slow until it is fully compiled. */
  private static void gather(Object read, int from, int step, Object written, int to, int count) {
    if (read instanceof byte[] in && written instanceof byte[] out) {
      for (int i = 0; i < count; i++) {
        out[to + i] = in[from + i * step];
      }
    } else if (read instanceof short[] in && written instanceof short[] out) {
      for (int i = 0; i < count; i++) {
        out[to + i] = in[from + i * step];
      }
    } else if (read instanceof int[] in && written instanceof int[] out) {
      for (int i = 0; i < count; i++) {
        out[to + i] = in[from + i * step];
      }
    } else if (read instanceof long[] in && written instanceof long[] out) {
      for (int i = 0; i < count; i++) {
        out[to + i] = in[from + i * step];
      }
    }
  }

  private Object array(int length) {
    return Array.newInstance(layout().carrier(), length);
  }

  private ValueLayout layout() {
    return switch (bytes) {
      case 1 -> JAVA_BYTE;
      case 2 -> JAVA_SHORT_UNALIGNED;
      case 4 -> JAVA_INT_UNALIGNED;
      default -> JAVA_LONG_UNALIGNED;
    };
  }
}

package dev.thresh.io.format;

import dev.thresh.Workers;
import dev.thresh.tensor.Allocator;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Reads a column-major stream into a row-major tensor, slab by slab. One thread reorders each slab
 * while another inflates the next, so the reordering costs no time and little memory.
 */
final class Transposition {
  private static final int SLABS = 12;

  /** A slab is scattered in runs as long as it is thick, which are slow below this. */
  private static final int MIN_RUN = 12;

  private static final long MIN_BYTES = 1 << 20;

  private final RawArray array;
  private final List<Box> slabs;
  private final Tensor whole;
  private final MemorySegment[] arrived;
  private final MemorySegment reordered;

  Transposition(RawArray array, Allocator allocator) {
    this.array = array;
    Shape shape = array.shape();
    int last = shape.order() - 1;
    int thickness = Math.max(MIN_RUN, Math.ceilDiv(shape.length(last), SLABS));
    slabs = Box.whole(shape).split(last, thickness);
    Shape slab = shape.with(last, thickness);
    allocator.require((shape.size() + 3.0 * slab.size()) * array.type().bytes(), "reading it");
    whole = view(allocator.zeros(shape, array.type()).memory(), shape);
    reordered = allocator.zeros(slab, array.type()).memory();
    arrived =
        new MemorySegment[] {
          allocator.zeros(slab, array.type()).memory(), allocator.zeros(slab, array.type()).memory()
        };
  }

  /** Whether an array has enough slabs for the work to overlap, and none too large for a box. */
  static boolean suits(RawArray array) {
    Shape shape = array.shape();
    return array.columnMajor()
        && array.bytes() >= MIN_BYTES
        && shape.length(shape.order() - 1) >= 4 * MIN_RUN
        && shape.size() <= Integer.MAX_VALUE;
  }

  Tensor read(InputStream in, Workers workers) throws IOException {
    for (int step = 0; step <= slabs.size(); step++) {
      int next = step;
      Task.forEach(
          workers,
          2,
          role -> {
            if (role == 0 && next < slabs.size()) {
              Streams.fill(stored(next).memory(), in);
            } else if (role == 1 && next > 0) {
              Allocator reused = (shape, _) -> view(reordered, shape);
              Tensor part = RawArray.reverse(stored(next - 1), reused, new Workers(1));
              RawArray.paste(part, slabs.get(next - 1), whole);
            }
          });
    }
    return whole;
  }

  private Tensor stored(int slab) {
    return view(arrived[slab % 2], RawArray.reversed(slabs.get(slab).shape()));
  }

  private Tensor view(MemorySegment memory, Shape shape) {
    MemorySegment part = memory.asSlice(0, shape.size() * array.type().bytes());
    return Tensor.wrap(part, array.type(), array.byteOrder(), shape);
  }
}

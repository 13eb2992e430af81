package dev.thresh.cli.python;

import dev.thresh.Workers;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Locale;

/** A C-contiguous array in native byte order, which Python keeps alive while Java may use it. */
public final class NumpyArray {
  final Tensor tensor;

  /** A view of the memory at an address; {@code dtype} is NumPy's name of its type. */
  public NumpyArray(long address, String dtype, int[] lengths) {
    ElementType type = ElementType.valueOf(dtype.toUpperCase(Locale.ROOT));
    Shape shape = Shape.of(lengths);
    MemorySegment memory =
        MemorySegment.ofAddress(address).reinterpret(shape.size() * type.bytes());
    tensor = Tensor.wrap(memory, type, ByteOrder.nativeOrder(), shape);
  }

  /** Converts the entries to this array's type; in their own type they keep their bits. */
  void fill(TensorSource source) {
    if (source instanceof Tensor same
        && same.type() == tensor.type()
        && same.byteOrder() == tensor.byteOrder()) {
      tensor.memory().copyFrom(same.memory());
    } else {
      Tensor.copy(source, tensor, Workers.all());
    }
  }
}

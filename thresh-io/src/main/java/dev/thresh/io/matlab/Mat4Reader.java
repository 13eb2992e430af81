package dev.thresh.io.matlab;

import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.format.Cursor;
import dev.thresh.io.format.RawArray;
import dev.thresh.io.format.Streams;
import dev.thresh.io.format.Unsupported;
import dev.thresh.io.format.Variable;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.List;

/** Reads a MAT file of version 4, in which SPM keeps the place of an Analyze volume. */
final class Mat4Reader {
  /** By the tens of a matrix's kind. Its thousands are the byte order, and its units the class. */
  private static final List<ElementType> TYPES =
      List.of(
          ElementType.FLOAT64,
          ElementType.FLOAT32,
          ElementType.INT32,
          ElementType.INT16,
          ElementType.UINT16,
          ElementType.UINT8);

  private static final int HEADER_BYTES = 20;
  private static final int BIG_ENDIAN = 1000;
  private static final int SPARSE = 2;

  private Mat4Reader() {}

  /** Its second byte is zero in either byte order, where later versions have text. */
  static boolean recognises(MemorySegment file) {
    return Cursor.of(file, 0, 2, ByteOrder.BIG_ENDIAN).u16() % 256 == 0;
  }

  static TensorFile read(MemorySegment file, ReadOptions options) throws IOException {
    var workspace = new Workspace(options.variable());
    for (long at = 0; at < file.byteSize(); ) {
      boolean big = Cursor.of(file, at, Integer.BYTES, ByteOrder.LITTLE_ENDIAN).u32() >= BIG_ENDIAN;
      ByteOrder order = big ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
      Cursor header = Cursor.of(file, at, HEADER_BYTES, order);
      long kind = header.u32() - (big ? BIG_ENDIAN : 0);
      if (kind < 0 || kind / 10 >= TYPES.size()) {
        throw MatFormat.unknown();
      }
      ElementType type = TYPES.get((int) kind / 10);
      long[] lengths = {header.u32(), header.u32()};
      boolean complex = header.u32() != 0;
      long nameLength = header.u32();
      String name =
          Cursor.of(file, at + HEADER_BYTES, nameLength, order)
              .text(Math.min(nameLength, Variable.MAX_NAME));
      long start = at + HEADER_BYTES + nameLength;
      double bytes =
          (complex ? 2.0 : 1.0) * (double) lengths[0] * (double) lengths[1] * type.bytes();
      at = start + Streams.within(file, start, (long) bytes).byteSize();
      if (kind % 10 == SPARSE) {
        workspace.enterObject(name, "sparse matrix", true, Workspace.Role.DATA);
      } else if (kind % 10 == 0) {
        workspace.add(
            new Variable(name, lengths, true),
            () -> {
              if (complex) {
                throw Unsupported.complex("abs in MATLAB");
              }
              return new RawArray(Shape.of(lengths), type, order, true).view(file, start, options);
            });
      }
    }
    return workspace.read();
  }
}

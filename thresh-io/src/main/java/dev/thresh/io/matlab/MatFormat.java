package dev.thresh.io.matlab;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.thresh.BadInputException;
import dev.thresh.io.Metadata;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.WriteOptions;
import dev.thresh.io.format.Format;
import dev.thresh.io.format.PictureShapes;
import dev.thresh.io.format.RawArray;
import dev.thresh.io.format.Streams;
import dev.thresh.io.format.Variable;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** MATLAB's files, in MATLAB's order of modes. It reads versions 4 to 7.3 and writes version 5. */
public final class MatFormat implements Format {
  /** Text, then the version and the letters "MI" as a number, which tell the byte order. */
  static final int HEADER_BYTES = 128;

  private static final int VERSION_AT = 124;
  private static final short VERSION_5 = 0x0100;
  private static final short VERSION_7_3 = 0x0200;
  private static final short MARK = 'M' << Byte.SIZE | 'I';

  /** More than the tags, lengths and name before an array's entries. */
  private static final int PREAMBLE_BYTES = 512;

  @Override
  public TensorFile read(Path file, ReadOptions options) throws IOException {
    MemorySegment bytes = Streams.map(file, options);
    if (Mat4Reader.recognises(bytes)) {
      return Mat4Reader.read(bytes, options);
    }
    ByteBuffer header = ByteBuffer.wrap(Streams.within(bytes, 0, HEADER_BYTES).toArray(JAVA_BYTE));
    if (header.getShort(VERSION_AT + Short.BYTES) != MARK) {
      header.order(ByteOrder.LITTLE_ENDIAN);
    }
    boolean marked = header.getShort(VERSION_AT + Short.BYTES) == MARK;
    if (marked && header.getShort(VERSION_AT) == VERSION_7_3) {
      return new Mat73Reader(bytes, options).read();
    }
    if (!marked || header.getShort(VERSION_AT) != VERSION_5) {
      throw unknown();
    }
    return new Mat5Reader(file, header.order(), options).read();
  }

  static BadInputException unknown() {
    return new BadInputException(
        "not a MATLAB file of version 4 to 7.3; save it with -v7 in MATLAB or Octave");
  }

  @Override
  public List<ElementType> types() {
    return Format.typesWhere(type -> type != ElementType.FLOAT16);
  }

  @Override
  public void checkRoom(Shape shape, ElementType type, Metadata metadata) {
    int bytes = type == ElementType.FLOAT16 ? Float.BYTES : type.bytes();
    if (shape.size() * bytes > Integer.MAX_VALUE - PREAMBLE_BYTES) {
      throw new BadInputException("a .mat is limited to 2 GB; write .npy, .nii or .tif instead");
    }
  }

  @Override
  public void write(Path file, Tensor tensor, WriteOptions options) throws IOException {
    Tensor entries = RawArray.reverse(tensor, options.allocator(), options.workers());
    int size = (int) entries.memory().byteSize();
    try (OutputStream out = Files.newOutputStream(file)) {
      out.write(preamble(tensor, Variable.nameFor(options.metadata()), size));
      Streams.drain(entries.memory(), out);
      out.write(new byte[Mat5Input.padding(size)]);
    }
  }

  private static byte[] preamble(Tensor tensor, String name, int size) {
    ByteBuffer bytes = ByteBuffer.allocate(HEADER_BYTES + PREAMBLE_BYTES).order(tensor.byteOrder());
    bytes.put("MATLAB 5.0 MAT-file, written by Thresh".getBytes(ISO_8859_1));
    bytes.position(VERSION_AT).putShort(VERSION_5).putShort(MARK);
    bytes.putInt(Mat5Input.MATRIX).putInt(0);
    int content = bytes.position();
    boolean logical = tensor.type() == ElementType.BOOL;
    ElementType type = logical ? ElementType.UINT8 : tensor.type();
    int flags = Mat5Reader.classOf(type) | (logical ? Mat5Reader.LOGICAL : 0);
    tag(bytes, ElementType.UINT32, 2 * Integer.BYTES).putInt(flags).putInt(0);
    // MATLAB has no array of fewer than two modes.
    Shape shape =
        tensor.shape().order() > 1 ? tensor.shape() : PictureShapes.stack(1, tensor.shape());
    tag(bytes, ElementType.INT32, shape.order() * Integer.BYTES);
    for (int length : shape.lengths()) {
      bytes.putInt(length);
    }
    tag(bytes, ElementType.INT8, name.length()).put(name.getBytes(ISO_8859_1));
    tag(bytes, type, size);
    int total = bytes.position() - content + size + Mat5Input.padding(size);
    bytes.putInt(content - Integer.BYTES, total);
    return Arrays.copyOf(bytes.array(), bytes.position());
  }

  private static ByteBuffer tag(ByteBuffer bytes, ElementType type, int size) {
    bytes.position(bytes.position() + Mat5Input.padding(bytes.position()));
    return bytes.putInt(Mat5Input.codeOf(type)).putInt(size);
  }
}

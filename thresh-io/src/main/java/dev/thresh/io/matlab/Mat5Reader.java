package dev.thresh.io.matlab;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.thresh.io.Metadata;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.format.RawArray;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Unsupported;
import dev.thresh.io.format.Variable;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Reads one array of a MAT file of version 5 to 7, and only the headers of the others. The fields
 * of a structure count as arrays, named as in MATLAB: {@code scan.volume}.
 */
final class Mat5Reader {
  static final int LOGICAL = 1 << 9;

  private static final int COMPLEX = 1 << 11;
  private static final int STRUCTURE = 2;

  /** An object of a class such as table or string, which has no lengths. */
  private static final int OPAQUE = 17;

  private static final int FIRST_NUMERIC_CLASS = 6;

  /** The numeric classes, in the order of their codes. */
  private static final List<ElementType> CLASSES =
      List.of(
          ElementType.FLOAT64,
          ElementType.FLOAT32,
          ElementType.INT8,
          ElementType.UINT8,
          ElementType.INT16,
          ElementType.UINT16,
          ElementType.INT32,
          ElementType.UINT32,
          ElementType.INT64,
          ElementType.UINT64);

  private static final int MAX_NESTING = 16;

  /** An array whose entries' tag is at {@code position} in the variable at {@code offset}. */
  private record Entry(Variable variable, int flags, long offset, long position) {}

  private final Path file;
  private final ByteOrder order;
  private final List<Entry> entries = new ArrayList<>();

  Mat5Reader(Path file, ByteOrder order) {
    this.file = file;
    this.order = order;
  }

  static int classOf(ElementType type) {
    return FIRST_NUMERIC_CLASS + CLASSES.indexOf(type);
  }

  TensorFile read(ReadOptions options) throws IOException {
    long size = Files.size(file);
    for (long offset = MatFormat.HEADER_BYTES; offset < size; ) {
      try (var in = new Mat5Input(file, order)) {
        Mat5Input.Tag matrix = in.enter(offset);
        if (matrix.code() != Mat5Input.MATRIX || in.storedBytes() > size - offset) {
          throw Reading.damaged("it is truncated, or a variable is not an array");
        }
        list(in, offset, "", 0);
        offset += in.storedBytes();
      }
    }
    List<Variable> variables = entries.stream().map(Entry::variable).toList();
    Variable chosen = Variable.choose(variables, options.variable());
    Tensor tensor = load(entries.get(variables.indexOf(chosen)), options);
    return new TensorFile(tensor, Metadata.NONE.withVariable(chosen.name()));
  }

  private void list(Mat5Input in, long offset, String path, int depth) throws IOException {
    int flags = in.number();
    int kind = Byte.toUnsignedInt((byte) flags);
    long[] lengths = kind == OPAQUE ? new long[0] : lengths(in.element().asIntBuffer());
    String own = text(in.element());
    String name = depth == 0 ? own : path;
    if (kind == STRUCTURE && Arrays.stream(lengths).allMatch(n -> n == 1) && depth < MAX_NESTING) {
      listFields(in, offset, name, depth);
    } else if (!name.isEmpty()) {
      // The nameless variable is MATLAB's own store of objects.
      boolean numeric = kind >= FIRST_NUMERIC_CLASS && kind < FIRST_NUMERIC_CLASS + CLASSES.size();
      entries.add(new Entry(new Variable(name, lengths, numeric), flags, offset, in.position()));
      Variable.checkCount(entries.size());
    }
  }

  private void listFields(Mat5Input in, long offset, String name, int depth) throws IOException {
    int width = in.number();
    ByteBuffer names = in.element();
    for (int at = 0; width > 0 && width <= names.limit() - at; at += width) {
      long size = in.tag().size();
      long end = in.position() + size;
      if (size > 0) {
        list(in, offset, name + "." + text(names.slice(at, width)), depth + 1);
      }
      // Skipping the last field would inflate it for nothing; whatever holds it skips on.
      if (at + width < names.limit()) {
        in.skipTo(end);
      }
    }
  }

  private Tensor load(Entry entry, ReadOptions options) throws IOException {
    if ((entry.flags() & COMPLEX) != 0) {
      throw Unsupported.complex("abs in MATLAB");
    }
    Shape shape = entry.variable().shape();
    try (var in = new Mat5Input(file, order)) {
      in.enter(entry.offset());
      in.skipTo(entry.position());
      Mat5Input.Tag tag = in.tag();
      var array = new RawArray(shape, tag.type(), order, true);
      if (array.bytes() != tag.size()) {
        throw Reading.damaged("the size of '" + entry.variable().name() + "' is not its shape's");
      }
      if (!in.isCompressed()) {
        return widen(array.map(file, entry.offset() + in.position(), options), entry, options);
      }
      double available = (double) in.storedBytes() * RawArray.MAX_DEFLATION;
      Tensor stored = array.read(in.stream(), available, options);
      // The checksum is at the end.
      in.stream().transferTo(OutputStream.nullOutputStream());
      return widen(stored, entry, options);
    }
  }

  /** MATLAB stores doubles that are all small whole numbers as bytes, for example. */
  private static Tensor widen(Tensor stored, Entry entry, ReadOptions options) {
    ElementType type =
        (entry.flags() & LOGICAL) != 0
            ? ElementType.BOOL
            : CLASSES.get(Byte.toUnsignedInt((byte) entry.flags()) - FIRST_NUMERIC_CLASS);
    if (type == stored.type()) {
      return stored;
    }
    Tensor wide = options.allocator().zeros(stored.shape(), type);
    Tensor.copy(stored, wide, options.workers());
    return wide;
  }

  private static long[] lengths(IntBuffer stored) {
    long[] lengths = new long[Math.min(stored.limit(), Shape.MAX_ORDER + 1)];
    Arrays.setAll(lengths, stored::get);
    return lengths;
  }

  /** Up to the first NUL, and no longer than MATLAB allows a name to be. */
  private static String text(ByteBuffer bytes) {
    int length = 0;
    while (length < Math.min(bytes.limit(), Variable.MAX_NAME) && bytes.get(length) != 0) {
      length++;
    }
    return ISO_8859_1.decode(bytes.slice(0, length)).toString();
  }
}

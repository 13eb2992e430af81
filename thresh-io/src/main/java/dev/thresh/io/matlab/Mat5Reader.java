package dev.thresh.io.matlab;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.format.RawArray;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Unsupported;
import dev.thresh.io.format.Values;
import dev.thresh.io.format.Variable;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Reads one array of a MAT file of version 5 to 7, and only the headers of the others. */
final class Mat5Reader {
  static final int LOGICAL = 1 << 9;

  private static final int COMPLEX = 1 << 11;
  private static final int CELL = 1;
  private static final int STRUCTURE = 2;
  private static final int OBJECT = 3;
  private static final int CHARACTERS = 4;
  private static final int SPARSE = 5;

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

  /** The most that is kept of a DataSet's labels or scale. */
  private static final int MAX_DESCRIPTION_BYTES = 1 << 26;

  /** An array whose entries' tag is at {@code position} in the variable at {@code offset}. */
  private record Entry(Variable variable, int flags, long offset, long position) {}

  private final Path file;
  private final ByteOrder order;
  private final ReadOptions options;
  private final Workspace workspace;

  /** Where the variable that is being listed starts. */
  private long offset = MatFormat.HEADER_BYTES;

  Mat5Reader(Path file, ByteOrder order, ReadOptions options) {
    this.file = file;
    this.order = order;
    this.options = options;
    workspace = new Workspace(options.variable());
  }

  static int classOf(ElementType type) {
    return FIRST_NUMERIC_CLASS + CLASSES.indexOf(type);
  }

  TensorFile read() throws IOException {
    for (long size = Files.size(file); offset < size; ) {
      try (var in = new Mat5Input(file, order)) {
        Mat5Input.Tag matrix = in.enter(offset);
        if (matrix.code() != Mat5Input.MATRIX || in.storedBytes() > size - offset) {
          throw Reading.damaged("it is truncated, or a variable is not an array");
        }
        list(in, "", Workspace.Role.DATA, 0);
        offset += in.storedBytes();
      }
    }
    return workspace.read();
  }

  private void list(Mat5Input in, String path, Workspace.Role role, int depth) throws IOException {
    int flags = in.number();
    int kind = Byte.toUnsignedInt((byte) flags);
    long[] lengths = kind == OPAQUE ? new long[0] : lengths(in.element().asIntBuffer());
    String own = text(in.element());
    String name = depth == 0 ? own : path;
    // The nameless variable is MATLAB's own store of objects.
    if (name.isEmpty() || depth > Workspace.MAX_NESTING) {
      return;
    }
    long count = (long) Arrays.stream(lengths).asDoubleStream().reduce(1, (a, b) -> a * b);
    switch (kind) {
      case CELL -> listCells(in, name, count, role, depth);
      case STRUCTURE -> listFields(in, name, count, role, depth);
      case OBJECT ->
          listFields(
              in, name, count, workspace.enterObject(name, text(in.element()), false, role), depth);
      case SPARSE -> workspace.enterObject(name, "sparse matrix", true, role);
      case OPAQUE -> {
        // The kind of object, "MCOS", and then its class.
        in.element();
        workspace.enterObject(name, text(in.element()), true, role);
      }
      default ->
          listArray(
              in, new Entry(new Variable(name, lengths, true), flags, offset, in.position()), role);
    }
  }

  private void listArray(Mat5Input in, Entry entry, Workspace.Role role) throws IOException {
    int kind = Byte.toUnsignedInt((byte) entry.flags());
    boolean numeric = kind >= FIRST_NUMERIC_CLASS && kind < FIRST_NUMERIC_CLASS + CLASSES.size();
    Variable variable = entry.variable();
    if (role != Workspace.Role.DESCRIPTION) {
      if (numeric) {
        workspace.add(variable, () -> load(entry));
      }
    } else if ((numeric || kind == CHARACTERS) && !variable.lengths().isEmpty()) {
      describe(in, variable, numeric);
    }
  }

  /** Keeps a small array now, since to come back would be to inflate all before it again. */
  private void describe(Mat5Input in, Variable variable, boolean numeric) throws IOException {
    Mat5Input.Tag tag = in.tag();
    if (tag.size() == 0 || tag.size() > MAX_DESCRIPTION_BYTES) {
      return;
    }
    ByteBuffer bytes = in.take((int) tag.size());
    if (!numeric) {
      workspace.describe(
          variable.name(),
          Workspace.rows(
              tag.charset(order).decode(bytes).toString(), variable.lengths().getFirst()));
    } else if (tag.size() % tag.type().bytes() == 0) {
      Shape shape = Shape.of(bytes.limit() / tag.type().bytes());
      Tensor numbers = Tensor.wrap(MemorySegment.ofBuffer(bytes), tag.type(), order, shape);
      workspace.describe(variable.name(), new Values.Numbers(numbers));
    }
  }

  private void listCells(Mat5Input in, String name, long count, Workspace.Role role, int depth)
      throws IOException {
    boolean wanted = role == Workspace.Role.DESCRIPTION || workspace.opens(name);
    long next = in.position();
    for (long i = 1; wanted && i <= count; i++) {
      next = listItem(in, next, name + "{" + i + "}", role, depth);
    }
  }

  private void listFields(Mat5Input in, String name, long count, Workspace.Role role, int depth)
      throws IOException {
    if (role == Workspace.Role.IGNORED || (count > 1 && !workspace.opens(name))) {
      return;
    }
    int width = in.number();
    ByteBuffer names = in.element();
    long next = in.position();
    for (long i = 1; i <= count && width > 0 && width <= names.limit(); i++) {
      String owner = count == 1 ? name : name + "(" + i + ")";
      for (int at = 0; width <= names.limit() - at; at += width) {
        String field = text(names.slice(at, width));
        next = listItem(in, next, owner + "." + field, role.ofField(field), depth);
      }
    }
  }

  /** Returns where the item ends. To skip there now would inflate the last one for nothing. */
  private long listItem(Mat5Input in, long start, String name, Workspace.Role role, int depth)
      throws IOException {
    in.skipTo(start);
    long size = in.tag().size();
    long end = in.position() + size;
    if (size > 0 && role != Workspace.Role.IGNORED) {
      list(in, name, role, depth + 1);
    }
    return end;
  }

  private Tensor load(Entry entry) throws IOException {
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

package dev.thresh.io.netcdf;

import dev.thresh.io.ReadOptions;
import dev.thresh.io.format.Cursor;
import dev.thresh.io.format.RawArray;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Streams;
import dev.thresh.io.format.Values;
import dev.thresh.io.format.Variable;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads netCDF 3: the classic format, and its variants with 64-bit offsets and 64-bit data. */
final class ClassicReader {
  static final byte[] MAGIC = {'C', 'D', 'F'};
  static final int CDF5 = 5;
  static final int ALIGNMENT = 4;

  /** The attribute that makes Python read rows of characters as strings. */
  static final String ENCODING = "_Encoding";

  private final MemorySegment file;
  private final int version;

  /** The size of a count or a length. */
  private final int word;

  private final List<Field.Dimension> dimensions = new ArrayList<>();
  private final List<Stored> stored = new ArrayList<>();
  private int recordDimension = -1;
  private long at = MAGIC.length;

  ClassicReader(MemorySegment file) {
    this.file = file;
    version = next(1).u8();
    word = version == CDF5 ? Long.BYTES : Integer.BYTES;
    if (version != 1 && version != 2 && version != CDF5) {
      throw Reading.damaged("it is of the unknown netCDF version " + version);
    }
  }

  static boolean recognises(MemorySegment file) {
    return MemorySegment.ofArray(MAGIC).mismatch(file) == MAGIC.length;
  }

  Contents read() {
    long records = count();
    for (long left = listLength(); left > 0; left--) {
      String name = name();
      long length = count();
      recordDimension = length == 0 ? dimensions.size() : recordDimension;
      dimensions.add(new Field.Dimension(name, length == 0 ? records : length));
    }
    Map<String, Values> attributes = attributes();
    List<Field> fields = new ArrayList<>();
    for (long left = listLength(); left > 0; left--) {
      fields.add(field());
      Variable.checkCount(fields.size());
    }
    return new Contents(version, fields, attributes);
  }

  private Field field() {
    String name = name();
    List<Field.Dimension> own = new ArrayList<>();
    boolean recorded = false;
    for (long left = count(); left > 0; left--) {
      long id = count();
      if (id >= dimensions.size() || own.size() == Shape.MAX_ORDER) {
        throw Reading.damaged("a variable has an unknown dimension");
      }
      recorded |= id == recordDimension && own.isEmpty();
      own.add(dimensions.get((int) id));
    }
    Map<String, Values> attributes = attributes();
    long code = next(Integer.BYTES).u32();
    // Its size is stated too, but wrongly past 4 GB.
    next(word);
    int offsetSize = version == 1 ? Integer.BYTES : Long.BYTES;
    long[] lengths = own.stream().mapToLong(Field.Dimension::length).toArray();
    var content = new Stored(lengths, code, recorded, next(offsetSize).unsigned(offsetSize));
    stored.add(content);
    boolean text = code == ClassicType.CHARACTER;
    attributes.remove(ENCODING);
    List<Field.Dimension> modes = text && !own.isEmpty() ? own.subList(0, own.size() - 1) : own;
    return new Field(name, modes, attributes, !text, content);
  }

  private Map<String, Values> attributes() {
    Map<String, Values> attributes = new LinkedHashMap<>();
    for (long left = listLength(); left > 0; left--) {
      String name = name();
      long code = next(Integer.BYTES).u32();
      ElementType type = ClassicType.of(code);
      long count = Math.min(count(), Integer.MAX_VALUE);
      Cursor entries = padded(count * type.bytes());
      if (code == ClassicType.CHARACTER) {
        attributes.put(name, Values.of(entries.text(count)));
      } else if (count > 0) {
        var bytes = MemorySegment.ofArray(entries.bytes(entries.remaining()));
        Tensor numbers = Tensor.wrap(bytes, type, ByteOrder.BIG_ENDIAN, Shape.of((int) count));
        attributes.put(name, new Values.Numbers(numbers));
      }
    }
    return attributes;
  }

  /** A list starts with a tag for its kind, which its place in the header tells anyway. */
  private long listLength() {
    next(Integer.BYTES);
    return count();
  }

  private String name() {
    long length = count();
    return padded(length).text(length);
  }

  private long count() {
    long count = next(word).unsigned(word);
    if (count < 0 || count == 0xffff_ffffL) {
      throw Reading.damaged("a count is missing, as in a file that is still being written");
    }
    return count;
  }

  private Cursor padded(long size) {
    Cursor content = next(size);
    at += Math.floorMod(-size, ALIGNMENT);
    return content;
  }

  private Cursor next(long size) {
    at += size;
    return Cursor.of(file, at - size, size, ByteOrder.BIG_ENDIAN);
  }

  /** Entries that lie together, or else a slice in each record, beside those of other fields. */
  private final class Stored implements Field.Content {
    private final long[] lengths;
    private final boolean text;
    private final ElementType type;
    private final boolean recorded;
    private final long offset;

    Stored(long[] lengths, long code, boolean recorded, long offset) {
      this.lengths = lengths.length == 0 ? new long[] {1} : lengths;
      this.recorded = recorded;
      this.offset = offset;
      text = code == ClassicType.CHARACTER;
      type = ClassicType.of(code);
    }

    @Override
    public Tensor tensor(ReadOptions options) {
      var array = new RawArray(Shape.of(lengths), type, ByteOrder.BIG_ENDIAN, false);
      List<Stored> sharing = stored.stream().filter(other -> other.recorded).toList();
      if (!recorded || sharing.size() == 1) {
        return array.view(file, offset, options);
      }
      long stride = 0;
      for (Stored other : sharing) {
        stride += Math.ceilDiv(other.sliceBytes(), ALIGNMENT) * ALIGNMENT;
      }
      array.checkWithin((double) file.byteSize());
      MemorySegment memory = array.allocate(options);
      long slice = sliceBytes();
      for (long i = 0; i < lengths[0]; i++) {
        MemorySegment.copy(
            Streams.within(file, offset + i * stride, slice), 0, memory, i * slice, slice);
      }
      return array.arrange(memory, options);
    }

    private long sliceBytes() {
      long[] slice = lengths.clone();
      slice[0] = 1;
      return Shape.of(slice).size() * type.bytes();
    }

    @Override
    public Values values() {
      Tensor tensor = tensor(ReadOptions.defaults());
      if (!text) {
        return new Values.Numbers(tensor);
      }
      Cursor characters =
          Cursor.of(tensor.memory(), 0, tensor.shape().size(), ByteOrder.BIG_ENDIAN);
      return Values.Texts.split(characters, lengths[lengths.length - 1]);
    }
  }
}

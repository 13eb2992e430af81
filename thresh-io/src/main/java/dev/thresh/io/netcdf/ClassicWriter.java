package dev.thresh.io.netcdf;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.thresh.Workers;
import dev.thresh.io.format.Packer;
import dev.thresh.io.format.Streams;
import dev.thresh.io.format.Values;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes netCDF 3 with dimensions of fixed length. Strings become rows of characters. */
final class ClassicWriter {
  private static final int DIMENSIONS = 0x0a;
  private static final int VARIABLES = 0x0b;
  private static final int ATTRIBUTES = 0x0c;

  private final Contents contents;
  private final int version;
  private final int word;
  private final List<Field.Dimension> dimensions = new ArrayList<>();
  private final List<Column> columns = new ArrayList<>();

  /** A field with its entries as bytes or numbers, and the numbers of its dimensions. */
  private record Column(Field field, List<Integer> ids, Tensor entries) {}

  /** The largest field must come last, since before CDF-5 only that may exceed 4 GB. */
  ClassicWriter(Contents contents, int version) {
    this.contents = contents;
    // Version 1 differs only in that its offsets may be too short.
    this.version = Math.max(2, version);
    word = version == ClassicReader.CDF5 ? Long.BYTES : Integer.BYTES;
    for (Field field : contents.fields()) {
      List<Field.Dimension> own = new ArrayList<>(field.dimensions());
      Tensor entries = entries(field.values());
      if (!field.numeric()) {
        int width = entries.shape().length(1);
        own.add(new Field.Dimension("string_length_" + width, width));
      }
      own.stream().filter(one -> !dimensions.contains(one)).forEachOrdered(dimensions::add);
      columns.add(new Column(field, own.stream().map(dimensions::indexOf).toList(), entries));
    }
  }

  /** Whether contents are of netCDF 3, and of types that their variant of it has. */
  static boolean holds(Contents contents) {
    List<Values> all = new ArrayList<>(contents.attributes().values());
    for (Field field : contents.fields()) {
      all.add(field.values());
      all.addAll(field.attributes().values());
    }
    return switch (contents.version()) {
      case 1, 2 ->
          all.stream().allMatch(one -> ClassicType.codeOf(one) <= ClassicType.LAST_BEFORE_CDF5);
      case ClassicReader.CDF5 -> true;
      default -> false;
    };
  }

  void write(OutputStream out) throws IOException {
    // The header's size does not depend on the offsets in it.
    out.write(header(header(0).length));
    for (Column column : columns) {
      drainBigEndian(column.entries, out);
      out.write(
          new byte[Math.floorMod(-column.entries.memory().byteSize(), ClassicReader.ALIGNMENT)]);
    }
  }

  private byte[] header(long start) throws IOException {
    var header =
        new Packer(ByteOrder.BIG_ENDIAN).put(ClassicReader.MAGIC).put(version, 1).put(0, word);
    list(header, DIMENSIONS, dimensions.size());
    for (Field.Dimension dimension : dimensions) {
      text(header, dimension.name()).put(dimension.length(), word);
    }
    attributes(header, contents.attributes());
    list(header, VARIABLES, columns.size());
    long offset = start;
    for (Column column : columns) {
      text(header, column.field.name()).put(column.ids.size(), word);
      column.ids.forEach(id -> header.put(id, word));
      Map<String, Values> attributes = new LinkedHashMap<>(column.field.attributes());
      if (!column.field.numeric()) {
        attributes.put(ClassicReader.ENCODING, Values.of("utf-8"));
      }
      attributes(header, attributes);
      long bytes = column.entries.memory().byteSize();
      long size = bytes + Math.floorMod(-bytes, ClassicReader.ALIGNMENT);
      header.put(ClassicType.codeOf(column.field.values()), Integer.BYTES);
      header
          .put(word == Long.BYTES ? size : Math.min(size, 0xffff_ffffL), word)
          .put(offset, Long.BYTES);
      offset += size;
    }
    return header.toArray();
  }

  private void attributes(Packer header, Map<String, Values> attributes) throws IOException {
    list(header, ATTRIBUTES, attributes.size());
    for (Map.Entry<String, Values> attribute : attributes.entrySet()) {
      text(header, attribute.getKey()).put(ClassicType.codeOf(attribute.getValue()), Integer.BYTES);
      if (attribute.getValue() instanceof Values.Numbers(Tensor numbers)) {
        var bytes = new ByteArrayOutputStream();
        drainBigEndian(numbers, bytes);
        header
            .put(numbers.shape().size(), word)
            .put(bytes.toByteArray())
            .align(ClassicReader.ALIGNMENT);
      } else {
        text(header, attribute.getValue().text());
      }
    }
  }

  private void list(Packer header, int tag, int length) {
    header.put(length == 0 ? 0 : tag, Integer.BYTES).put(length, word);
  }

  private Packer text(Packer header, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return header.put(bytes.length, word).put(bytes).align(ClassicReader.ALIGNMENT);
  }

  private static Tensor entries(Values values) {
    return switch (values) {
      case Values.Numbers(Tensor tensor) -> tensor;
      case Values.Texts(var items) -> {
        List<byte[]> rows = items.stream().map(item -> item.getBytes(UTF_8)).toList();
        int width = Math.max(1, rows.stream().mapToInt(row -> row.length).max().orElse(1));
        Tensor characters = Tensor.zeros(Shape.of(rows.size(), width), ElementType.UINT8);
        for (int i = 0; i < rows.size(); i++) {
          characters.slices(i, i + 1).memory().copyFrom(MemorySegment.ofArray(rows.get(i)));
        }
        yield characters;
      }
    };
  }

  private static void drainBigEndian(Tensor tensor, OutputStream out) throws IOException {
    MemorySegment memory = tensor.memory();
    byte[] chunk = new byte[(int) Math.min(Streams.CHUNK, memory.byteSize())];
    for (long at = 0; at < memory.byteSize(); at += chunk.length) {
      Workers.checkCancelled();
      int count = (int) Math.min(chunk.length, memory.byteSize() - at);
      Streams.reorder(
          memory.asSlice(at, count),
          tensor.byteOrder(),
          MemorySegment.ofArray(chunk),
          ByteOrder.BIG_ENDIAN,
          tensor.type().bytes());
      out.write(chunk, 0, count);
    }
  }
}

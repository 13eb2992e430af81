package dev.thresh.io.hdf5;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.thresh.io.format.Cursor;
import dev.thresh.io.format.Packer;
import dev.thresh.io.format.Streams;
import dev.thresh.io.format.Values;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes one group of contiguous arrays, in the format of HDF5 1.8: the superblock, the entries, a
 * header for each array and for the group, and the global heaps of strings and references.
 */
public final class Hdf5Writer {
  private static final int SUPERBLOCK_BYTES = 48;
  private static final int SMALLEST_HEAP = 4096;
  private static final int HEAP_PREFIX = 16;
  private static final int OBJECTS_PER_HEAP = 60_000;

  /** Longer text goes to a heap, since a message has no room for it. */
  private static final int MAX_FIXED_TEXT = 60_000;

  /**
   * One dataset.
   *
   * @param values null to write none
   * @param scales for each mode the place, among all the arrays, of its dimension scale; or none
   */
  public record Array(
      String name,
      List<Long> lengths,
      @Nullable Values values,
      Map<String, Values> attributes,
      List<Integer> scales) {}

  private final List<Array> arrays;
  private final Map<String, Values> attributes;

  /** Those of the arrays' headers and then the group's, as the last layout found them. */
  private final long[] addresses;

  private long heapsAddress;
  private Packer heaps = Encoding.little();
  private Packer heap = Encoding.little();
  private int heapObjects;

  /** A file of these arrays, with these attributes on its group. */
  public Hdf5Writer(List<Array> arrays, Map<String, Values> attributes) {
    this.arrays = arrays;
    this.attributes = attributes;
    addresses = new long[arrays.size() + 1];
  }

  public void write(Path file) throws IOException {
    // Headers point at each other, but no size depends on an address.
    layOut();
    List<MemorySegment> parts = layOut();
    try (OutputStream out = Files.newOutputStream(file)) {
      for (MemorySegment part : parts) {
        Streams.drain(part, out);
      }
    }
  }

  private List<MemorySegment> layOut() {
    heaps = Encoding.little();
    List<MemorySegment> parts = new ArrayList<>();
    List<byte[]> headers = new ArrayList<>();
    long at = SUPERBLOCK_BYTES;
    for (int i = 0; i < arrays.size(); i++) {
      MemorySegment entries = entries(arrays.get(i).values);
      headers.add(header(i, entries.byteSize() == 0 ? Hdf5File.UNDEFINED : at));
      var padding = MemorySegment.ofArray(new byte[Math.floorMod(-entries.byteSize(), Long.BYTES)]);
      parts.addAll(List.of(entries, padding));
      at += entries.byteSize() + padding.byteSize();
    }
    headers.add(group());
    for (int i = 0; i < headers.size(); i++) {
      addresses[i] = at;
      parts.add(MemorySegment.ofArray(headers.get(i)));
      at += headers.get(i).length;
    }
    heapsAddress = at;
    closeHeap();
    parts.add(MemorySegment.ofArray(heaps.toArray()));
    parts.addFirst(
        MemorySegment.ofArray(Encoding.superblock(at + heaps.size(), addresses[arrays.size()])));
    return parts;
  }

  private MemorySegment entries(@Nullable Values values) {
    if (values instanceof Values.Numbers(Tensor tensor)) {
      return tensor.memory();
    }
    Packer entries = Encoding.little();
    if (values instanceof Values.Texts(var items)) {
      for (String item : items) {
        byte[] text = item.getBytes(UTF_8);
        variable(entries, text.length, text);
      }
    }
    return MemorySegment.ofArray(entries.toArray());
  }

  private static byte[] type(@Nullable Values values) {
    return switch (values) {
      case null -> Encoding.number(ElementType.FLOAT32, ByteOrder.BIG_ENDIAN);
      case Values.Numbers(Tensor tensor) -> Encoding.number(tensor.type(), tensor.byteOrder());
      case Values.Texts _ -> Encoding.variableText();
    };
  }

  private byte[] header(int number, long entries) {
    Array array = arrays.get(number);
    long[] lengths = array.lengths.stream().mapToLong(Long::longValue).toArray();
    byte[] type = type(array.values);
    long size = Datatype.read(Cursor.of(type, ByteOrder.LITTLE_ENDIAN)).size();
    Packer messages = Encoding.little();
    Encoding.message(messages, Message.DATASPACE, Encoding.space(lengths));
    Encoding.message(messages, Message.DATATYPE, type);
    // Version 3: space is allocated late, and filled only with a value that the user has set.
    Encoding.message(messages, Message.FILL_VALUE, new byte[] {3, 0x0a});
    Packer layout = Encoding.little().put(3, 1).put(Dataset.CONTIGUOUS, 1).put(entries, 8);
    layout.put(new Dataspace(lengths, lengths).size() * size, 8);
    Encoding.message(messages, Message.LAYOUT, layout.toArray());
    addAttributes(messages, array.attributes);
    addScales(messages, number);
    return Encoding.header(messages);
  }

  /** An array lists its scales, and a scale the arrays that it serves. */
  private void addScales(Packer messages, int number) {
    Packer own = Encoding.little();
    for (int scale : arrays.get(number).scales) {
      variable(own, 1, Encoding.little().put(addresses[scale], Long.BYTES).toArray());
    }
    Packer served = Encoding.little();
    for (int i = 0; i < arrays.size(); i++) {
      for (int mode = 0; mode < arrays.get(i).scales.size(); mode++) {
        if (arrays.get(i).scales.get(mode) == number) {
          served.put(addresses[i], Long.BYTES).put(mode, Long.BYTES);
        }
      }
    }
    addList(messages, "DIMENSION_LIST", Encoding.referenceList(), own);
    addList(messages, "REFERENCE_LIST", Encoding.attachment(), served);
  }

  private static void addList(Packer messages, String name, byte[] type, Packer entries) {
    if (entries.size() > 0) {
      byte[] space = Encoding.space(entries.size() / Encoding.VARIABLE_BYTES);
      Encoding.message(
          messages, Message.ATTRIBUTE, Encoding.attribute(name, type, space, entries.toArray()));
    }
  }

  private byte[] group() {
    Packer messages = Encoding.little();
    // It tracks the order of creation, and has neither a heap nor an index.
    Packer info = Encoding.little().put(0, 1).put(1, 1).put(arrays.size(), 8);
    info.put(Hdf5File.UNDEFINED, 8).put(Hdf5File.UNDEFINED, 8);
    Encoding.message(messages, Message.LINK_INFO, info.toArray());
    Encoding.message(messages, Message.GROUP_INFO, new byte[2]);
    for (int i = 0; i < arrays.size(); i++) {
      Encoding.message(messages, Message.LINK, Encoding.link(arrays.get(i).name, i, addresses[i]));
    }
    addAttributes(messages, attributes);
    return Encoding.header(messages);
  }

  private void addAttributes(Packer messages, Map<String, Values> all) {
    for (Map.Entry<String, Values> attribute : all.entrySet()) {
      byte[] body = attribute(attribute.getKey(), attribute.getValue());
      if (body.length <= Encoding.MAX_MESSAGE) {
        Encoding.message(messages, Message.ATTRIBUTE, body);
      }
    }
  }

  private byte[] attribute(String name, Values values) {
    long count =
        switch (values) {
          case Values.Numbers(Tensor tensor) -> tensor.shape().size();
          case Values.Texts(var items) -> items.size();
        };
    byte[] text = values.text().concat("\0").getBytes(UTF_8);
    if (values instanceof Values.Texts && count == 1 && text.length <= MAX_FIXED_TEXT) {
      return Encoding.attribute(name, Encoding.fixedText(text.length), Encoding.space(), text);
    }
    return Encoding.attribute(
        name, type(values), Encoding.space(count), entries(values).toArray(JAVA_BYTE));
  }

  /** Puts an object in the open heap, and adds the entry that points to it. */
  private void variable(Packer entries, int count, byte[] object) {
    if (heapObjects == OBJECTS_PER_HEAP) {
      closeHeap();
    }
    heap.put(++heapObjects, Long.BYTES)
        .put(object.length, Long.BYTES)
        .put(object)
        .align(Long.BYTES);
    entries.put(count, 4).put(heapsAddress + heaps.size(), Long.BYTES).put(heapObjects, 4);
  }

  private void closeHeap() {
    if (heapObjects > 0) {
      int used = HEAP_PREFIX + heap.size();
      int free = Math.max(HEAP_PREFIX, SMALLEST_HEAP - used);
      heaps.put("GCOL".getBytes(UTF_8)).put(1, 4).put(used + free, Long.BYTES).put(heap.toArray());
      heaps.put(0, Long.BYTES).put(free, Long.BYTES).put(new byte[free - HEAP_PREFIX]);
      heap = Encoding.little();
      heapObjects = 0;
    }
  }
}

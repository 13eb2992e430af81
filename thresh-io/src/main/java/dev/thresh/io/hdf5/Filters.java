package dev.thresh.io.hdf5;

import dev.thresh.io.format.Codecs;
import dev.thresh.io.format.Cursor;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Unpacking;
import dev.thresh.io.format.Unsupported;
import dev.thresh.linalg.Buffer;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Undoes an array's pipeline of filters, in whatever order it has them. Thread-safe. */
final class Filters {
  private static final int DEFLATE = 1;
  private static final int SHUFFLE = 2;
  private static final int FLETCHER32 = 3;
  private static final int SCALE_OFFSET = 6;
  private static final int LZF = 32000;
  private static final int LZ4 = 32004;
  private static final int BITSHUFFLE = 32008;
  private static final int ZSTANDARD = 32015;

  private static final Map<Integer, String> UNSUPPORTED =
      Map.of(4, "SZIP", 5, "N-bit", 307, "bzip2", 32001, "Blosc", 32013, "ZFP", 32026, "Blosc2");

  /** Filters below this are the library's own, and newer files do not name them. */
  private static final int FIRST_REGISTERED = 256;

  @SuppressWarnings("ArrayRecordComponent")
  private record Filter(int id, int[] parameters) {
    int parameter(int index) {
      return index < parameters.length ? parameters[index] : 0;
    }
  }

  private final List<Filter> filters = new ArrayList<>();
  private final int chunkBytes;

  Filters(@Nullable Cursor message, int chunkBytes) {
    this.chunkBytes = chunkBytes;
    if (message == null) {
      return;
    }
    boolean old = message.u8() == 1;
    int count = message.u8();
    message.skip(old ? 6 : 0);
    for (int i = 0; i < count; i++) {
      int id = message.u16();
      int nameLength = old || id >= FIRST_REGISTERED ? message.u16() : 0;
      message.skip(2);
      int[] parameters = new int[message.u16()];
      message.skip(nameLength);
      for (int k = 0; k < parameters.length; k++) {
        parameters[k] = (int) message.u32();
      }
      message.skip(old ? parameters.length % 2 * Integer.BYTES : 0);
      filters.add(new Filter(id, parameters));
    }
  }

  /** A chunk's entries; {@code skipped} has a bit for each filter that was not applied to it. */
  MemorySegment undo(MemorySegment stored, int skipped) {
    if (stored.byteSize() > Buffer.MAX_LENGTH) {
      throw Unpacking.corrupt();
    }
    ByteBuffer bytes = stored.asByteBuffer();
    for (int i = filters.size() - 1; i >= 0; i--) {
      if ((skipped >> i & 1) == 0) {
        bytes = undo(filters.get(i), bytes);
      }
    }
    if (bytes.remaining() != chunkBytes) {
      throw Unpacking.corrupt();
    }
    return MemorySegment.ofBuffer(bytes);
  }

  private ByteBuffer undo(Filter filter, ByteBuffer in) {
    // An earlier filter may have added a checksum or a header, or failed to compress.
    int room = chunkBytes + chunkBytes / 16 + 1024;
    return switch (filter.id) {
      case DEFLATE -> Unpacking.inflateAll(in, room);
      case SHUFFLE ->
          ByteBuffer.wrap(Shuffling.undoBytes(array(in), in.limit(), filter.parameter(0)));
      case FLETCHER32 -> checked(array(in), in.limit() - Integer.BYTES);
      case SCALE_OFFSET -> ScaleOffset.undo(array(in), in.limit(), filter.parameters, chunkBytes);
      case LZF -> Unpacking.lzf(array(in), in.limit(), room);
      case ZSTANDARD -> Codecs.zstandard(array(in), in.limit(), room);
      case LZ4 -> lz4(cursor(in), room);
      case BITSHUFFLE -> bitshuffle(filter, cursor(in), room);
      default ->
          throw Unsupported.hdf5(
              "the filter " + UNSUPPORTED.getOrDefault(filter.id, Integer.toString(filter.id)));
    };
  }

  /** An array that starts with a stage's bytes. */
  private static byte[] array(ByteBuffer stage) {
    if (stage.hasArray() && stage.arrayOffset() == 0) {
      return stage.array();
    }
    byte[] copy = new byte[stage.limit()];
    stage.get(0, copy);
    return copy;
  }

  private static Cursor cursor(ByteBuffer stage) {
    return Cursor.of(array(stage), ByteOrder.BIG_ENDIAN).take(stage.limit());
  }

  private static ByteBuffer checked(byte[] bytes, int length) {
    if (length < 0 || !Checksums.hasFletcher32(bytes, length)) {
      throw Reading.damaged("the checksum of a chunk is wrong");
    }
    return ByteBuffer.wrap(bytes, 0, length);
  }

  /** The total size, that of a block, and each block after its own; one that grew is stored. */
  private static ByteBuffer lz4(Cursor in, int room) {
    ByteBuffer out = allocate(in.unsigned(Long.BYTES), room);
    long block = Math.max(1, in.u32());
    while (out.hasRemaining()) {
      int size = (int) Math.min(block, out.remaining());
      byte[] packed = in.bytes(in.u32());
      out.put(packed.length == size ? packed : Codecs.lz4(packed, size));
    }
    return out.flip();
  }

  /** Blocks of a multiple of eight entries, perhaps compressed, then the last few as they are. */
  private static ByteBuffer bitshuffle(Filter filter, Cursor in, int room) {
    long entry = Math.max(1, filter.parameter(2));
    int codec = filter.parameter(4);
    ByteBuffer out = allocate(codec == 0 ? in.remaining() : in.unsigned(Long.BYTES), room);
    long usual = filter.parameter(3) > 0 ? filter.parameter(3) : Math.max(128, 8192 / entry);
    long block = codec == 0 ? usual * entry : in.u32();
    for (int size;
        (size = (int) (Math.min(block, out.remaining()) / (8 * entry) * 8 * entry)) > 0; ) {
      byte[] packed = in.bytes(codec == 0 ? size : in.u32());
      byte[] planes =
          switch (codec) {
            case 0 -> packed;
            case 2 -> Codecs.lz4(packed, size);
            default -> Codecs.zstandard(packed, size);
          };
      out.put(Shuffling.undoBits(planes, (int) entry));
    }
    return out.put(in.bytes(out.remaining())).flip();
  }

  private static ByteBuffer allocate(long size, int room) {
    if (size < 0 || size > room) {
      throw Unpacking.corrupt();
    }
    return ByteBuffer.allocate((int) size);
  }
}

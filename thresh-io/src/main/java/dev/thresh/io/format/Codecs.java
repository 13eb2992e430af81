package dev.thresh.io.format;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The compressions that a library undoes. */
public final class Codecs {
  private Codecs() {}

  /** One LZ4 block that makes exactly {@code size} bytes. */
  public static byte[] lz4(byte[] packed, int size) {
    byte[] bytes = new byte[size];
    return Unpacking.whole(bytes, undo(new Lz4Decompressor(), packed, packed.length, bytes));
  }

  /** Zstandard frames that make exactly {@code size} bytes. */
  public static byte[] zstandard(byte[] packed, int size) {
    byte[] bytes = new byte[size];
    return Unpacking.whole(bytes, undo(new ZstdDecompressor(), packed, packed.length, bytes));
  }

  /** The same in the first {@code length} bytes, making at most {@code room}. */
  public static ByteBuffer zstandard(byte[] packed, int length, int room) {
    byte[] bytes = new byte[room];
    return ByteBuffer.wrap(bytes, 0, undo(new ZstdDecompressor(), packed, length, bytes));
  }

  private static int undo(Decompressor codec, byte[] packed, int length, byte[] into) {
    try {
      return Math.max(
          0, Reading.byLibrary(() -> codec.decompress(packed, 0, length, into, 0, into.length)));
    } catch (IOException malformed) {
      throw Unpacking.corrupt();
    }
  }
}

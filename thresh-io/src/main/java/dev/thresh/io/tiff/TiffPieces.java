package dev.thresh.io.tiff;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import dev.thresh.Memory;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Unpacking;
import dev.thresh.io.format.Unsupported;
import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Shape;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** The strips or tiles of a TIFF page whose samples are whole bytes, each decoded on its own. */
public final class TiffPieces {
  /** LZW's best: a code of 12 bits for a string of almost 4096 bytes. */
  public static final int MAX_SHRINKING = 2731;

  private static final int RAW = 1;
  private static final int LZW = 5;
  private static final int DEFLATE = 8;
  private static final int OLD_DEFLATE = 32946;
  private static final int PACK_BITS = 32773;
  private static final int Y_CB_CR = 6;
  private static final int DIFFERENCES = 2;
  private static final int FLOAT_DIFFERENCES = 3;

  private final TiffPage page;
  private final Shape shape;
  private final boolean tiled;
  private final int compression;
  private final int predictor;
  private final int sampleBytes;
  private final int planes;

  /** The samples that each pixel has within one piece. */
  private final int depth;

  private final int height;
  private final int width;
  private final int down;
  private final int across;

  TiffPieces(TiffPage page) {
    this.page = page;
    shape = page.shape();
    tiled = page.has(TIFF.TAG_TILE_WIDTH);
    compression = page.value(TIFF.TAG_COMPRESSION, RAW);
    predictor = page.value(TIFF.TAG_PREDICTOR, 1);
    sampleBytes = page.type().bytes();
    planes = page.isPlanar() ? page.samples() : 1;
    depth = page.samples() / planes;
    int rows = Math.min(shape.length(0), page.value(TIFF.TAG_ROWS_PER_STRIP, Integer.MAX_VALUE));
    height = tiled ? page.value(TIFF.TAG_TILE_HEIGTH, 0) : rows;
    width = tiled ? page.value(TIFF.TAG_TILE_WIDTH, 0) : shape.length(1);
    if (height == 0 || width == 0 || predictor > FLOAT_DIFFERENCES) {
      throw Reading.damaged("the layout of page " + page.number() + " makes no sense");
    }
    down = Math.ceilDiv(shape.length(0), height);
    across = Math.ceilDiv(shape.length(1), width);
  }

  static boolean canDecode(TiffPage page) {
    return List.of(RAW, LZW, DEFLATE, OLD_DEFLATE, PACK_BITS)
            .contains(page.value(TIFF.TAG_COMPRESSION, RAW))
        && page.bits() == page.type().bytes() * Byte.SIZE
        && page.value(TIFF.TAG_FILL_ORDER, 1) == 1
        && page.value(TIFF.TAG_PHOTOMETRIC_INTERPRETATION, 1) != Y_CB_CR;
  }

  int count() {
    return Math.multiplyExact(planes, Math.multiplyExact(down, across));
  }

  boolean isCompressed() {
    return compression != RAW;
  }

  /** Where the page starts if it lies in the file just as in a tensor; otherwise -1. */
  long plainOffset() {
    if (isCompressed() || tiled || planes > 1 || predictor > 1) {
      return -1;
    }
    long strip = height * shape.stride(0) * sampleBytes;
    for (int piece = 1; piece < down; piece++) {
      if (offset(piece) != offset(0) + piece * strip) {
        return -1;
      }
    }
    return offset(0);
  }

  /** Decodes one piece into its place in the page's memory, in the file's byte order. */
  void decode(int piece, MemorySegment target) {
    int top = piece / across % down * height;
    int left = piece % across * width;
    int rows = Math.min(height, shape.length(0) - top);
    int columns = Math.min(width, shape.length(1) - left);
    byte[] bytes = unpack(piece, (double) (tiled ? height : rows) * width * depth * sampleBytes);
    int rowBytes = width * depth * sampleBytes;
    long pixelBytes = (long) page.samples() * sampleBytes;
    long plane = piece / across / down;
    for (int y = 0; y < rows; y++) {
      undoPredictor(bytes, y * rowBytes, rowBytes);
      long to = ((long) (top + y) * shape.length(1) + left) * pixelBytes + plane * sampleBytes;
      if (planes == 1) {
        MemorySegment.copy(bytes, y * rowBytes, target, JAVA_BYTE, to, columns * (int) pixelBytes);
        continue;
      }
      for (int x = 0, from = y * rowBytes; x < columns; x++, to += pixelBytes) {
        for (int i = 0; i < sampleBytes; i++) {
          target.set(JAVA_BYTE, to + i, bytes[from++]);
        }
      }
    }
  }

  private long offset(int piece) {
    return page.element(tiled ? TIFF.TAG_TILE_OFFSETS : TIFF.TAG_STRIP_OFFSETS, piece);
  }

  private byte[] unpack(int piece, double size) {
    int counts = tiled ? TIFF.TAG_TILE_BYTE_COUNTS : TIFF.TAG_STRIP_BYTE_COUNTS;
    long stored = isCompressed() ? page.element(counts, piece) : (long) size;
    MemorySegment packed = page.bytes(offset(piece), stored);
    if (size > (double) stored * MAX_SHRINKING) {
      throw Reading.damaged("page " + page.number() + " is too short for its pixels");
    }
    if (Math.max(size, (double) stored) > Buffer.MAX_LENGTH) {
      throw Unsupported.tiff("strips of more than 2 GB");
    }
    Memory.require(size + (double) stored, "reading it");
    return switch (compression) {
      case RAW -> packed.toArray(JAVA_BYTE);
      case LZW -> Unpacking.lzw(packed.toArray(JAVA_BYTE), (int) size);
      case PACK_BITS -> Unpacking.packBits(packed.toArray(JAVA_BYTE), (int) size);
      default -> Unpacking.inflate(packed.asByteBuffer(), (int) size);
    };
  }

  private void undoPredictor(byte[] bytes, int from, int length) {
    if (predictor == FLOAT_DIFFERENCES) {
      accumulate(ByteBuffer.wrap(bytes, from, length).slice(), Byte.BYTES);
      interleave(bytes, from, length);
    } else if (predictor == DIFFERENCES) {
      accumulate(ByteBuffer.wrap(bytes, from, length).slice().order(page.order()), sampleBytes);
    }
  }

  /** Adds to each integer of a row the same one of the pixel before. */
  private void accumulate(ByteBuffer row, int size) {
    int step = depth * size;
    for (int at = step; at < row.limit(); at += size) {
      switch (size) {
        case Byte.BYTES -> row.put(at, (byte) (row.get(at) + row.get(at - step)));
        case Short.BYTES -> row.putShort(at, (short) (row.getShort(at) + row.getShort(at - step)));
        case Integer.BYTES -> row.putInt(at, row.getInt(at) + row.getInt(at - step));
        default -> row.putLong(at, row.getLong(at) + row.getLong(at - step));
      }
    }
  }

  /** A row of floats is stored as all their highest bytes, then all the next, and so on. */
  private void interleave(byte[] bytes, int from, int length) {
    byte[] row = new byte[length];
    int count = length / sampleBytes;
    for (int rank = 0; rank < sampleBytes; rank++) {
      int place = page.order() == ByteOrder.BIG_ENDIAN ? rank : sampleBytes - 1 - rank;
      for (int i = 0; i < count; i++) {
        row[i * sampleBytes + place] = bytes[from + rank * count + i];
      }
    }
    System.arraycopy(row, 0, bytes, from, length);
  }
}

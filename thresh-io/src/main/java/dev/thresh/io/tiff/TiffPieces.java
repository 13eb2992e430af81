package dev.thresh.io.tiff;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import dev.thresh.io.format.Codecs;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Unpacking;
import dev.thresh.io.format.Unsupported;
import dev.thresh.linalg.Buffer;
import dev.thresh.memory.Memory;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The strips or tiles of a TIFF page whose samples are whole bytes, each decoded on its own. */
public final class TiffPieces {
  /** LZW's best: a code of 12 bits for a string of almost 4096 bytes. */
  public static final int MAX_SHRINKING = 2731;

  private static final int RAW = 1;
  private static final int LZW = 5;
  private static final int DEFLATE = 8;
  private static final int OLD_DEFLATE = 32946;
  private static final int PACK_BITS = 32773;
  private static final int ZSTANDARD = 50000;

  /** Zstandard's best: four bytes for a block of 128 kB. */
  private static final int ZSTANDARD_SHRINKING = 1 << 15;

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
    if ((double) planes * down * across > Integer.MAX_VALUE) {
      throw Reading.damaged("page " + page.number() + " has too many tiles");
    }
  }

  static boolean canDecode(TiffPage page) {
    return List.of(RAW, LZW, DEFLATE, OLD_DEFLATE, PACK_BITS, ZSTANDARD)
            .contains(page.value(TIFF.TAG_COMPRESSION, RAW))
        && page.bits() == page.type().bytes() * Byte.SIZE
        && page.value(TIFF.TAG_FILL_ORDER, 1) == 1
        && page.value(TIFF.TAG_PHOTOMETRIC_INTERPRETATION, 1) != TiffPage.Y_CB_CR;
  }

  int count() {
    return planes * down * across;
  }

  /** Whether a writer left a piece out, as GDAL and tifffile do with those that are empty. */
  private boolean isAbsent(int piece) {
    return offset(piece) == 0 || (page.has(countsTag()) && page.element(countsTag(), piece) == 0);
  }

  boolean lacksAny() {
    return page.has(countsTag()) && IntStream.range(0, count()).anyMatch(this::isAbsent);
  }

  /** The fewest bytes that could hold the pieces which are there. */
  double leastStoredBytes() {
    double present = 0;
    for (int piece = 0; piece < count(); piece++) {
      present += isAbsent(piece) ? 0 : 1;
    }
    return present / count() * (double) shape.size() * sampleBytes / bestShrinking();
  }

  private int bestShrinking() {
    return compression == ZSTANDARD ? ZSTANDARD_SHRINKING : isCompressed() ? MAX_SHRINKING : 1;
  }

  private int countsTag() {
    return tiled ? TIFF.TAG_TILE_BYTE_COUNTS : TIFF.TAG_STRIP_BYTE_COUNTS;
  }

  private boolean isCompressed() {
    return compression != RAW;
  }

  /** Where the page starts if it lies in the file just as in a tensor; otherwise -1. */
  long plainOffset() {
    if (isCompressed() || tiled || planes > 1 || predictor > 1 || offset(down - 1) == 0) {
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
    boolean absent = isAbsent(piece);
    byte[] bytes =
        absent
            ? emptyRow(columns)
            : unpack(piece, (double) (tiled ? height : rows) * width * depth * sampleBytes);
    int rowBytes = absent ? 0 : width * depth * sampleBytes;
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

  /** A row of an absent piece, which holds GDAL's no-data value or else zero. */
  private byte[] emptyRow(int columns) {
    long count = (long) columns * depth;
    Memory.require(16.0 * (double) count, "reading it");
    if (count * sampleBytes > Buffer.MAX_LENGTH) {
      throw Unsupported.tiff("strips of more than 2 GB");
    }
    double[] values = new double[(int) count];
    page.noData().forEach(value -> Arrays.fill(values, value));
    byte[] row = new byte[values.length * sampleBytes];
    Tensor.wrap(MemorySegment.ofArray(row), page.type(), page.order(), Shape.of(values.length))
        .write(0, Buffer.wrap(values), 0, values.length);
    return row;
  }

  private long offset(int piece) {
    return page.element(tiled ? TIFF.TAG_TILE_OFFSETS : TIFF.TAG_STRIP_OFFSETS, piece);
  }

  private byte[] unpack(int piece, double size) {
    long stored = isCompressed() ? page.element(countsTag(), piece) : (long) size;
    MemorySegment packed = page.bytes(offset(piece), stored);
    if (size > (double) stored * bestShrinking()) {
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
      case ZSTANDARD -> Codecs.zstandard(packed.toArray(JAVA_BYTE), (int) size);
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

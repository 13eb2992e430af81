package dev.thresh.io.tiff;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import dev.thresh.BadInputException;
import dev.thresh.io.format.PictureShapes;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Unsupported;
import dev.thresh.io.numpy.NpyDictionary;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One directory of a TIFF or BigTIFF. Its tags are read where they lie, so none is allocated. */
final class TiffPage {
  /** The sample formats, in the order of their codes from 1, by NumPy's letters. */
  static final String SAMPLE_KINDS = "uif";

  private static final int MAX_TAGS = 4096;

  /** Enough for the start of any OME description, which is all that is needed of it. */
  private static final int MAX_DESCRIPTION = 1 << 20;

  /** The bits of a subfile's type that mark a thumbnail and a transparency mask. */
  private static final int AUXILIARY = 0b101;

  private static final int COMPLEX_INTEGER = 5;
  private static final int COMPLEX_FLOAT = 6;

  private final MemorySegment file;
  private final ByteOrder order;

  /** The size of an offset or a count: 4 bytes, or 8 in BigTIFF. */
  private final int word;

  private final int number;
  private final long firstEntry;
  private final int[] tags;

  private TiffPage(MemorySegment file, ByteOrder order, int word, long at, int number) {
    this.file = file;
    this.order = order;
    this.word = word;
    this.number = number;
    int countBytes = word == Long.BYTES ? Long.BYTES : Short.BYTES;
    long count = unsigned(file, order, at, countBytes);
    if (count < 1 || count > MAX_TAGS) {
      throw Reading.damaged("page " + number + " has " + count + " tags");
    }
    firstEntry = at + countBytes;
    tags = new int[(int) count];
    for (int i = 0; i < tags.length; i++) {
      tags[i] = (int) unsigned(entry(i), Short.BYTES);
    }
  }

  /** The pages of a file, without thumbnails and masks unless there is nothing else. */
  static List<TiffPage> all(MemorySegment file) {
    ByteOrder order =
        file.get(JAVA_BYTE, 0) == 'M' ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    long magic = unsigned(file, order, Short.BYTES, Short.BYTES);
    if (magic != TIFF.TIFF_MAGIC && magic != TIFF.BIGTIFF_MAGIC) {
      throw new BadInputException("not a TIFF file; check that its extension matches its content");
    }
    int word = magic == TIFF.TIFF_MAGIC ? Integer.BYTES : Long.BYTES;
    List<TiffPage> pages = new ArrayList<>();
    Set<Long> seen = new HashSet<>();
    for (long at = unsigned(file, order, word, word); at != 0 || pages.isEmpty(); ) {
      if (!seen.add(at)) {
        throw Reading.damaged("its pages form a loop");
      }
      var page = new TiffPage(file, order, word, at, pages.size());
      pages.add(page);
      at = page.unsigned(page.entry(page.tags.length), word);
    }
    List<TiffPage> main = new ArrayList<>(pages);
    main.removeIf(page -> (page.value(TIFF.TAG_SUBFILE_TYPE, 0) & AUXILIARY) != 0);
    return main.isEmpty() ? pages : main;
  }

  /** Its place among all the file's directories, from 0. */
  int number() {
    return number;
  }

  ByteOrder order() {
    return order;
  }

  /** Rows, columns and, if there are several, samples. */
  Shape shape() {
    return PictureShapes.shape(
        value(TIFF.TAG_IMAGE_HEIGHT, 0), value(TIFF.TAG_IMAGE_WIDTH, 0), samples());
  }

  int samples() {
    return value(TIFF.TAG_SAMPLES_PER_PIXEL, 1);
  }

  int bits() {
    return value(TIFF.TAG_BITS_PER_SAMPLE, 1);
  }

  /** Whether each sample has a plane of its own. */
  boolean isPlanar() {
    return samples() > 1 && value(TIFF.TAG_PLANAR_CONFIGURATION, 1) == 2;
  }

  /** The narrowest type that holds a sample. */
  ElementType type() {
    int format = value(TIFF.TAG_SAMPLE_FORMAT, 1);
    if (format == COMPLEX_INTEGER || format == COMPLEX_FLOAT) {
      throw Unsupported.complex("numpy.abs");
    }
    char kind =
        SAMPLE_KINDS.charAt(format >= 1 && format <= SAMPLE_KINDS.length() ? format - 1 : 0);
    return NpyDictionary.find(kind, Math.ceilDiv(bits(), Byte.SIZE))
        .orElseThrow(() -> Unsupported.tiff(bits() + "-bit samples"));
  }

  String description() {
    int entry = find(TIFF.TAG_IMAGE_DESCRIPTION);
    if (entry < 0) {
      return "";
    }
    long length = Math.clamp(count(entry), 0, MAX_DESCRIPTION);
    return new String(bytes(values(entry, 1), length).toArray(JAVA_BYTE), ISO_8859_1);
  }

  boolean has(int tag) {
    return find(tag) >= 0;
  }

  /** A tag's first value, at most 2^31 - 1. */
  int value(int tag, int absent) {
    return has(tag) ? Math.clamp(element(tag, 0), 0, Integer.MAX_VALUE) : absent;
  }

  /** One of a tag's values, which must be there. */
  long element(int tag, long index) {
    int entry = find(tag);
    if (entry < 0 || index >= count(entry)) {
      throw Reading.damaged("page " + number + " lacks values of tag " + tag);
    }
    int size =
        switch ((int) unsigned(entry(entry) + Short.BYTES, Short.BYTES)) {
          case TIFF.TYPE_BYTE -> Byte.BYTES;
          case TIFF.TYPE_SHORT, TIFF.TYPE_SSHORT -> Short.BYTES;
          case TIFF.TYPE_LONG, TIFF.TYPE_SLONG -> Integer.BYTES;
          case TIFF.TYPE_LONG8 -> Long.BYTES;
          default -> throw Reading.damaged("tag " + tag + " is not a whole number");
        };
    return unsigned(values(entry, size) + index * size, size);
  }

  /** Part of the file. */
  MemorySegment bytes(long at, long count) {
    return within(file, at, count);
  }

  private int find(int tag) {
    for (int i = 0; i < tags.length; i++) {
      if (tags[i] == tag) {
        return i;
      }
    }
    return -1;
  }

  /** An entry is a tag and a type of two bytes each, a count, and the values or their offset. */
  private long entry(int index) {
    return firstEntry + index * (Integer.BYTES + 2L * word);
  }

  private long count(int entry) {
    return unsigned(entry(entry) + Integer.BYTES, word);
  }

  private long values(int entry, int size) {
    long field = entry(entry) + Integer.BYTES + word;
    return count(entry) <= word / size ? field : unsigned(field, word);
  }

  private long unsigned(long at, int size) {
    return unsigned(file, order, at, size);
  }

  private static long unsigned(MemorySegment file, ByteOrder order, long at, int size) {
    MemorySegment bytes = within(file, at, size);
    long value = 0;
    for (int i = 0; i < size; i++) {
      int next = order == ByteOrder.BIG_ENDIAN ? i : size - 1 - i;
      value = value << Byte.SIZE | Byte.toUnsignedLong(bytes.get(JAVA_BYTE, next));
    }
    return value;
  }

  private static MemorySegment within(MemorySegment file, long at, long count) {
    if (at < 0 || count < 0 || count > file.byteSize() - at) {
      throw Reading.damaged("it is truncated");
    }
    return file.asSlice(at, count);
  }
}

package dev.thresh.io.tiff;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import dev.thresh.BadInputException;
import dev.thresh.io.format.Labels;
import dev.thresh.io.format.PictureShapes;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Streams;
import dev.thresh.io.format.Unsupported;
import dev.thresh.io.numpy.NpyDictionary;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** One directory of a TIFF or BigTIFF. Its tags are read where they lie, so none is allocated. */
public final class TiffPage {
  /** The sample formats, in the order of their codes from 1, by NumPy's letters. */
  static final String SAMPLE_KINDS = "uif";

  private static final int MAX_TAGS = 4096;

  /** OME describes each plane in a few hundred bytes. */
  private static final int MAX_TAG_BYTES = 1 << 27;

  /** The sizes of the types of values, by their codes; a fraction is two numbers of four bytes. */
  private static final int[] TYPE_BYTES = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};

  static final int GDAL_NO_DATA = 42113;

  /** The photometric interpretation of brightness and two colour differences. */
  static final int Y_CB_CR = 6;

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

  /** The first directory, which in EXIF is the picture's own. */
  public static TiffPage first(MemorySegment file) {
    boolean big = Streams.within(file, 0, 1).get(JAVA_BYTE, 0) == 'M';
    ByteOrder order = big ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    long magic = unsigned(file, order, Short.BYTES, Short.BYTES);
    if (magic != TIFF.TIFF_MAGIC && magic != TIFF.BIGTIFF_MAGIC) {
      throw new BadInputException("not a TIFF file; check that its extension matches its content");
    }
    int word = magic == TIFF.TIFF_MAGIC ? Integer.BYTES : Long.BYTES;
    return new TiffPage(file, order, word, unsigned(file, order, word, word), 0);
  }

  /** The pages of a file, without thumbnails and masks unless there is nothing else. */
  static List<TiffPage> all(MemorySegment file) {
    List<TiffPage> pages = new ArrayList<>(List.of(first(file)));
    Set<Long> seen = new HashSet<>();
    for (long at; (at = pages.getLast().next()) != 0; ) {
      if (!seen.add(at)) {
        throw Reading.damaged("its pages form a loop");
      }
      pages.add(new TiffPage(file, pages.getLast().order, pages.getLast().word, at, pages.size()));
    }
    List<TiffPage> main = new ArrayList<>(pages);
    main.removeIf(page -> (page.value(TIFF.TAG_SUBFILE_TYPE, 0) & AUXILIARY) != 0);
    return main.isEmpty() ? pages : main;
  }

  private long next() {
    return unsigned(entry(tags.length), word);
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

  boolean isWhiteZero() {
    return value(TIFF.TAG_PHOTOMETRIC_INTERPRETATION, 1) == 0;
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
    return text(TIFF.TAG_IMAGE_DESCRIPTION);
  }

  /** The value that GDAL says is missing. */
  List<Double> noData() {
    String text = text(GDAL_NO_DATA).strip().toLowerCase(Locale.ROOT);
    return switch (text) {
      case "" -> List.of();
      case "inf", "+inf" -> List.of(Double.POSITIVE_INFINITY);
      case "-inf" -> List.of(Double.NEGATIVE_INFINITY);
      default -> List.of(Labels.number(text).orElse(Double.NaN));
    };
  }

  private String text(int id) {
    return tag(id).map(TiffTag::text).orElse("");
  }

  /** A copy of a tag, if it is there. */
  Optional<TiffTag> tag(int id) {
    int entry = find(id);
    int type = entry < 0 ? 0 : (int) unsigned(entry(entry) + Short.BYTES, Short.BYTES);
    int size = type < TYPE_BYTES.length ? TYPE_BYTES[type] : 0;
    if (size == 0 || count(entry) < 0 || count(entry) > MAX_TAG_BYTES / size) {
      return Optional.empty();
    }
    byte[] values = bytes(values(entry, size), count(entry) * size).toArray(JAVA_BYTE);
    return Optional.of(new TiffTag(id, type, (int) count(entry), values, order));
  }

  boolean has(int tag) {
    return find(tag) >= 0;
  }

  /** A tag's first value, at most 2^31 - 1. */
  public int value(int tag, int absent) {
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
    return Streams.within(file, at, count);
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
    MemorySegment bytes = Streams.within(file, at, size);
    long value = 0;
    for (int i = 0; i < size; i++) {
      int next = order == ByteOrder.BIG_ENDIAN ? i : size - 1 - i;
      value = value << Byte.SIZE | Byte.toUnsignedLong(bytes.get(JAVA_BYTE, next));
    }
    return value;
  }
}

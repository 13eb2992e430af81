package dev.thresh.io.tiff;

import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import dev.thresh.io.Layout;
import dev.thresh.io.Metadata;
import dev.thresh.io.format.PictureShapes;
import dev.thresh.io.format.Streams;
import dev.thresh.io.numpy.NpyDictionary;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Writes an uncompressed TIFF: the entries just as they are, so that readers can map them, and then
 * a directory for each page. Past 4 GB it is a BigTIFF.
 */
public final class TiffWriter {
  /** Room for either kind of header, leaving the entries aligned. */
  private static final int DATA_OFFSET = 16;

  /** More than the directory of any page, without its notes and what it says of each sample. */
  private static final int DIRECTORY_BYTES = 512;

  private static final int GREY = 1;
  private static final int RGB = 2;
  private static final int ALPHA = 2;

  private final Tensor tensor;
  private final Shape page;
  private final long pages;
  private final TiffTag description;
  private final Map<Integer, TiffTag> firstNotes;
  private final Map<Integer, TiffTag> laterNotes;

  /** The size of an offset or a count. */
  private final int word;

  public TiffWriter(Tensor tensor, Metadata like, boolean forceBig) {
    this.tensor = tensor;
    page = TiffNotes.page(like, tensor.shape()).orElse(pageOf(tensor.shape(), like.layout()));
    pages = tensor.shape().size() / page.size();
    ElementType type = tensor.type();
    boolean imageJType =
        type == ElementType.UINT8
            || (page.order() == 2 && (type == ElementType.UINT16 || type == ElementType.FLOAT32));
    description =
        TiffTag.of(
            TIFF.TAG_IMAGE_DESCRIPTION, TiffStack.describe(tensor.shape(), page, like, imageJType));
    TiffNotes notes = TiffNotes.of(like, tensor.shape());
    firstNotes = notes.tags(type, true);
    laterNotes = notes.tags(type, false);
    long perPage = DIRECTORY_BYTES + 6L * PictureShapes.channels(page) + bytes(laterNotes);
    long size =
        tensor.memory().byteSize()
            + (pages + 2) * perPage
            + description.count()
            + bytes(firstNotes);
    word = forceBig || size > 1L << Integer.SIZE ? Long.BYTES : Integer.BYTES;
  }

  private static long bytes(Map<Integer, TiffTag> tags) {
    return tags.values().stream().mapToLong(tag -> tag.values().length + 1).sum();
  }

  /** A last mode of 3 or 4 is colour, as tifffile has it, unless the tensor is of grey frames. */
  private static Shape pageOf(Shape shape, Layout layout) {
    int order = shape.order();
    int last = shape.length(order - 1);
    boolean greyFrames = layout == Layout.FRAMES && order == 3;
    boolean colour = (last == 3 || last == 4) && !greyFrames;
    boolean bands = layout == Layout.PICTURE && last <= Short.MAX_VALUE;
    if (order >= 3 && (colour || bands)) {
      return PictureShapes.shape(shape.length(order - 3), shape.length(order - 2), last);
    }
    return Shape.of(order > 1 ? shape.length(order - 2) : 1, last);
  }

  public void write(Path file) throws IOException {
    long end = DATA_OFFSET + tensor.memory().byteSize();
    long at = end + end % 2;
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), Streams.CHUNK)) {
      out.write(header(at));
      Streams.drain(tensor.memory(), out);
      out.write(new byte[(int) (at - end)]);
      for (long number = 0; number < pages; number++) {
        byte[] directory = directory(tags(number), at, number == pages - 1);
        out.write(directory);
        at += directory.length;
      }
    }
  }

  private byte[] header(long firstDirectory) {
    ByteBuffer header = buffer(DATA_OFFSET);
    byte letter = (byte) (tensor.byteOrder() == ByteOrder.BIG_ENDIAN ? 'M' : 'I');
    header.put(letter).put(letter);
    if (word == Long.BYTES) {
      header.putShort((short) TIFF.BIGTIFF_MAGIC).putShort((short) word).putShort((short) 0);
    } else {
      header.putShort((short) TIFF.TIFF_MAGIC);
    }
    return putWord(header, firstDirectory).array();
  }

  /** In ascending order, as the format demands. */
  private Collection<TiffTag> tags(long number) {
    int samples = PictureShapes.channels(page);
    int colours = samples == 3 || samples == 4 ? 3 : 1;
    long bytes = page.size() * tensor.type().bytes();
    int kind = TiffPage.SAMPLE_KINDS.indexOf(NpyDictionary.code(tensor.type()).charAt(0)) + 1;
    List<TiffTag> tags = new ArrayList<>();
    tags.add(wordTag(TIFF.TAG_IMAGE_WIDTH, page.length(1)));
    tags.add(wordTag(TIFF.TAG_IMAGE_HEIGHT, page.length(0)));
    tags.add(shorts(TIFF.TAG_BITS_PER_SAMPLE, samples, (long) tensor.type().bytes() * Byte.SIZE));
    tags.add(shorts(TIFF.TAG_COMPRESSION, 1, 1));
    tags.add(shorts(TIFF.TAG_PHOTOMETRIC_INTERPRETATION, 1, colours == 3 ? RGB : GREY));
    if (number == 0) {
      tags.add(description);
    }
    tags.add(wordTag(TIFF.TAG_STRIP_OFFSETS, DATA_OFFSET + number * bytes));
    tags.add(shorts(TIFF.TAG_SAMPLES_PER_PIXEL, 1, samples));
    tags.add(wordTag(TIFF.TAG_ROWS_PER_STRIP, page.length(0)));
    tags.add(wordTag(TIFF.TAG_STRIP_BYTE_COUNTS, bytes));
    Map<Integer, TiffTag> notes = number == 0 ? firstNotes : laterNotes;
    // Under the input's own interpretation, as of four inks, its own extra samples count.
    if (samples > colours && !notes.containsKey(TIFF.TAG_PHOTOMETRIC_INTERPRETATION)) {
      tags.add(shorts(TIFF.TAG_EXTRA_SAMPLES, samples - colours, samples == 4 ? ALPHA : 0));
    }
    tags.add(shorts(TIFF.TAG_SAMPLE_FORMAT, samples, kind));
    Map<Integer, TiffTag> byId = new TreeMap<>();
    tags.forEach(tag -> byId.put(tag.id(), tag));
    byId.putAll(notes);
    return byId.values();
  }

  /** The entries, where the next directory is, and then the values too long for an entry. */
  private byte[] directory(Collection<TiffTag> tags, long at, boolean last) {
    int countBytes = word == Long.BYTES ? Long.BYTES : Short.BYTES;
    int overflow = countBytes + tags.size() * (Integer.BYTES + 2 * word) + word;
    int size = overflow + tags.stream().mapToInt(this::overflowBytes).sum();
    ByteBuffer bytes = buffer(size);
    if (word == Long.BYTES) {
      bytes.putLong(tags.size());
    } else {
      bytes.putShort((short) tags.size());
    }
    for (TiffTag tag : tags) {
      putWord(bytes.putShort((short) tag.id()).putShort((short) tag.type()), tag.count());
      boolean inline = overflowBytes(tag) == 0;
      int place = inline ? bytes.position() : overflow;
      putWord(bytes, inline ? 0 : at + overflow).put(place, tag.valuesIn(tensor.byteOrder()));
      overflow += overflowBytes(tag);
    }
    return putWord(bytes, last ? 0 : at + size).array();
  }

  /** Offsets must be even. */
  private int overflowBytes(TiffTag tag) {
    int length = tag.values().length;
    return length <= word ? 0 : length + length % 2;
  }

  private TiffTag wordTag(int id, long value) {
    return TiffTag.of(id, word, value);
  }

  private static TiffTag shorts(int id, int count, long value) {
    long[] values = new long[count];
    Arrays.fill(values, value);
    return TiffTag.of(id, Short.BYTES, values);
  }

  private ByteBuffer putWord(ByteBuffer bytes, long value) {
    return word == Long.BYTES ? bytes.putLong(value) : bytes.putInt((int) value);
  }

  private ByteBuffer buffer(int size) {
    return ByteBuffer.allocate(size).order(tensor.byteOrder());
  }
}

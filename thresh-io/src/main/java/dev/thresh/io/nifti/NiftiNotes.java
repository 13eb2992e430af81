package dev.thresh.io.nifti;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.thresh.io.Metadata;
import dev.thresh.tensor.Shape;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;

/**
 * What a NIfTI file says besides its entries and geometry: description, intent, slice timing,
 * display range and extensions. They pass to a result of the same shape.
 *
 * @param extensions the bytes between the header and the entries
 */
record NiftiNotes(NiftiHeader header, ByteBuffer extensions) {
  /** The attribute that holds the start of the file, a byte to a character. */
  private static final String ATTRIBUTE = "nifti.header";

  /** Extensions past this are dropped. CIFTI's and those with DICOM tags take a few megabytes. */
  private static final int MAX_EXTENSION_BYTES = 1 << 24;

  /** An extension starts with its size, which is a multiple of this, and its code. */
  private static final int ALIGNMENT = 16;

  /** The metadata of a file whose header has just been read from the stream. */
  static Metadata read(NiftiHeader header, InputStream in, boolean pair) throws IOException {
    Metadata metadata = Metadata.NONE.withGeometry(header.geometry());
    if (header.isAnalyze()) {
      return metadata;
    }
    long end = pair ? Long.MAX_VALUE : header.dataOffset(false);
    int length = (int) Math.min(end - header.size(), MAX_EXTENSION_BYTES);
    String start = new String(header.bytes().array(), ISO_8859_1);
    return metadata.withAttribute(ATTRIBUTE, start + new String(in.readNBytes(length), ISO_8859_1));
  }

  /** The notes that apply to a tensor of some shape. */
  static Optional<NiftiNotes> of(Metadata metadata, Shape shape) throws IOException {
    String start = metadata.attributes().get(ATTRIBUTE);
    if (start == null) {
      return Optional.empty();
    }
    var in = new ByteArrayInputStream(start.getBytes(ISO_8859_1));
    NiftiHeader header = NiftiHeader.read(in);
    ByteBuffer extensions = ByteBuffer.wrap(in.readAllBytes()).order(header.bytes().order());
    return header.array().shape().equals(shape)
        ? Optional.of(new NiftiNotes(header, extensions))
        : Optional.empty();
  }

  /** A new header, with these notes in it and the extensions that are whole after it. */
  ByteBuffer addTo(ByteBuffer bare) {
    ByteOrder order = bare.order();
    ByteBuffer all = ByteBuffer.allocate(bare.capacity() + extensions.limit()).order(order);
    all.put(bare.slice(0, bare.capacity()));
    for (NiftiField field : NiftiField.notes()) {
      for (int i = 0; i < field.count; i++) {
        field.set(all, i, field.get(header.bytes(), i));
      }
    }
    for (int at = NiftiHeader.EXTENDER, size; (size = sizeAt(at)) > 0; at += size) {
      all.put(bare.capacity() - NiftiHeader.EXTENDER, (byte) 1);
      all.putInt(size).putInt(extensions.getInt(at + Integer.BYTES));
      all.put(extensions.slice(at + Long.BYTES, size - Long.BYTES));
    }
    return all.flip();
  }

  /** The size of the extension at a position; not positive if there is none. */
  private int sizeAt(int at) {
    int left = extensions.limit() - at;
    int size = left < ALIGNMENT || extensions.get(0) == 0 ? 0 : extensions.getInt(at);
    return size % ALIGNMENT == 0 && size <= left ? size : 0;
  }
}

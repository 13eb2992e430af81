package dev.thresh.io.picture;

import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import dev.thresh.BadInputException;
import dev.thresh.io.format.Cursor;
import dev.thresh.io.format.Orientation;
import dev.thresh.io.tiff.TiffPage;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Finds how a camera was held. EXIF is a small TIFF inside a JPEG's segment or a PNG's chunk. */
public final class Exif {
  private static final int MARKER = 0xff;
  private static final int APP1 = 0xe1;
  private static final int START_OF_SCAN = 0xda;
  private static final int PNG_SIGNATURE = 8;

  private Exif() {}

  /** Upright if the file does not say, or says it wrongly, as viewers have it. */
  public static Orientation orientation(byte[] file) {
    try {
      Cursor in = Cursor.of(file, ByteOrder.BIG_ENDIAN);
      Cursor exif = file[0] == (byte) MARKER ? inJpeg(in) : file[1] == 'P' ? inPng(in) : null;
      if (exif == null) {
        return Orientation.UPRIGHT;
      }
      TiffPage first = TiffPage.first(MemorySegment.ofArray(exif.bytes(exif.remaining())));
      return Orientation.ofExif(first.value(TIFF.TAG_ORIENTATION, 1));
    } catch (BadInputException _) {
      return Orientation.UPRIGHT;
    }
  }

  private static @Nullable Cursor inJpeg(Cursor in) {
    in.skip(2);
    while (in.u8() == MARKER) {
      int kind = in.u8();
      while (kind == MARKER) {
        kind = in.u8();
      }
      if (kind == START_OF_SCAN) {
        break;
      }
      Cursor segment = in.take(in.u16() - 2);
      if (kind == APP1 && segment.text(6).equals("Exif")) {
        return segment;
      }
    }
    return null;
  }

  private static @Nullable Cursor inPng(Cursor in) {
    in.skip(PNG_SIGNATURE);
    while (in.remaining() > 0) {
      Cursor chunk = in.take(in.u32() + 2 * Integer.BYTES);
      if (chunk.text(4).equals("eXIf")) {
        return chunk;
      }
    }
    return null;
  }
}

package dev.thresh.io.tiff;

import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import dev.thresh.io.Metadata;
import dev.thresh.io.format.Cursor;
import dev.thresh.io.format.WhiteLevel;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a TIFF says about how its samples look and where its pixels lie. It passes to a result with
 * pages of the same shape.
 */
public final class TiffNotes {
  private static final String PREFIX = "tiff.";
  private static final String PAGE = "tiff.page";
  private static final String CALIBRATION = "tiff.calibration";
  private static final String NO_DATA = "tiff.no_data";
  private static final int PALETTE = 3;
  private static final int GDAL_METADATA = 42112;

  /** What the samples of every page mean, and the size of its pixels. */
  private static final List<Integer> OF_EVERY_PAGE =
      List.of(
          TIFF.TAG_PHOTOMETRIC_INTERPRETATION,
          TIFF.TAG_ORIENTATION,
          TIFF.TAG_X_RESOLUTION,
          TIFF.TAG_Y_RESOLUTION,
          TIFF.TAG_RESOLUTION_UNIT,
          TIFF.TAG_COLOR_MAP,
          TIFF.TAG_INK_SET,
          TIFF.TAG_EXTRA_SAMPLES);

  /**
   * GeoTIFF's scale, tie points, matrix and keys; a colour profile; GDAL's notes; a sensor model.
   */
  private static final List<Integer> OF_FIRST_PAGE =
      List.of(33550, 33922, 34264, 34735, 34736, 34737, TIFF.TAG_ICC_PROFILE, GDAL_METADATA, 50844);

  private final Map<String, String> attributes;

  private TiffNotes(Map<String, String> attributes) {
    this.attributes = attributes;
  }

  /** Metadata with the notes of a stack whose first page this is. */
  static Metadata addTo(Metadata metadata, TiffPage page, TiffStack.Calibration calibration) {
    Map<Integer, TiffTag> tags = new HashMap<>();
    for (List<Integer> ids : List.of(OF_EVERY_PAGE, OF_FIRST_PAGE)) {
      ids.forEach(id -> page.tag(id).ifPresent(tag -> tags.put(id, tag)));
    }
    calibration.tags().forEach(tag -> tags.put(tag.id(), tag));
    if (page.value(TIFF.TAG_PHOTOMETRIC_INTERPRETATION, 1) == TiffPage.Y_CB_CR) {
      // It is read as red, green and blue.
      tags.remove(TIFF.TAG_PHOTOMETRIC_INTERPRETATION);
    }
    if (page.bits() < Byte.SIZE && page.samples() == 1 && !tags.containsKey(TIFF.TAG_COLOR_MAP)) {
      // Written as bytes, so few levels keep their shades only through a palette.
      tags.put(
          TIFF.TAG_PHOTOMETRIC_INTERPRETATION,
          TiffTag.of(TIFF.TAG_PHOTOMETRIC_INTERPRETATION, Short.BYTES, PALETTE));
      tags.put(TIFF.TAG_COLOR_MAP, greys(1 << page.bits(), page.isWhiteZero()));
    }
    tags.computeIfPresent(
        GDAL_METADATA,
        (id, tag) ->
            TiffTag.of(id, tag.text().replaceAll("<Item name=\"STATISTICS_[^<]*</Item>", "")));
    Metadata noted =
        metadata
            .withAttribute(PAGE, page.shape().toString())
            .withAttribute(CALIBRATION, calibration.lines());
    for (TiffTag tag : tags.values()) {
      noted = noted.withAttribute(PREFIX.concat(Integer.toString(tag.id())), tag.encode());
    }
    if (page.type().min() == 0 && page.bits() <= Short.SIZE) {
      noted = WhiteLevel.addTo(noted, (1 << page.bits()) - 1);
    }
    return page.noData().isEmpty() ? noted : noted.withAttribute(NO_DATA, "");
  }

  /** Whether the metadata is of a TIFF with a no-data value. */
  public static boolean hasNoData(Metadata metadata) {
    return metadata.attributes().containsKey(NO_DATA);
  }

  /** The last modes of a tensor, if they are those of the pages that the metadata came from. */
  static Optional<Shape> page(Metadata metadata, Shape shape) {
    for (int order = 2; order <= Math.min(3, shape.order()); order++) {
      Shape page =
          Shape.of(Arrays.copyOfRange(shape.lengths(), shape.order() - order, shape.order()));
      if (page.toString().equals(metadata.attributes().get(PAGE))) {
        return Optional.of(page);
      }
    }
    return Optional.empty();
  }

  /** The notes that apply to a tensor of some shape. */
  static TiffNotes of(Metadata metadata, Shape shape) {
    return new TiffNotes(page(metadata, shape).isPresent() ? metadata.attributes() : Map.of());
  }

  /** The lines of ImageJ's description that give units and spacing. */
  String calibration() {
    return attributes.getOrDefault(CALIBRATION, "");
  }

  /** The tags, by their ids, for a page of samples of a type. */
  Map<Integer, TiffTag> tags(ElementType type, boolean first) {
    Map<Integer, TiffTag> tags = new HashMap<>();
    for (List<Integer> ids : List.of(OF_EVERY_PAGE, first ? OF_FIRST_PAGE : List.<Integer>of())) {
      for (int id : ids) {
        String text = attributes.get(PREFIX.concat(Integer.toString(id)));
        if (text != null) {
          tags.put(id, TiffTag.decode(id, text));
        }
      }
    }
    TiffTag palette = tags.remove(TIFF.TAG_COLOR_MAP);
    TiffTag meaning = tags.get(TIFF.TAG_PHOTOMETRIC_INTERPRETATION);
    if (meaning != null
        && Cursor.of(meaning.values(), meaning.order()).unsigned(meaning.values().length)
            == PALETTE) {
      if (palette != null && (type == ElementType.UINT8 || type == ElementType.UINT16)) {
        tags.put(palette.id(), widened(palette, 1 << (type.bytes() * Byte.SIZE)));
      } else {
        tags.remove(meaning.id());
      }
    }
    if (type.isFloating() && attributes.containsKey(NO_DATA)) {
      tags.put(TiffPage.GDAL_NO_DATA, TiffTag.of(TiffPage.GDAL_NO_DATA, "nan"));
    }
    return tags;
  }

  private static TiffTag greys(int levels, boolean descending) {
    long[] shades = new long[3 * levels];
    long step = Character.MAX_VALUE / Math.max(1, levels - 1);
    Arrays.setAll(shades, i -> step * (descending ? levels - 1 - i % levels : i % levels));
    return TiffTag.of(TIFF.TAG_COLOR_MAP, Short.BYTES, shades);
  }

  /**
   * A palette is all its reds, greens and then blues, and has a colour for every possible sample.
   */
  private static TiffTag widened(TiffTag palette, int colours) {
    byte[] values = new byte[3 * colours * Short.BYTES];
    int stored = palette.values().length / 3;
    for (int channel = 0; channel < 3; channel++) {
      System.arraycopy(
          palette.values(),
          channel * stored,
          values,
          channel * values.length / 3,
          Math.min(stored, values.length / 3));
    }
    return new TiffTag(palette.id(), TIFF.TYPE_SHORT, 3 * colours, values, palette.order());
  }
}

package dev.thresh.cli.report;

import dev.thresh.io.Axis;
import dev.thresh.io.Metadata;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.util.List;
import java.util.StringJoiner;

/** What to call the modes and indices of a tensor. */
record Names(Shape shape, Metadata metadata) {
  private static final List<String> FRAME_MODES = List.of("frame", "row", "column", "channel");
  private static final List<String> SCAN_MODES = List.of("i", "j", "k", "t");

  /** A mode's own name, or else what its format makes it, or else its number. */
  String mode(int mode) {
    List<String> usual =
        switch (metadata.layout()) {
          case FRAMES -> FRAME_MODES;
          case PICTURE -> FRAME_MODES.subList(1, FRAME_MODES.size());
          case ARRAY -> metadata.geometry() == null ? List.of() : SCAN_MODES;
        };
    String own = metadata.axis(mode).map(Axis::name).orElse("");
    return !own.isEmpty()
        ? Phrasing.shorten(own)
        : mode < usual.size() ? usual.get(mode) : "mode " + mode;
  }

  /** An index's label, or else its number. One that is cut gets the number, to stay distinct. */
  String label(int mode, int index) {
    String whole = metadata.label(mode, index);
    String shown = Phrasing.shorten(whole);
    return shown.equals(whole) ? whole : shown + " #" + index;
  }

  /** Where a box lies, by the modes that it does not fill. */
  String where(Box box) {
    var where = new StringJoiner("; ").setEmptyValue("everywhere");
    for (int mode = 0; mode < shape.order(); mode++) {
      if (box.length(mode) < shape.length(mode)) {
        where.add(mode(mode) + ": " + range(mode, box.start(mode), box.end(mode)));
      }
    }
    return where.toString();
  }

  /** The labels from one index up to, but not including, another. */
  String range(int mode, int from, int to) {
    return label(mode, from) + (to - from > 1 ? " to " + label(mode, to - 1) : "");
  }
}

package dev.thresh.cli.report;

import dev.thresh.io.Axis;
import dev.thresh.io.Metadata;
import dev.thresh.tensor.Shape;
import java.util.List;

/** What to call the modes and indices of a tensor. */
record Names(Shape shape, Metadata metadata) {
  /** Labels come from files, and must not be able to swell the report. */
  private static final int LONGEST = 120;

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
    return !own.isEmpty() ? shorten(own) : mode < usual.size() ? usual.get(mode) : "mode " + mode;
  }

  /** An index's label, or else its number. */
  String label(int mode, int index) {
    return shorten(metadata.label(mode, index));
  }

  private static String shorten(String text) {
    return text.codePointCount(0, text.length()) <= LONGEST
        ? text
        : text.substring(0, text.offsetByCodePoints(0, LONGEST)) + "…";
  }
}

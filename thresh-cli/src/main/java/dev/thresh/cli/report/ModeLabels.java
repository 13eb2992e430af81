package dev.thresh.cli.report;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A mode as the page knows it.
 *
 * @param labels by index, for those that a picture or a chart shows; empty if the mode has none
 */
record ModeLabels(String name, int length, Map<Integer, String> labels) {
  private static final int MOST_BYTES = 900_000;

  /** The bytes of JSON around a label, and for a character that is escaped. */
  private static final int OVERHEAD = 14;

  private static final int ESCAPED = 6;

  /** Whether the page has room for every label. */
  static boolean fit(Names names) {
    long bytes = 0;
    for (int mode : names.metadata().axes().keySet()) {
      for (int i = 0; i < names.shape().length(mode) && bytes <= MOST_BYTES; i++) {
        bytes += bytes(names.label(mode, i));
      }
    }
    return bytes <= MOST_BYTES;
  }

  /** Labels that are too many or too long are thinned out evenly. */
  static List<ModeLabels> of(Names names, List<Excerpt> excerpts, List<Chart> charts) {
    List<BitSet> shown = new ArrayList<>();
    long bytes = 0;
    for (int mode = 0; mode < names.shape().order(); mode++) {
      BitSet indices =
          names.metadata().axis(mode).isPresent() ? shown(mode, excerpts, charts) : new BitSet();
      shown.add(indices);
      for (int i = indices.nextSetBit(0); i >= 0; i = indices.nextSetBit(i + 1)) {
        bytes += bytes(names.label(mode, i));
      }
    }
    long stride = Math.ceilDiv(bytes, MOST_BYTES);
    List<ModeLabels> modes = new ArrayList<>();
    for (BitSet indices : shown) {
      int mode = modes.size();
      Map<Integer, String> labels = new LinkedHashMap<>();
      for (int i = indices.nextSetBit(0), n = 0; i >= 0; i = indices.nextSetBit(i + 1)) {
        if (n++ % stride == 0) {
          labels.put(i, names.label(mode, i));
        }
      }
      modes.add(new ModeLabels(names.mode(mode), names.shape().length(mode), labels));
    }
    return modes;
  }

  private static BitSet shown(int mode, List<Excerpt> excerpts, List<Chart> charts) {
    var indices = new BitSet();
    for (Excerpt excerpt : excerpts) {
      for (int cell = 0; cell < excerpt.counts()[mode]; cell++) {
        indices.set(excerpt.from()[mode] + cell * excerpt.widths()[mode]);
      }
    }
    for (Chart chart : charts) {
      for (int i = 0; chart.x().mode() == mode && i < chart.x().positions().length; i++) {
        indices.set(chart.x().positions()[i]);
      }
    }
    return indices;
  }

  private static int bytes(String label) {
    int bytes = OVERHEAD;
    for (int i = 0; i < label.length(); i++) {
      char c = label.charAt(i);
      bytes += c < ' ' || c > '~' || "<>&\"\\".indexOf(c) >= 0 ? ESCAPED : 1;
    }
    return bytes;
  }
}

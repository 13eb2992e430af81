package dev.thresh.cli.report;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Lines over one axis.
 *
 * @param y what the values are
 */
record Chart(String title, Axis x, String y, Style style, List<Line> lines, List<Mark> marks) {
  /** A few for each pixel of a small chart. */
  static final int MOST_POINTS = 800;

  enum Style {
    LINEAR,
    LOGARITHMIC,
    /** The last two lines are the edges of a band. */
    BANDED
  }

  /** A stretch of the axis to point out, with both its ends. */
  record Mark(double from, double to, String text) {}

  /** One value for each position of the axis. */
  record Line(String name, DoubleBuffer values) {}

  /**
   * Ascending positions.
   *
   * @param mode the mode that they index, or {@link View#NONE} if they are plain numbers
   * @param seconds if it is a time axis, the time at each position, since 1970
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Axis(String name, int mode, int[] positions, @Nullable DoubleBuffer seconds) {
    Axis(String name, int mode, int[] positions) {
      this(name, mode, positions, null);
    }

    /** Numbers from 1 to {@code last}, which is among them. */
    static Axis counting(String name, int last) {
      return new Axis(name, View.NONE, thinned(1, last + 1, MOST_POINTS, i -> i));
    }

    /** A mode. A long one keeps the indices of the least and the greatest value of each stretch. */
    static Axis along(Names names, int mode, int points, IntToDoubleFunction value) {
      return new Axis(
          names.mode(mode), mode, thinned(0, names.shape().length(mode), points, value));
    }

    private static int[] thinned(int from, int to, int points, IntToDoubleFunction value) {
      long length = (long) to - from;
      int stretches = length <= points ? to - from : Math.max(2, points / 2);
      int[] positions = new int[2 * stretches];
      int count = 0;
      for (int stretch = 1, i = from; i < to; stretch++) {
        int least = i;
        int most = i;
        double low = value.applyAsDouble(i++);
        double high = low;
        for (; i < from + stretch * length / stretches; i++) {
          double next = value.applyAsDouble(i);
          if (next < low) {
            low = next;
            least = i;
          } else if (next > high) {
            high = next;
            most = i;
          }
        }
        positions[count++] = Math.min(least, most);
        if (least != most) {
          positions[count++] = Math.max(least, most);
        }
      }
      return Arrays.copyOf(positions, count);
    }

    Line line(String name, IntToDoubleFunction valueAtPosition) {
      double[] values = new double[positions.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = valueAtPosition.applyAsDouble(positions[i]);
      }
      return new Line(name, DoubleBuffer.wrap(values));
    }
  }

  Chart(String title, Axis x, String y, List<Line> lines) {
    this(title, x, y, Style.LINEAR, lines, List.of());
  }

  /** A chart on a logarithmic scale. */
  static Chart falling(String title, Axis x, String y, List<Line> lines) {
    return new Chart(title, x, y, Style.LOGARITHMIC, lines, List.of());
  }

  Chart marking(int from, int to, String text) {
    return new Chart(title, x, y, style, lines, List.of(new Mark(from, to, text)));
  }
}

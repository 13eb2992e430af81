package dev.thresh.solve.tucker;

import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides how many columns each factor has: its rank, and spares in which to find the next. */
final class SpareColumns {
  /** Enough columns to find most models in one go, and few enough to keep a sweep cheap. */
  private static final int FIRST_WIDTH = 12;

  private static final int LEAST_SPARES = 3;

  /** Steps until a matrix's new spares show their size: one for each side, and one to look. */
  private static final int RIPENING = 3;

  private final Shape shape;
  private final int[] leastWidths;
  private final List<Integer> longModes = new ArrayList<>();
  private int ripeAt;

  /** With room for any given ranks from the start. */
  SpareColumns(Shape shape, int @Nullable [] givenRanks) {
    this.shape = shape;
    leastWidths = givenRanks == null ? new int[shape.order()] : around(givenRanks, LEAST_SPARES);
    for (int mode = 0; mode < shape.order(); mode++) {
      if (shape.length(mode) > 1) {
        longModes.add(mode);
      }
    }
  }

  /** The widths to start with. With many modes, the core is kept to a small share of the data. */
  int[] first(TuckerStart start) {
    if (start.kind() != TuckerStart.Kind.COLD) {
      int[] widths = around(start.model().ranks(), LEAST_SPARES);
      Arrays.setAll(widths, mode -> Math.max(widths[mode], leastWidths[mode]));
      return widths;
    }
    for (int width = FIRST_WIDTH; leastWidths[0] == 0; width--) {
      int[] widths = around(new int[shape.order()], width);
      if (width == 2 || Shape.of(widths).size() <= Math.max(2000, shape.size() / 30)) {
        return widths;
      }
    }
    return leastWidths.clone();
  }

  /** The ranks and so many spares, as far as there is room. */
  int[] around(int[] ranks, int spares) {
    int[] widths = new int[ranks.length];
    for (int mode = 0; mode < widths.length; mode++) {
      widths[mode] = Math.min(ranks[mode] + spares, shape.fullRank(mode));
    }
    return widths;
  }

  /** The ranks and a few spares, or more while a rank is using them up. */
  int[] next(TuckerEstimate estimate, int[] ranks, int step) {
    int[] widths = new int[ranks.length];
    for (int mode = 0; mode < widths.length; mode++) {
      int wanted = Math.min(width(estimate, mode, ranks[mode], step), shape.fullRank(mode));
      widths[mode] = Math.max(leastWidths[mode], wanted);
    }
    return widths;
  }

  private int width(TuckerEstimate estimate, int mode, int rank, int step) {
    int before = estimate.core().shape().length(mode);
    boolean grew = rank > estimate.rank(mode);
    if (grew && rank >= before - 1) {
      boolean matrix = longModes.size() == 2;
      ripeAt = matrix ? step + RIPENING : 0;
      return rank + Math.max(LEAST_SPARES, 2 + (matrix ? rank : rank / 2));
    }
    boolean searching = grew || areUnripe(step) || (step < 5 && rank < 3);
    return Math.max(rank + Math.max(LEAST_SPARES, rank / (grew ? 3 : 6)), searching ? before : 0);
  }

  /** Whether spares were added too lately to have shown what they hold. */
  boolean areUnripe(int step) {
    return step < ripeAt;
  }

  /**
   * Whether a mode's spares stay as they are in a step. Those of a matrix take turns: if both sides
   * moved, each would match the other's last columns, and a flat spectrum would never show.
   */
  boolean rest(int mode, int step) {
    return longModes.size() == 2 && step > 0 && mode == longModes.get(step % 2);
  }
}

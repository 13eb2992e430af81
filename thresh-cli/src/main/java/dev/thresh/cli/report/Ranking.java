package dev.thresh.cli.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/** The few highest of many scores. */
final class Ranking {
  private Ranking() {}

  /** The indices below {@code length} that score highest, in that order; of equals, the first. */
  static List<Integer> top(int count, int length, IntToDoubleFunction score) {
    List<Integer> top = new ArrayList<>();
    double least = Double.NEGATIVE_INFINITY;
    for (int index = 0; index < length; index++) {
      double value = score.applyAsDouble(index);
      if (top.size() < count || value > least) {
        int place = top.size();
        while (place > 0 && value > score.applyAsDouble(top.get(place - 1))) {
          place--;
        }
        top.add(place, index);
        if (top.size() > count) {
          top.removeLast();
        }
        least = score.applyAsDouble(top.getLast());
      }
    }
    return top;
  }
}

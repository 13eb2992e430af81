package dev.thresh.apps.repair;

import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the boxes of a table that stand out of a median polish, or hold one value. A box of damage
 * has rank 1 and a low-rank model would learn it, so it is judged by one that has not seen it.
 */
final class Blocks {
  /** Entries score from -1 to 1, which takes so many median deviations and one in 20 reach. */
  private static final float FAR = 5;

  /** The total that a box must score. */
  private static final double LEAST_SCORE = 8;

  /**
   * A peak fades out, so that the mean score falls by less than this across some side: in a polish,
   * and in the residuals of a model.
   */
  private static final double[] SHARP = {0.3, 0.8};

  private static final int TRIES = 16;

  /** Boxes that cover more are the groups of a sorted table, and so many ties are its levels. */
  private static final double MAX_SHARE = 0.1;

  private final Canvas canvas;
  private final Shape layout;
  private final float[] scores;

  /** Turns sizes into scores, in place. */
  private Blocks(Canvas canvas, float[] sizes, float far) {
    this.canvas = canvas;
    layout = canvas.grid.layout;
    scores = sizes;
    for (int i = 0; i < scores.length; i++) {
      scores[i] = Float.isNaN(sizes[i]) ? 0 : Math.min(2 * Math.abs(sizes[i]) / far, 2) - 1;
    }
    float[] values = canvas.observed;
    for (int axis = 0; axis < canvas.grid.axes(); axis++) {
      int stride = canvas.grid.stride(axis);
      int[] tied =
          canvas.select(
              values.length,
              i ->
                  i - stride >= stride
                      && values[i] == values[i - stride]
                      && values[i] == values[i - 2 * stride]);
      for (int i = 0; i < tied.length && tied.length < MAX_SHARE * scores.length; i++) {
        for (int back = 0; back < 3; back++) {
          scores[tied[i] - back * stride] = 1;
        }
      }
    }
  }

  /** The boxes, each with a margin where there is room, since their sides are uncertain. */
  static List<Box> find(Canvas canvas) {
    Shape layout = canvas.grid.layout;
    float[] sizes = canvas.spare;
    System.arraycopy(canvas.observed, 0, sizes, 0, sizes.length);
    for (int pass = 0; pass < 2 * layout.order(); pass++) {
      var fibres = new Fibres(layout, pass % layout.order());
      if (layout.length(fibres.mode()) > 2 * Grid.MAX_CHANNELS) {
        fibres.forEach(
            sizes, canvas.workers, pass < layout.order() ? Fibres::centre : Fibres::scale);
      }
    }
    double far = Ranks.size(canvas.sample(0).mapToDouble(i -> sizes[i]), 0.95);
    return new Blocks(canvas, sizes, (float) Math.max(FAR, far)).search(SHARP[0], true);
  }

  /** The boxes that stand out of the residuals of a model, which are in deviations. */
  static List<Box> confirm(Canvas canvas, float[] residuals) {
    return new Blocks(canvas, residuals.clone(), FAR).search(SHARP[1], false);
  }

  private List<Box> search(double sharp, boolean margin) {
    List<Box> found = new ArrayList<>();
    float[] sums = scores.clone();
    for (int mode = 0; mode < layout.order(); mode++) {
      int length = Math.min(3, layout.length(mode));
      new Fibres(layout, mode)
          .forEach(sums, canvas.workers, fibre -> Fibres.sumRuns(fibre, length));
    }
    int[] seeds = canvas.select(sums.length, i -> sums[i] > 0);
    for (int tries = 0; tries < TRIES; tries++) {
      int seed = Arrays.stream(seeds).reduce(0, (best, i) -> sums[i] > sums[best] ? i : best);
      if (sums[seed] <= 0) {
        break;
      }
      Box cube = Box.whole(layout);
      for (int mode = 0; mode < layout.order(); mode++) {
        int index = (int) (seed / layout.stride(mode) % layout.length(mode));
        cube = canvas.grid.widen(cube.with(mode, index, index + 1), mode, 1);
      }
      Box box = grow(cube);
      boolean block = isBlock(box, sharp);
      for (int mode = 0; block && margin && mode < layout.order(); mode++) {
        box =
            2 * (box.length(mode) + 2) < layout.length(mode)
                ? canvas.grid.widen(box, mode, 1)
                : box;
      }
      if (block) {
        found.add(box);
      }
      canvas.grid.entries(cube).forEach(entry -> sums[entry] = 0);
      canvas.grid.entries(box).forEach(entry -> scores[entry] = sums[entry] = -1);
    }
    return found.stream().mapToDouble(Box::count).sum() < MAX_SHARE * scores.length
        ? found
        : List.of();
  }

  /** Gives each mode in turn the interval of the greatest total at the seed, by Kadane's method. */
  private Box grow(Box seed) {
    Box box = seed;
    for (int turn = 0; turn < 3 * layout.order(); turn++) {
      int mode = turn % layout.order();
      double[] totals = totals(box, mode);
      double best = 0;
      double sum = 0;
      for (int from = 0, to = 0; to < totals.length; to++) {
        from = sum > 0 ? from : to;
        sum = Math.max(0, sum) + totals[to];
        if (sum > best && to >= seed.start(mode) && from < seed.end(mode)) {
          best = sum;
          box = box.with(mode, from, to + 1);
        }
      }
    }
    return box;
  }

  /** For each index of a mode, the total of a box's cross-section there. */
  private double[] totals(Box box, int mode) {
    double[] totals = new double[layout.length(mode)];
    int stride = (int) layout.stride(mode);
    for (int first : canvas.grid.entries(box.with(mode, 0, 1)).toArray()) {
      for (int i = 0; i < totals.length; i++) {
        totals[i] += scores[first + i * stride];
      }
    }
    return totals;
  }

  /** A block also leaves half of each slice, to be predicted from. */
  private boolean isBlock(Box box, double sharp) {
    int sides = 0;
    for (int mode = 0; mode < layout.order(); mode++) {
      double[] totals = totals(box, mode);
      int from = box.start(mode);
      int to = box.end(mode);
      double face = (double) box.count() / box.length(mode);
      if ((from > 0 && totals[from] - totals[from - 1] < sharp * face)
          || (to < totals.length && totals[to - 1] - totals[to] < sharp * face)
          || 2 * face * totals.length > scores.length) {
        return false;
      }
      sides += box.length(mode) > 1 ? 1 : 0;
    }
    return sides > 1 && canvas.grid.entries(box).mapToDouble(i -> scores[i]).sum() > LEAST_SCORE;
  }
}

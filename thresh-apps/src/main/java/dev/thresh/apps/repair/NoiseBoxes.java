package dev.thresh.apps.repair;

import dev.thresh.tensor.Box;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds the lines, blocks and slices of a field that hold random values. Local windows would take
 * them for rough texture. But texture fades out, and its entries resemble their neighbours more
 * than distant ones.
 */
final class NoiseBoxes {
  /** Neighbours are alike within this share of the range, or twice their usual difference. */
  private static final double ALIKE = 0.08;

  /** In noise, neighbours differ as much as any two entries, give or take this share. */
  private static final double WHITE = 0.12;

  /** Two uniform values differ by a third of their range; those with tails, by less than this. */
  private static final double EVEN = 0.27;

  /** No value fills one in so many of its entries, as the paper between letters does. */
  private static final int ENTRIES_PER_TIE = 8;

  /** A line of so many entries, or a box of twice as many, is beyond what texture shows. */
  private static final int TELLING = 36;

  /** A word of tiny print is as white as noise. But it is thinner than this. */
  private static final int THICK = 8;

  /** Small boxes tell together, if this share of them stray both ways from their surroundings. */
  private static final double COMMON = 0.3;

  /** The share of rough entries falls by this much at a face. */
  private static final double SHARP = 0.57;

  /** Once there is noise, more is sought in texture: at a coarser tolerance, with softer faces. */
  private static final double COARSER = 1.6;

  private static final double SOFTER = 0.5;

  private final Canvas canvas;
  private final Grid grid;
  private final float[] values;
  private final double range;

  private NoiseBoxes(Canvas canvas) {
    this.canvas = canvas;
    grid = canvas.grid;
    values = canvas.observed;
    double[] sample = known(canvas.sample(0));
    range = Ranks.quantile(sample, 0.995) - Ranks.quantile(sample, 0.005);
  }

  /** Makes the entries of such boxes unknown, or suspect if their values are not uniform. */
  static void erase(Canvas canvas, float step) {
    var noise = new NoiseBoxes(canvas);
    double usual = Ranks.medianSize(canvas.changes(canvas.grid.orderedStrides(1)[0]));
    double alike = Math.max(ALIKE * noise.range, 2 * Math.max(usual, step));
    var rough = new RoughBoxes(canvas, alike);
    List<Box> boxes = rough.find(SHARP, noise::isNoise);
    List<Box> telling = boxes.stream().filter(NoiseBoxes::isLarge).toList();
    telling.stream().flatMapToInt(canvas.grid::entries).forEach(canvas.suspects::set);
    double small =
        boxes.stream()
            .filter(box -> noise.isEven(box) && rough.strays(box))
            .mapToInt(Box::count)
            .sum();
    boolean many = small > TELLING && small > COMMON * boxes.stream().mapToInt(Box::count).sum();
    if (many || (!canvas.drawing && noise.isConvincing(telling, boxes, rough))) {
      noise.forget(boxes);
      noise.forget(new RoughBoxes(canvas, COARSER * alike).find(SOFTER, noise::isNoise));
      rough.find(SOFTER, rough::strays).stream()
          .flatMapToInt(canvas.grid::entries)
          .forEach(canvas.suspects::set);
    }
  }

  /** Among many smaller boxes that do not stray, a large one is a long word, unless it strays. */
  private boolean isConvincing(List<Box> telling, List<Box> all, RoughBoxes rough) {
    double large = telling.stream().mapToInt(Box::count).sum();
    boolean few = large < COMMON * all.stream().mapToInt(Box::count).sum();
    return telling.stream().anyMatch(box -> isEven(box) && (!few || rough.strays(box)));
  }

  private void forget(List<Box> boxes) {
    boxes.stream()
        .filter(this::isEven)
        .flatMapToInt(grid::entries)
        .forEach(i -> canvas.accuse(i, true));
  }

  private static boolean isThin(Box box) {
    int[] lengths = Arrays.stream(box.shape().lengths()).sorted().toArray();
    return !isLine(box) && lengths[lengths.length - 2] < THICK;
  }

  private static boolean isLarge(Box box) {
    return box.count() >= (isLine(box) ? TELLING : 2 * TELLING) && !isThin(box);
  }

  private static boolean isLine(Box box) {
    return Arrays.stream(box.shape().lengths()).anyMatch(length -> length == box.count());
  }

  /** Whether its values span the range of the data, and neighbours are as unlike as any two. */
  private boolean isNoise(Box box) {
    var near = new DoubleSummaryStatistics();
    for (int axis = 0; axis < grid.axes(); axis++) {
      int stride = grid.stride(axis);
      if (box.length(axis + 1) > 1) {
        grid.entries(box.with(axis + 1, box.start(axis + 1), box.end(axis + 1) - 1))
            .mapToDouble(i -> Math.abs(values[i] - values[i + stride]))
            .filter(Double::isFinite)
            .forEach(near);
      }
    }
    double[] known = known(grid.entries(box));
    double distant = meanDifference(known);
    // The few pairs of a line give a rough estimate, and no texture is that thin.
    double slack = Math.max(isLine(box) ? 2 * WHITE : WHITE, 1.2 / Math.sqrt(known.length));
    double whiteness = near.getAverage() / distant;
    return distant > EVEN * range
        && !hasTies(known)
        && whiteness > 1 - slack
        && whiteness < 1 + 2 * slack;
  }

  private static boolean hasTies(double[] sorted) {
    int run = Math.max(2, sorted.length / ENTRIES_PER_TIE);
    return IntStream.range(run, sorted.length).anyMatch(i -> sorted[i] == sorted[i - run]);
  }

  private boolean isEven(Box box) {
    double[] known = known(grid.entries(box));
    return known.length > 0 && meanDifference(known) > EVEN * (known[known.length - 1] - known[0]);
  }

  /** Gini's, of sorted values. */
  private static double meanDifference(double[] sorted) {
    int count = sorted.length;
    return IntStream.range(0, count).mapToDouble(i -> (2.0 * i + 1 - count) * sorted[i]).sum()
        / (count * (count - 1.0) / 2);
  }

  private double[] known(IntStream entries) {
    return entries.mapToDouble(i -> values[i]).filter(Double::isFinite).sorted().toArray();
  }
}

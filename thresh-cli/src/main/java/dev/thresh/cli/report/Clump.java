package dev.thresh.cli.report;

import dev.thresh.model.Outlier;
import dev.thresh.model.Scores;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Outliers that a reader takes for one finding.
 *
 * @param box the least that holds them
 * @param peak the largest, if it is among {@link Scores#largestOutliers}
 * @param size for whole slices, the share of them that is outliers; otherwise a number of entries
 */
record Clump(Box box, @Nullable Outlier peak, boolean slices, double size) {
  /** A slice is damaged if this share of it is outliers, and so many times that of the rest. */
  private static final double DAMAGED_SHARE = 0.2;

  private static final double DAMAGED_RATIO = 4;

  /** Fewer outliers than this are a place, however small their slice. */
  private static final int DAMAGED_ENTRIES = 30;

  /** Damaged slices in a row; {@code strength} is their part of all distance from the model. */
  private record Run(Box box, double share, double strength) {}

  /** Runs of damaged slices, and then groups of neighbours elsewhere, each the strongest first. */
  static List<Clump> of(Scores scores, int colour, int most) {
    List<Outlier> outliers = scores.largestOutliers();
    List<Run> runs = new ArrayList<>();
    for (int mode = 0; mode < scores.shape().order(); mode++) {
      if (mode != colour) {
        addDamagedRuns(scores, mode, runs);
      }
    }
    List<Clump> clumps = new ArrayList<>();
    for (int i : Ranking.top(most / 2, runs.size(), run -> runs.get(run).strength())) {
      Box box = runs.get(i).box();
      clumps.add(new Clump(box, largestIn(box, outliers), true, runs.get(i).share()));
    }
    List<Outlier> elsewhere = new ArrayList<>(outliers);
    for (Clump run : clumps) {
      elsewhere.removeIf(outlier -> contains(run.box(), outlier));
    }
    List<List<Outlier>> groups = groups(elsewhere, scores.shape());
    double[] strengths = groups.stream().mapToDouble(Clump::strength).toArray();
    for (int i : Ranking.top(most - clumps.size(), groups.size(), group -> strengths[group])) {
      List<Outlier> group = groups.get(i);
      clumps.add(new Clump(bounds(group), group.getFirst(), false, group.size()));
    }
    return clumps;
  }

  /** The first of the outliers that lies in the box. */
  static @Nullable Outlier largestIn(Box box, List<Outlier> outliers) {
    for (Outlier outlier : outliers) {
      if (contains(box, outlier)) {
        return outlier;
      }
    }
    return null;
  }

  private static void addDamagedRuns(Scores scores, int mode, List<Run> runs) {
    Shape shape = scores.shape();
    int length = shape.length(mode);
    double least =
        Math.max(
            Math.max(DAMAGED_SHARE, DAMAGED_RATIO * scores.outlierFraction()),
            DAMAGED_ENTRIES * (double) length / (double) shape.size());
    int start = 0;
    double sum = 0;
    double strength = 0;
    for (int index = 0; index <= length; index++) {
      if (index < length && scores.outlierShare(mode, index) >= least) {
        sum += scores.outlierShare(mode, index);
        strength += scores.score(mode, index) / length;
        continue;
      }
      if (index > start) {
        Box box = Box.whole(shape).with(mode, start, index);
        runs.add(new Run(box, sum / (index - start), strength));
      }
      start = index + 1;
      strength = 0;
      sum = 0;
    }
  }

  /** Outliers of one sign that touch along a mode. The largest of a group is its first. */
  private static List<List<Outlier>> groups(List<Outlier> largestFirst, Shape shape) {
    Map<Long, Outlier> left = new HashMap<>();
    for (Outlier outlier : largestFirst) {
      left.put(offset(outlier, shape), outlier);
    }
    List<List<Outlier>> groups = new ArrayList<>();
    for (Outlier seed : largestFirst) {
      if (left.remove(offset(seed, shape)) == null) {
        continue;
      }
      List<Outlier> group = new ArrayList<>(List.of(seed));
      for (int next = 0; next < group.size(); next++) {
        Outlier member = group.get(next);
        long offset = offset(member, shape);
        for (int side = 0; side < 2 * shape.order(); side++) {
          int mode = side / 2;
          int step = side % 2 == 0 ? -1 : 1;
          long beside = offset + step * shape.stride(mode);
          Outlier other = left.get(beside);
          if (other != null
              && other.index().get(mode) == member.index().get(mode) + step
              && other.deviation() > 0 == seed.deviation() > 0) {
            group.add(left.remove(beside));
          }
        }
      }
      groups.add(group);
    }
    return groups;
  }

  private static long offset(Outlier outlier, Shape shape) {
    long offset = 0;
    for (int mode = 0; mode < shape.order(); mode++) {
      offset = offset * shape.length(mode) + outlier.index().get(mode);
    }
    return offset;
  }

  /** The deviation of the group's sum, were the noise of its entries independent. */
  private static double strength(List<Outlier> group) {
    double sum = 0;
    for (Outlier outlier : group) {
      sum += Math.abs(outlier.deviation());
    }
    return sum / Math.sqrt(group.size());
  }

  private static Box bounds(List<Outlier> group) {
    int[] start = new int[group.getFirst().index().size()];
    int[] lengths = new int[start.length];
    for (int mode = 0; mode < start.length; mode++) {
      int last = 0;
      start[mode] = Integer.MAX_VALUE;
      for (Outlier outlier : group) {
        start[mode] = Math.min(start[mode], outlier.index().get(mode));
        last = Math.max(last, outlier.index().get(mode));
      }
      lengths[mode] = last + 1 - start[mode];
    }
    return Box.at(start, Shape.of(lengths));
  }

  private static boolean contains(Box box, Outlier outlier) {
    for (int mode = 0; mode < box.shape().order(); mode++) {
      int index = outlier.index().get(mode);
      if (index < box.start(mode) || index >= box.end(mode)) {
        return false;
      }
    }
    return true;
  }
}

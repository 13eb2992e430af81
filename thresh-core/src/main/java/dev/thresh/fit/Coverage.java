package dev.thresh.fit;

import dev.thresh.model.Doubt;
import dev.thresh.sweep.summary.Sample;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.Shape;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Whether the observed entries can determine a model at all, whatever their values. */
public final class Coverage {
  /** Groups with less than this share of the sample may be joined by entries outside it. */
  private static final double LARGE_GROUP = 0.05;

  private Coverage() {}

  /** Doubts a run whose gaps leave a part of its model open; returns whether they leave none. */
  public static boolean judge(Survey survey, int[] ranks, Run run) {
    Shape shape = survey.counts().shape();
    if (survey.finite() == shape.size()) {
      return true;
    }
    String finding = starvedSlices(survey, shape, ranks);
    if (finding.isEmpty() && isDisconnected(survey.sample(), shape)) {
      finding = "the observed entries fall into groups that share no slice, so nothing links them";
    }
    if (!finding.isEmpty()) {
      run.doubt(Doubt.Kind.UNSUPPORTED_FILL, finding);
    }
    return finding.isEmpty();
  }

  private static String starvedSlices(Survey survey, Shape shape, int[] ranks) {
    for (int mode = 0; mode < shape.order(); mode++) {
      double needed =
          Math.min(
              ranks[Math.min(mode, ranks.length - 1)], (double) shape.size() / shape.length(mode));
      double[] counts = survey.counts().mode(mode);
      int[] starved =
          IntStream.range(0, counts.length).filter(index -> counts[index] < needed).toArray();
      if (starved.length > 0) {
        String more = starved.length > 1 ? " and " + (starved.length - 1) + " more have" : " has";
        return "slice "
            + starved[0]
            + " of mode "
            + mode
            + more
            + " too few entries to be filled in";
      }
    }
    return "";
  }

  /** Joins the slices of each sampled entry, by union-find. */
  private static boolean isDisconnected(Sample sample, Shape shape) {
    int[] firsts = new int[shape.order() + 1];
    for (int mode = 0; mode < shape.order(); mode++) {
      firsts[mode + 1] = firsts[mode] + shape.length(mode);
    }
    int[] parents = new int[firsts[shape.order()]];
    Arrays.setAll(parents, slice -> slice);
    int[] joined = new int[sample.size()];
    for (int slot = 0; slot < joined.length; slot++) {
      joined[slot] = -1;
      for (int mode = 0; mode < shape.order(); mode++) {
        if (shape.length(mode) > 1) {
          int root =
              root(
                  parents,
                  firsts[mode]
                      + (int) (sample.offsets()[slot] / shape.stride(mode) % shape.length(mode)));
          joined[slot] = joined[slot] < 0 ? root : joined[slot];
          parents[root] = joined[slot];
        }
      }
    }
    int[] sizes = new int[parents.length];
    for (int slice : joined) {
      sizes[root(parents, Math.max(0, slice))]++;
    }
    return Arrays.stream(sizes).filter(size -> size > LARGE_GROUP * joined.length).count() > 1;
  }

  private static int root(int[] parents, int slice) {
    int at = slice;
    while (parents[at] != at) {
      parents[at] = parents[parents[at]];
      at = parents[at];
    }
    return at;
  }
}

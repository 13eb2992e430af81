package dev.thresh.model;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.kernel.NoiseKernels;
import dev.thresh.tensor.Box;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;

/** The outliers of the largest deviations among the tiles seen. Mergeable. */
final class LargestOutliers implements Serializable {

  private static final long serialVersionUID = 1;

  private final int most;

  /** The least is at the head. */
  private final PriorityQueue<Found> found = new PriorityQueue<>();

  private record Found(Box tile, int at, double observed, double expected, double deviation)
      implements Comparable<Found>, Serializable {
    @Override
    public int compareTo(Found other) {
      return Double.compare(Math.abs(deviation), Math.abs(other.deviation));
    }

    Outlier located() {
      Integer[] index = new Integer[tile.shape().order()];
      for (int mode = index.length - 1, rest = at; mode >= 0; rest /= tile.length(mode--)) {
        index[mode] = tile.start(mode) + rest % tile.length(mode);
      }
      return new Outlier(List.of(index), observed, expected, deviation);
    }
  }

  LargestOutliers(int most) {
    this.most = most;
  }

  /** {@code sizes} holds the sparse part over each entry's noise. */
  void add(Box tile, Buffer data, Buffer lowRank, Buffer sizes) {
    var kernels = NoiseKernels.in(sizes.precision());
    int count = tile.count();
    for (int at = kernels.nextAbove(sizes, 0, count, least());
        at < count;
        at = kernels.nextAbove(sizes, at + 1, count, least())) {
      add(new Found(tile, at, data.get(at), lowRank.get(at), sizes.get(at)));
    }
  }

  private double least() {
    return found.size() < most ? 0 : Math.abs(found.element().deviation);
  }

  private void add(Found next) {
    if (Math.abs(next.deviation) > least() && found.add(next) && found.size() > most) {
      found.remove();
    }
  }

  /** Takes in those of later blocks. */
  void plus(LargestOutliers next) {
    for (Found each : next.found) {
      add(each);
    }
  }

  /** Largest first. */
  List<Outlier> list() {
    List<Outlier> outliers = new ArrayList<>();
    for (var rest = new PriorityQueue<>(found); !rest.isEmpty(); ) {
      outliers.add(rest.remove().located());
    }
    return List.copyOf(outliers.reversed());
  }
}

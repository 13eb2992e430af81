package dev.thresh.apps.repair;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Tells backgrounds and highlights from salt and pepper of the same value. */
final class Crowds {
  /** The radius that gives about 25 neighbours along one, two and three axes. */
  private static final int[] RADIUS = {12, 2, 1};

  /** Below the half that the edge of a region has, and above what 15% of scattered faults reach. */
  private static final double MIN_SHARE = 0.36;

  /** More faults need a larger crowd: this many deviations above their usual count. */
  private static final double DEVIATIONS = 3;

  private static final int SAMPLE = 512;

  private final Grid grid;
  private final byte[] kinds;
  private final int[] box;

  /** By kind, how many in a box make a crowd. */
  private final int[] crowd = new int[Kind.COUNT];

  private Crowds(Canvas canvas) {
    grid = canvas.grid;
    kinds = canvas.kinds;
    int[] strides = grid.orderedStrides(3);
    box = Grid.box(strides, RADIUS[strides.length - 1]);
    for (int kind = Kind.LEAST; kind < Kind.COUNT; kind += 2) {
      double usual = scatteredShare(kind);
      double rare = usual + DEVIATIONS * Math.sqrt(usual * (1 - usual) / box.length);
      crowd[kind] = (int) Math.ceil(Math.max(MIN_SHARE, rare) * box.length);
    }
  }

  /** Adds {@link Kind#CROWDED} to the kinds where it applies. */
  static void mark(Canvas canvas) {
    canvas.inParallel(new Crowds(canvas)::mark);
  }

  private void mark(int from, int to) {
    for (int entry = from; entry < to; entry++) {
      int kind = kinds[entry];
      if (kind >= Kind.LEAST && count(entry, kind, crowd[kind]) == crowd[kind]) {
        kinds[entry] += Kind.CROWDED;
      }
    }
  }

  /** Regions leave some places alone and faults do not, so this looks at the emptiest quarter. */
  private double scatteredShare(int kind) {
    var random = new SplittableRandom(kind);
    int[] counts = new int[SAMPLE];
    for (int i = 0; i < SAMPLE; i++) {
      counts[i] = count(random.nextInt(kinds.length), kind, box.length);
    }
    Arrays.sort(counts);
    double share = (counts[SAMPLE / 4] + 1.0) / box.length;
    return share < 0.5 ? share : 0;
  }

  /** Other tasks may be marking the neighbours, which this comparison does not see. */
  private int count(int entry, int kind, int enough) {
    int alike = 0;
    for (int i = 0; i < box.length && alike < enough; i++) {
      alike += (kinds[grid.wrapEntry(entry, box[i])] & ~Kind.CROWDED) == kind ? 1 : 0;
    }
    return alike;
  }
}

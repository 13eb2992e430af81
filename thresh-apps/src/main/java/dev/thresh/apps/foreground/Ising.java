package dev.thresh.apps.foreground;

/**
 * Chooses the set S of a grid's sites that maximises {@code sum of gain(p) over S - sum of cost(p,
 * q) over the neighbours that S parts}, by sequential tree-reweighted message passing (TRW-S,
 * Kolmogorov 2006). That tends to the minimum cut, at a fixed price a sweep. For one thread, which
 * reuses it for problem after problem. It works in doubles, whose magnitude is one instruction in
 * the quick compiler.
 */
final class Ising {
  /** Each site lies on two chains, its row and its column, which share its belief. */
  private static final double SHARE = 0.5;

  private final PixelGrid grid;
  private final double[] gains;

  // An edge is numbered as the site to its right, or below it. It has a cost and two messages.
  private final double[] acrossCosts;
  private final double[] rightwards;
  private final double[] leftwards;
  private final double[] downCosts;
  private final double[] downwards;
  private final double[] upwards;

  Ising(PixelGrid grid) {
    this.grid = grid;
    gains = new double[grid.pixels];
    acrossCosts = new double[grid.pixels + 1];
    rightwards = new double[grid.pixels + 1];
    leftwards = new double[grid.pixels + 1];
    downCosts = new double[grid.pixels + grid.width];
    downwards = new double[grid.pixels + grid.width];
    upwards = new double[grid.pixels + grid.width];
  }

  void addGain(int site, double gain) {
    gains[site] += gain;
  }

  /** Sets the cost, at least 0, of parting a site from a later one beside or below it. */
  void link(int site, int later, double cost) {
    (later - site == grid.width ? downCosts : acrossCosts)[later] = cost;
  }

  /**
   * Returns the best set, and forgets the problem.
   *
   * @param sites in order: all that were given a gain or a link
   */
  PixelSet solve(int[] sites, int sweeps) {
    for (int sweep = 0; sweep < sweeps; sweep++) {
      forwards(sites);
      backwards(sites);
    }
    var chosen = new PixelSet(grid);
    for (int site : sites) {
      if (belief(site) > 0) {
        chosen.add(site);
      }
      forget(site);
    }
    return chosen;
  }

  private void forwards(int[] sites) {
    int width = grid.width;
    for (int site : sites) {
      double fromRight = leftwards[site + 1];
      double fromBelow = upwards[site + width];
      double share =
          SHARE * (gains[site] + fromRight + fromBelow + downwards[site] + rightwards[site]);
      rightwards[site + 1] = clamp(share - fromRight, acrossCosts[site + 1]);
      downwards[site + width] = clamp(share - fromBelow, downCosts[site + width]);
    }
  }

  private void backwards(int[] sites) {
    int width = grid.width;
    for (int i = sites.length - 1; i >= 0; i--) {
      int site = sites[i];
      double fromLeft = rightwards[site];
      double fromAbove = downwards[site];
      double share =
          SHARE
              * (gains[site] + fromLeft + fromAbove + upwards[site + width] + leftwards[site + 1]);
      leftwards[site] = clamp(share - fromLeft, acrossCosts[site]);
      upwards[site] = clamp(share - fromAbove, downCosts[site]);
    }
  }

  private double belief(int site) {
    double across = rightwards[site] + leftwards[site + 1];
    return gains[site] + across + (downwards[site] + upwards[site + grid.width]);
  }

  private void forget(int site) {
    gains[site] = 0;
    acrossCosts[site] = 0;
    rightwards[site] = 0;
    leftwards[site] = 0;
    downCosts[site] = 0;
    downwards[site] = 0;
    upwards[site] = 0;
  }

  /** To between minus the bound and the bound, with no branch to mispredict. */
  private static double clamp(double value, double bound) {
    return 0.5 * (Math.abs(value + bound) - Math.abs(value - bound));
  }
}

package dev.thresh.fit;

/**
 * When a direction belongs to the model. Its energy, a squared singular value or weight, is
 * compared with the edge: the most that noise alone would give it.
 *
 * @param entry the multiple of the edge from which on a candidate joins
 * @param exit the multiple below which a direction leaves
 * @param inTransit the energy of the step within the model. Errors that large are still moving, and
 *     look like structure.
 * @param along weaker candidates than this share of the strongest wait, since they may be its side
 *     effects
 * @param most the highest ranks
 */
@SuppressWarnings("ArrayRecordComponent")
public record EdgeRule(double entry, double exit, double inTransit, double along, int[] most) {
  private static final double ALONG = 0.1;

  private static final double JOINS_IN_TRANSIT = 0.3;
  private static final double STAYS_IN_TRANSIT = 0.01;

  /**
   * A candidate joins past the edge by this factor, and stays down to the next, so ranks do not
   * flicker.
   */
  private static final double ENTRY = 1.25;

  private static final double EXIT = 0.9;

  /** Keeps what noise could not have made. */
  public static EdgeRule atEdge(double inTransit, int[] most) {
    return new EdgeRule(ENTRY, EXIT, inTransit, ALONG, most);
  }

  /** Takes the strongest candidates, however weak they are. */
  public static EdgeRule anyDirection(double inTransit, int[] most) {
    return new EdgeRule(Double.MIN_NORMAL, 0, inTransit, ALONG, most);
  }

  /** Takes every candidate that there is room for. */
  public static EdgeRule filling(int[] most) {
    return new EdgeRule(0, 0, 0, ALONG, most);
  }

  /** Changes no rank, but to bring it down to its limit. */
  public static EdgeRule keeping(int[] most) {
    return filling(most).withoutEntry();
  }

  EdgeRule withoutEntry() {
    return new EdgeRule(Double.POSITIVE_INFINITY, exit, inTransit, along, most);
  }

  /** The same with no candidate left to wait that is past the edge at all. */
  EdgeRule eager() {
    return new EdgeRule(entry / ENTRY, exit, ALONG * inTransit, ALONG * along, most);
  }

  /** The same with no margin past the edge. */
  EdgeRule withoutMargin() {
    return new EdgeRule(entry / ENTRY, exit, inTransit, along, most);
  }

  /** The same with the edge taken so many times higher. */
  EdgeRule raised(double factor) {
    return new EdgeRule(factor * entry, factor * exit, inTransit, along, most);
  }

  /** The same where the errors in transit are shared by so many directions. */
  public EdgeRule spreadOver(double directions) {
    return entry == Double.POSITIVE_INFINITY
        ? this
        : new EdgeRule(entry, exit, inTransit / directions, along, most);
  }

  /** Drops the directions of about this energy, or less. */
  public static EdgeRule dropping(double energy, int[] ranks) {
    return new EdgeRule(Double.POSITIVE_INFINITY, 1, 1.3 * energy / STAYS_IN_TRANSIT, ALONG, ranks);
  }

  /** Whether a candidate joins. */
  public boolean admits(double energy, double edge, double strongest) {
    return entry == 0
        || (energy > entry * edge
            && energy > JOINS_IN_TRANSIT * inTransit
            && energy >= along * strongest);
  }

  /** Whether a direction stays. */
  public boolean keeps(double energy, double edge) {
    return exit == 0 || (energy > exit * edge && energy > STAYS_IN_TRANSIT * inTransit);
  }
}

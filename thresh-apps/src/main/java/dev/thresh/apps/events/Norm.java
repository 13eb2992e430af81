package dev.thresh.apps.events;

import org.jspecify.annotations.Nullable;

/**
 * All that is known of one series.
 *
 * @param plain chance in its departures from the habit
 * @param context what its peers and its neighbours in time add, once that is learnt
 */
record Norm(
    Habit habit, Skew skew, Persistence persistence, Gauge plain, @Nullable Context context) {
  /**
   * What stands out only beside other series or other times.
   *
   * @param own chance in what the peers leave
   * @param persistence that of what they leave
   * @param contrast chance in that, set against its neighbours
   */
  record Context(Peers peers, Gauge own, Persistence persistence, Gauge contrast) {}

  /** Measures a course's departures from a habit that was just fitted to it. */
  static Norm of(Habit habit, Course course, Limits limits, boolean robust) {
    float[] usual = course.noiseSample();
    Persistence persistence = Persistence.fit(usual);
    Skew skew =
        robust ? habit.skew() : habit.skew().fitted(course, usual, persistence.redundancy());
    Gauge plain = Lens.gauge(usual, 1, null, course, skew, limits.longest(), robust);
    return new Norm(habit, skew, persistence, plain, null);
  }

  /** With the tails that the table's series have in common, as a prior. */
  Norm pooled(Tails all) {
    return new Norm(habit, skew, persistence, plain.with(plain.tails().pooled(all)), context);
  }

  /**
   * With a context.
   *
   * @param left what the peers leave of the usual departures
   */
  Norm with(Peers peers, float[] left, Course course, Limits limits, boolean robust) {
    double unit = peers.rest();
    Gauge own =
        peers.isEmpty()
            ? plain
            : Lens.gauge(left, unit, null, course, skew, limits.longest(), robust);
    Persistence rest = peers.isEmpty() ? persistence : Persistence.fit(left);
    Gauge contrast =
        rest.isWhite() ? own : Lens.gauge(left, unit, rest, course, skew, limits.longest(), robust);
    return new Norm(habit, skew, persistence, plain, new Context(peers, own, rest, contrast));
  }
}

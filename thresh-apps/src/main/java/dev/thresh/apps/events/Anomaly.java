package dev.thresh.apps.events;

import java.util.SortedMap;

/**
 * A stretch of one series that chance hardly explains.
 *
 * @param series its index; one past the last stands for all the series together
 * @param to one past its last tick
 * @param score the normal deviate that is as rare, without its sign
 */
record Anomaly(int series, int from, int to, double score) {
  int length() {
    return to - from;
  }

  /** How many ticks both have; the negative of the gap between them if none. */
  int overlap(Anomaly other) {
    return Math.min(to, other.to) - Math.max(from, other.from);
  }

  /** Whether they share half of the ticks that either has. */
  boolean isAlike(Anomaly other) {
    return 3 * overlap(other) >= length() + other.length();
  }

  /** The part of a map, by first tick, that holds all the anomalies like this one. */
  <T> SortedMap<Integer, T> mayBeAlike(SortedMap<Integer, T> byStart) {
    return byStart.subMap(from - length(), to);
  }

  /** This and another as one, with all the ticks between. */
  Anomaly with(Anomaly other, double chance) {
    return new Anomaly(
        series,
        Math.min(from, other.from),
        Math.max(to, other.to),
        joint(score, other.score, chance));
  }

  /** The evidence of two: the weaker adds what it has beyond the score that chance may reach. */
  static double joint(double one, double other, double chance) {
    double weaker = Math.min(one, other);
    return Math.sqrt(
        Math.pow(Math.max(one, other), 2) + Math.max(0, weaker * weaker - chance * chance));
  }
}

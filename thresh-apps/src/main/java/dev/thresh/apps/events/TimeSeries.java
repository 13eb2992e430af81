package dev.thresh.apps.events;

import java.util.BitSet;
import java.util.stream.IntStream;

/** One series, tick by tick: its values, what is expected of them, and which lie in events. */
final class TimeSeries {
  /** A smaller departure is no noise but an exact match, such as 0 when a shop is closed. */
  private static final double EXACT = 1e-4;

  private static final int LONG = 20_000;

  final String name;

  /** NaN where there is none. */
  final double[] values;

  final double[] expected;

  /** The standard deviation of each value about the expected one. */
  final float[] noise;

  /** That of the error in the trend, which neighbouring ticks share. */
  private final float[] drift;

  /** The drift is slow, so a long series keeps it for one tick in 2 to this power. */
  private final int coarseness;

  /** The ticks in anomalies, from which no expected value is learnt. */
  final BitSet masked = new BitSet();

  /** Those that say nothing of the noise either. A brief and mild anomaly may be its tail. */
  final BitSet excluded = new BitSet();

  TimeSeries(String name, double[] values) {
    this.name = name;
    this.values = values;
    expected = new double[values.length];
    noise = new float[values.length];
    coarseness = values.length > LONG ? 3 : 0;
    drift = new float[(values.length >> coarseness) + 1];
  }

  double drift(int tick) {
    return drift[tick >> coarseness];
  }

  void setDrift(int tick, double value) {
    drift[tick >> coarseness] = (float) value;
  }

  int length() {
    return values.length;
  }

  /** Whether a tick, which may lie past the end, has a value that is in no event. */
  boolean isUsual(int tick) {
    return tick < values.length && !Double.isNaN(values[tick]) && !masked.get(tick);
  }

  /** A value's distance from the expected one, in units of its noise. */
  double departure(int tick) {
    return Math.clamp((values[tick] - expected[tick]) / noise[tick], -1e12, 1e12);
  }

  /** The mean size of those of some ticks; 0 if they have none. */
  double meanSize(int from, int to) {
    return IntStream.range(from, to)
        .mapToDouble(t -> Math.abs(departure(t)))
        .filter(size -> !Double.isNaN(size))
        .average()
        .orElse(0);
  }

  /** All the departures, with NaN where they say nothing of the noise. */
  float[] departures() {
    float[] all = new float[values.length];
    for (int t = 0; t < all.length; t++) {
      double x = departure(t);
      all[t] = Math.abs(x) > EXACT ? (float) x : Float.NaN;
    }
    return all;
  }

  /** A copy of values for each tick, with NaN at some. */
  static float[] without(BitSet ticks, float[] all) {
    float[] rest = all.clone();
    ticks.stream().forEach(t -> rest[t] = Float.NaN);
    return rest;
  }

  /** The departures that show the noise. */
  float[] noiseSample() {
    return without(excluded, departures());
  }

  boolean showsNoise(int tick) {
    return !Double.isNaN(values[tick]) && !excluded.get(tick);
  }
}

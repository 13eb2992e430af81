package dev.thresh.apps.events;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * The windows of every length over the ticks that a {@link ScanStatistic} shows and no anomaly has
 * taken.
 */
final class Windows {
  /** A window of a length that is tried grows to the best near it if it is so far out. */
  private static final double PROMISING = 2.7;

  /** An anomaly grows over ticks that depart by half its own mean, or by this and a tenth of it. */
  private static final double STRONG = 3;

  /** A contrast counts for no more than so many times its weaker half. */
  private static final double EDGES = 2.5;

  /** An end tries so many places on either side at a time. */
  private static final int STEPS = 8;

  private final ScanStatistic statistic;
  private final TimeSeries timeSeries;
  private final Skew skew;
  private final Limits limits;
  private final int longest;
  private final double[] deviations;
  private final int[] ticks;
  private final double[] sums;
  private final double[] drifts;
  private final double[] signals;
  private int count;

  /**
   * A window of ticks.
   *
   * @param size its sum, in standard deviations, by which windows compete
   */
  record Window(int from, int to, double size, double score, boolean contrasted) {}

  Windows(ScanStatistic statistic, TimeSeries timeSeries, Skew skew, Limits limits, BitSet taken) {
    this.statistic = statistic;
    this.timeSeries = timeSeries;
    this.skew = skew;
    this.limits = limits;
    longest = statistic.longest(limits);
    deviations = statistic.nullDistribution().deviations(longest);
    float[] free = TimeSeries.without(taken, statistic.values());
    Autocorrelation filter = statistic.filter();
    float[] seen = filter == null ? free : filter.contrasts(free);
    ticks = new int[seen.length];
    sums = new double[seen.length + 1];
    drifts = new double[seen.length + 1];
    signals = new double[seen.length + 1];
    double perSignal = filter == null && skew.signal() > 0 ? 1 / skew.signal() : 0;
    for (int t = 0; t < seen.length; t++) {
      if (!Float.isNaN(seen[t])) {
        ticks[count] = t;
        sums[count + 1] = sums[count] + seen[t];
        drifts[count + 1] =
            drifts[count]
                + (filter == null
                    ? timeSeries.drift(t) / timeSeries.noise[t] / statistic.unit()
                    : 0);
        signals[count + 1] =
            signals[count] + perSignal * timeSeries.expected[t] / timeSeries.noise[t];
        count++;
      }
    }
  }

  /**
   * Adds the surprising ones among some ticks: for each length, the best of each run of promising
   * ones.
   */
  void collect(int fromTick, int toTick, List<Window> into) {
    int end = place(toTick);
    for (int length : NullDistribution.lengths(longest)) {
      int stride = Math.ceilDiv(length, 4);
      double least = PROMISING * deviations[length];
      int best = -1;
      double most = 0;
      for (int at = place(fromTick); at + length < end + stride && length <= count; at += stride) {
        int from = Math.min(at, count - length);
        double size = Math.abs(sums[from + length] - sums[from]);
        if (best >= 0 && from >= best + length) {
          consider(best, best + length, into);
          best = -1;
        }
        if (size > (best < 0 ? least : most)) {
          best = from;
          most = size;
        }
      }
      if (best >= 0) {
        consider(best, best + length, into);
      }
    }
  }

  /** The signed score of all the values at a run of ticks. */
  double scoreOfTicks(int fromTick, int toTick) {
    int from = place(fromTick);
    int to = Math.min(place(toTick), from + deviations.length - 1);
    return to > from ? score(deviate(from, to), to - from) : Double.NaN;
  }

  private int place(int tick) {
    int found = Arrays.binarySearch(ticks, 0, count, tick);
    return found < 0 ? ~found : found;
  }

  private void consider(int start, int end, List<Window> into) {
    int from = start;
    int to = end;
    int most = deviations.length - 1;
    double sign = Math.signum(size(from, to));
    double size = sign * size(from, to);
    // Each end moves in turn, in ever finer steps.
    for (int reach = end - start, round = 0; round < 2 || reach > 0; reach /= STEPS / 2, round++) {
      int step = Math.max(1, reach / STEPS);
      int span = step * STEPS;
      for (int at = to - span,
              last = Math.min(Math.min(count, from + most), to + Math.min(span, end - start));
          at <= last;
          at += step) {
        if (at > from && sign * size(from, at) > size) {
          size = sign * size(from, at);
          to = at;
        }
      }
      for (int at = from + span,
              first = Math.max(Math.max(0, to - most), from - Math.min(span, end - start));
          at >= first;
          at -= step) {
        if (at < to && sign * size(at, to) > size) {
          size = sign * size(at, to);
          from = at;
        }
      }
    }
    double deviate = deviate(from, to);
    if (Math.abs(deviate) >= statistic.nullDistribution().student(limits.masking(), to - from)) {
      double score = Math.abs(score(deviate, to - from));
      boolean contrasted = statistic.filter() != null;
      double mean = Math.abs(sums[to] - sums[from]) / (to - from);
      double cut = Math.min(mean / 2, STRONG + mean / 10);
      int first = contrasted ? from : grown(from, -1, sign, cut, to - from);
      int last = contrasted ? to : grown(to, 1, sign, cut, to - from);
      into.add(new Window(ticks[first], ticks[last - 1] + 1, size, score, contrasted));
    }
  }

  /** Moves an end outwards, by a length at most, to where most lies beyond a cut. */
  private int grown(int end, int direction, double sign, double cut, int length) {
    int best = end;
    double most = 0;
    for (int steps = 1, at = end + direction;
        steps <= length && at >= 0 && at <= count;
        steps++, at += direction) {
      double gain = sign * direction * (sums[at] - sums[end]) - cut * steps;
      best = gain > most ? at : best;
      most = Math.max(most, gain);
    }
    return best;
  }

  private double size(int from, int to) {
    double sum = sums[to] - sums[from];
    if (statistic.filter() != null && to - from > 1) {
      // Contrasts lie at a shift's two edges. One edge alone is a step, or part of something else.
      double first = Math.signum(sum) * (sums[(from + to) / 2] - sums[from]);
      double weaker = Math.max(0, Math.min(first, Math.abs(sum) - first));
      sum = Math.copySign(Math.min(Math.abs(sum), EDGES * weaker), sum);
    }
    return sum / deviation(from, to);
  }

  /**
   * What neighbours share is taken to be in proportion to an amount, where that makes it larger.
   */
  private double deviation(int from, int to) {
    int length = to - from;
    double variance = deviations[length] * deviations[length];
    double shared = Math.max(0, variance - length * deviations[1] * deviations[1]);
    double signal = (signals[to] - signals[from]) / length;
    double drift = drifts[to] - drifts[from];
    return Math.sqrt(variance + shared * Math.max(0, signal * signal - 1) + drift * drift);
  }

  /** The normal deviate of a window's sum, were its variance known and its tails light. */
  private double deviate(int from, int to) {
    double noise = 0;
    double mean = 0;
    double floor = 0;
    for (int at = from; at < to; at++) {
      noise += timeSeries.noise[ticks[at]];
      mean += timeSeries.expected[ticks[at]];
      floor += skew.floor(timeSeries.expected[ticks[at]]);
    }
    double measured = noise * statistic.unit() * statistic.error(to - from, deviation(from, to));
    double deviation = Math.max(measured, Math.sqrt(floor));
    double size = size(from, to) * measured / deviation;
    double deviate = skew.score(size, deviation, mean);
    // A dip is rarer than its size says only as measured from the expected value itself.
    return statistic.filter() == null && statistic.unit() == 1
        ? deviate
        : Math.max(deviate, Math.min(0, size));
  }

  /** A deviate, scaled so that it reaches the threshold when it is as rare as that. */
  private double score(double deviate, int length) {
    // A contrast has two edges at any length, so its tails do not average out.
    double averaging = statistic.filter() == null ? deviations[length] / length / deviations[1] : 1;
    double threshold = limits.reporting();
    return deviate
        * threshold
        / statistic
            .nullDistribution()
            .critical(threshold, deviate > 0, length, Math.min(1, averaging));
  }
}

package dev.thresh.apps.events;

/**
 * A series, or the sum of several, beside what was expected of it: what a chart needs.
 *
 * @param times microseconds since 1970 on the table's own clock
 * @param observed NaN where there is no value, as are the rest
 * @param low with {@code high}, the band within 3 deviations of the expected value
 */
@SuppressWarnings("ArrayRecordComponent")
public record Trace(
    String name, long[] times, double[] observed, double[] expected, double[] low, double[] high) {}

package dev.thresh.apps.repair;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The least noise of series. Where they often stand still, their ties are a limit or a rest, as in
 * rain or solar power, and a variance that was learned from ties would make every move an outlier.
 * The same holds between the jumps of a machine that switches or of an angle that wraps, and
 * between the peaks of skewed data.
 */
final class Ties {
  static final Ties NONE = new Ties(new double[1], new double[1], new double[1], _ -> 0);

  /** A series stands still often if this share of its changes are 0. */
  private static final double OFTEN = 0.125;

  /** No deviation is below this share of its usual move. */
  private static final double LEAST = 0.6;

  /** A series' range leaves out this share at each end, so a rarer state may be damage. */
  private static final double RARE = 0.03;

  /** A jump crosses this share of the range. */
  private static final double ACROSS = 0.6;

  private static final int MIN_JUMPS = 4;

  /** The step below a true peak's last one is at least this share of it. */
  private static final double FLANK = 0.25;

  /** For each series, in standard values: its usual move if it often stands still, or else 0. */
  private final double[] moves;

  /** The same for its {@link #jump}, if most series have one; a few are likelier to be damaged. */
  private final double[] jumps;

  /** For each series, its tallest peak before any hump of damage in the {@link Tail} of all. */
  private final double[] peaks;

  private final IntUnaryOperator seriesOf;

  private Ties(double[] moves, double[] jumps, double[] peaks, IntUnaryOperator seriesOf) {
    this.peaks = peaks;
    this.moves = moves;
    this.jumps = jumps;
    this.seriesOf = seriesOf;
  }

  static Ties of(Canvas canvas) {
    Grid grid = canvas.grid;
    int axis = grid.seriesAxis();
    if (axis < 0) {
      return NONE;
    }
    double[] moves = new double[grid.fibres(axis)];
    double[] jumps = new double[moves.length];
    double[] usual = new double[moves.length];
    double[] peaks = new double[moves.length];
    Tail heights =
        canvas.reduce(
            moves.length,
            Math.ceilDiv(Canvas.RUN, grid.length(axis)),
            (from, to) -> {
              var tail = new Tail();
              for (int fibre = from; fibre < to; fibre++) {
                double[] series = series(canvas, axis, fibre);
                double[] changes = new double[series.length - 1];
                Arrays.setAll(changes, i -> Math.abs(series[i + 1] - series[i]));
                double ties = (double) Arrays.stream(changes).filter(change -> change == 0).count();
                usual[fibre] = usualMove(changes);
                moves[fibre] = ties > OFTEN * changes.length ? usual[fibre] : 0;
                jumps[fibre] = jump(series, changes);
                double move = usual[fibre];
                moving(series)
                    .forEach(i ->
                        tail.add(
                            hasFlanks(series, i) ? 0 : height(series, i) / move, move > 0 ? 1 : 0));
              }
              return tail;
            },
            Tail::plus);
    boolean switching = Ranks.medianSize(Arrays.stream(jumps)) > 0;
    double valley = heights.cutoff(Tail.EVIDENCE);
    Arrays.setAll(peaks, i -> tallest(series(canvas, axis, i), valley * usual[i]));
    return new Ties(
        moves, switching ? jumps : new double[jumps.length], peaks, i -> grid.fibreOf(axis, i));
  }

  private static double[] series(Canvas canvas, int axis, int fibre) {
    return canvas.grid.fibre(axis, fibre).mapToDouble(i -> canvas.observed[i]).toArray();
  }

  /** The entries that differ from both neighbours. */
  private static IntStream moving(double[] series) {
    return IntStream.range(1, series.length - 1)
        .filter(i -> Math.abs((series[i] - series[i - 1]) * (series[i] - series[i + 1])) > 0);
  }

  private static double tallest(double[] series, double limit) {
    return moving(series)
        .mapToDouble(i -> height(series, i))
        .filter(h -> h < limit)
        .max()
        .orElse(0);
  }

  /** How far an entry is above both neighbours, or below both; or else 0. */
  private static double height(double[] series, int i) {
    double before = series[i] - series[i - 1];
    double after = series[i] - series[i + 1];
    return before * after > 0 ? Math.min(Math.abs(before), Math.abs(after)) : 0;
  }

  /** Whether both neighbours rise towards it, as at a heartbeat or a spectral line. */
  private static boolean hasFlanks(double[] series, int i) {
    return i > 1
        && i < series.length - 2
        && (series[i - 1] - series[i - 2]) / (series[i] - series[i - 1]) > FLANK
        && (series[i + 1] - series[i + 2]) / (series[i] - series[i + 1]) > FLANK;
  }

  /**
   * The range, if it is crossed in one step more often than half of it is, and the series often
   * stays on the other side, as it does not after a spike. Otherwise 0.
   */
  private static double jump(double[] series, double[] changes) {
    double[] known = Arrays.stream(series).filter(Double::isFinite).toArray();
    double low = Ranks.quantile(known, RARE);
    double range = Ranks.quantile(known, 1 - RARE) - low;
    double across = ACROSS * range;
    double middle = low + range / 2;
    int halfway = 0;
    int jumps = 0;
    int lasting = 0;
    for (int i = 1; i < changes.length - 1; i++) {
      if (changes[i] <= across) {
        halfway += changes[i] > across / 2 ? 1 : 0;
      } else if (Math.max(Math.abs(series[i] - middle), Math.abs(series[i + 1] - middle))
          < across) {
        jumps++;
        lasting += Math.max(changes[i - 1], changes[i + 1]) < across ? 1 : 0;
      }
    }
    return lasting >= MIN_JUMPS && 4 * lasting > jumps && jumps > halfway ? range : 0;
  }

  /** The mean of the changes that are not 0, without their greatest tenth, or a fiftieth of all. */
  static double usualMove(double[] changes) {
    double[] moves = Arrays.stream(changes).filter(change -> change > 0).sorted().toArray();
    int count = Math.min(moves.length * 9 / 10, moves.length - changes.length / 50);
    return Arrays.stream(moves).limit(Math.max(0, count)).average().orElse(0);
  }

  /** The median over the series. */
  double typicalMove() {
    return Ranks.medianSize(Arrays.stream(moves));
  }

  double leastDeviation(int entry) {
    int series = seriesOf.applyAsInt(entry);
    return LEAST * Math.max(moves[series], jumps[series]);
  }

  /** The tallest sound peak of an entry's series. */
  double peak(int entry) {
    return peaks[seriesOf.applyAsInt(entry)];
  }

  /** Whether an entry's series has jumps of its own. */
  boolean switches(int entry) {
    return jumps[seriesOf.applyAsInt(entry)] > 0;
  }
}

package dev.thresh.apps.repair;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/**
 * The least noise of series that often stand still. Their ties are a limit or a rest, as in rain or
 * solar power, and a variance that was learned from ties would make every move an outlier.
 */
final class Ties {
  static final Ties NONE = new Ties(new double[1], _ -> 0);

  /** A series stands still often if this share of its changes are 0. */
  private static final double OFTEN = 0.125;

  /** No deviation is below this share of its usual move. */
  private static final double LEAST = 0.6;

  /** For each series, its usual move in standard values if it does so, and otherwise 0. */
  private final double[] moves;

  private final IntUnaryOperator seriesOf;

  private Ties(double[] moves, IntUnaryOperator seriesOf) {
    this.moves = moves;
    this.seriesOf = seriesOf;
  }

  static Ties of(Canvas canvas) {
    Grid grid = canvas.grid;
    int axis = grid.seriesAxis();
    if (axis < 0) {
      return NONE;
    }
    double[] moves = new double[grid.fibres(axis)];
    canvas.inParallel(
        moves.length,
        Math.ceilDiv(Canvas.RUN, grid.length(axis)),
        (from, to) -> {
          for (int fibre = from; fibre < to; fibre++) {
            moves[fibre] = moveIfStill(canvas, axis, fibre);
          }
        });
    return Arrays.stream(moves).anyMatch(move -> move > 0)
        ? new Ties(moves, entry -> grid.fibreOf(axis, entry))
        : NONE;
  }

  private static double moveIfStill(Canvas canvas, int axis, int fibre) {
    int start = canvas.grid.fibreStart(axis, fibre);
    int stride = canvas.grid.stride(axis);
    double[] changes = new double[canvas.grid.length(axis) - 1];
    int ties = 0;
    for (int i = 0, entry = start; i < changes.length; i++, entry += stride) {
      changes[i] = Math.abs(canvas.observed[entry + stride] - canvas.observed[entry]);
      ties += changes[i] == 0 ? 1 : 0;
    }
    return ties > OFTEN * changes.length ? usualMove(changes) : 0;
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
    return LEAST * moves[seriesOf.applyAsInt(entry)];
  }
}

package dev.thresh.apps.repair;

/** Readies the estimate and the kinds for the first round. */
final class FirstGuess {
  /** The radius that gives about 25 neighbours along one, two and three axes. */
  private static final int[] CROWD_RADIUS = {12, 2, 1};

  /** Below the half that the edge of a region has, and above what scattered faults reach. */
  private static final double CROWD_SHARE = 0.36;

  private FirstGuess() {}

  /**
   * Starts from the data. Unknown and wild entries get the mean of the nearest usable ones along
   * the ordered axes, weighted by inverse square distance, or else the centre.
   */
  static void make(Canvas canvas) {
    Grid grid = canvas.grid;
    canvas.inParallel((from, to) -> markCrowds(canvas, from, to));
    boolean gaps = false;
    for (byte kind : canvas.kinds) {
      gaps |= !Kind.isUsable(kind);
    }
    for (int axis = 0; gaps && axis < grid.axes(); axis++) {
      if (grid.isOrdered(axis)) {
        interpolate(canvas, axis);
      }
    }
    canvas.inParallel((from, to) -> conclude(canvas, from, to));
  }

  private static void interpolate(Canvas canvas, int axis) {
    Grid grid = canvas.grid;
    int stride = grid.stride(axis);
    int length = grid.length(axis);
    canvas.inParallel(
        grid.fibres(axis),
        Math.ceilDiv(Canvas.RUN, length),
        (from, to) -> {
          for (int fibre = from; fibre < to; fibre++) {
            int start = grid.fibreStart(axis, fibre);
            carry(canvas, start, stride, length);
            carry(canvas, start + (length - 1) * stride, -stride, length);
          }
        });
  }

  /** Carries usable values along a fibre: weighted sums to the estimate, weights to the spare. */
  private static void carry(Canvas canvas, int start, int stride, int length) {
    int last = -1;
    for (int i = 0; i < length; i++) {
      int entry = start + i * stride;
      if (Kind.isUsable(canvas.kinds[entry])) {
        last = i;
      } else if (last >= 0) {
        float weight = 1f / (i - last) / (i - last);
        canvas.estimate[entry] += weight * canvas.observed[start + last * stride];
        canvas.spare[entry] += weight;
      }
    }
  }

  private static void conclude(Canvas canvas, int from, int to) {
    for (int i = from; i < to; i++) {
      if (Kind.isUsable(canvas.kinds[i])) {
        canvas.estimate[i] = canvas.observed[i];
      } else if (canvas.spare[i] > 0) {
        canvas.estimate[i] /= canvas.spare[i];
      }
      if (canvas.kinds[i] == Kind.UNKNOWN) {
        canvas.observed[i] = canvas.estimate[i];
      }
    }
  }

  private static void markCrowds(Canvas canvas, int from, int to) {
    Grid grid = canvas.grid;
    byte[] kinds = canvas.kinds;
    int[] strides = grid.poolingStrides();
    int[] box = Grid.box(strides, CROWD_RADIUS[strides.length - 1]);
    int crowd = (int) Math.ceil(CROWD_SHARE * box.length);
    for (int entry = from; entry < to; entry++) {
      if (kinds[entry] >= Kind.LEAST) {
        int cell = entry % grid.cells;
        // Other tasks may be marking the neighbours, which this comparison does not see.
        int crowded = kinds[entry] | Kind.CROWDED;
        int alike = 0;
        for (int i = 0; i < box.length && alike < crowd; i++) {
          alike +=
              (kinds[entry - cell + grid.wrap(cell, box[i])] | Kind.CROWDED) == crowded ? 1 : 0;
        }
        kinds[entry] = alike < crowd ? kinds[entry] : (byte) crowded;
      }
    }
  }
}

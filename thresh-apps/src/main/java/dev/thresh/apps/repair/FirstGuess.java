package dev.thresh.apps.repair;

/** Readies the estimate for the first round. */
final class FirstGuess {
  private FirstGuess() {}

  /**
   * Starts from the data. Unknown and wild entries get the mean of the nearest usable ones along
   * the ordered axes, weighted by inverse square distance, or else the centre.
   */
  static void make(Canvas canvas) {
    Grid grid = canvas.grid;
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
    new Spikes(canvas).flatten();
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
}

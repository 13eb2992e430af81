package dev.thresh.apps.repair;

/**
 * Tells the few true values far out of range, such as the brightest stars, from outliers of the
 * same size: they stand on neighbours that are far out too.
 */
final class Peaks {
  /** The corners around a point source two pixels wide have at least this share of its value. */
  private static final float FOOT = 1f / 32;

  /** Most neighbours of any part of it have this share. */
  private static final float FLANK = 1f / 8;

  /** Peaks are believed only if outliers would pile up into under this share of them by chance. */
  private static final double MAX_BY_CHANCE = 0.1;

  private Peaks() {}

  /** Marks the entries beyond a fence as wild, but for those that are part of a peak. */
  static void markWild(Canvas canvas, float fence) {
    float[] values = canvas.observed;
    var spikes = new Spikes(canvas);
    int beyond = 0;
    int found = 0;
    float highest = 0;
    for (int i = 0; i < values.length; i++) {
      float size = Math.abs(values[i]);
      if (size > fence) {
        canvas.kinds[i] = Kind.WILD;
        beyond++;
        float foot = Math.max(FOOT, FLANK * fence / size);
        if (spikes.shareReaching(i, foot) == 1 && spikes.shareReaching(i, 1) == 0) {
          highest = Math.max(highest, size);
          found++;
        }
      }
    }
    double byChance =
        beyond
            * Math.pow(
                (double) beyond / values.length, Grid.ring(canvas.grid.orderedStrides(2)).length);
    // In a series, a flank has the peak on one side and nothing on the other.
    double most = canvas.grid.orderedAxes() == 1 ? 0 : 0.5;
    for (int i = 0; byChance < MAX_BY_CHANCE * found && i < values.length; i++) {
      if (canvas.kinds[i] == Kind.WILD
          && FLANK * Math.abs(values[i]) < highest
          && spikes.shareReaching(i, FLANK) > most) {
        canvas.kinds[i] = Kind.ORDINARY;
      }
    }
  }
}

package dev.thresh.apps.foreground;

import dev.thresh.Workers;
import java.util.Arrays;

/**
 * Pieces the empty scene together from frames, of which none need be empty. Each cell i takes the
 * frame t(i) that minimises
 *
 * <pre>
 * sum over cells:       -log(density(i, t) / chance(i, t)) + OUTLINE ownership(i, t)
 * sum over neighbours:  seam(i, t(i), t(j)) + seam(j, t(i), t(j))
 * </pre>
 *
 * by expansion moves (Boykov, Veksler and Zabih 2001). Unlike a median, the density finds a scene
 * that shows in a minority of the frames, since people never keep as still as it does. What does
 * keep still is detected by its {@link Ownership outline}. The density counts frames that are far
 * apart for more, since the scene comes back and objects do not. Chance allows for plain things,
 * which look alike even as they move.
 */
final class Montage {
  /** The density's kernel is (1 + d / BANDWIDTH)^-2, for frames d grey levels apart. */
  private static final float BANDWIDTH = 5;

  /**
   * Chance is the kernel of the distance between a cell's own pixels, to this power. At 1, a
   * patterned thing that moves would tie with a plain floor.
   */
  private static final float CHANCE = 0.75f;

  /** A seam between frames d grey levels apart costs SEAM log(1 + d / SEAM_WIDTH). */
  private static final float SEAM = 0.8f;

  private static final float SEAM_WIDTH = 12;

  /** A seventh of a clear outline outweighs any density. */
  private static final float OUTLINE = 55;

  // A cell is restless if over this part of the frames are so far from its likeliest.
  private static final int DISTURBED_DIVISOR = 8;
  private static final int DISTURBED = 12;

  /** Frames this far apart, at most, show a cell unchanged; twice as far, they show it hidden. */
  private static final int UNCHANGED = 8;

  /** A person's outline is restless, and the rest of the person is within this many cells of it. */
  private static final int BODY = 3;

  /** Later frames are too far apart to bear one another out, so each has this say for itself. */
  private static final float OWN_WEIGHT = 0.25f;

  /** A cost that nothing outweighs. */
  private static final float FORBIDDEN = 1000;

  /** Frames show the same if they are within this many times the distance of the nearest few. */
  private static final float ALIKE = 1.8f;

  /** The nearest few are this part of the frames. */
  private static final int NEAREST_DIVISOR = 16;

  /**
   * Outlines are judged against the montage so far, so a second pass finds those that the first
   * hid.
   */
  private static final int PASSES = 2;

  private static final int SWEEPS = 3;

  /** The pixels of a cell at which frames are compared: an odd number, to fall in no pattern. */
  private static final int POINTS = 7;

  private static final int FARTHEST = 255;
  private static final float[] KERNELS = new float[FARTHEST + 1];
  private static final float[] LOG_KERNELS = new float[FARTHEST + 1];
  private static final float[] SEAMS = new float[FARTHEST + 1];

  static {
    for (int d = 0; d <= FARTHEST; d++) {
      KERNELS[d] = (float) Math.pow(1 + d / BANDWIDTH, -2);
      LOG_KERNELS[d] = (float) Math.log(KERNELS[d]);
      SEAMS[d] = SEAM * (float) Math.log1p(d / SEAM_WIDTH);
    }
  }

  private final Picture[] frames;
  private final int count;
  private final Squares cells;
  private final Workers workers;

  /** For each cell, the mean distance between every two frames, in grey levels. */
  private final byte[][] distances;

  /** By cell and frame. */
  private final float[][] costs;

  /** For each cell, the median distance from one frame to the next: large for water and leaves. */
  private final int[] steps;

  /** The weight of a frame in the density of another that is so many frames away. */
  private final float[] lags;

  private final boolean[] settled;
  private final int[] chosen;

  /** Compares registered frames, at least two, in order of time. */
  Montage(Picture[] frames, Squares cells, Workers workers) {
    this.frames = frames;
    this.cells = cells;
    this.workers = workers;
    count = frames.length;
    distances = new byte[cells.grid.pixels][count * count];
    costs = new float[cells.grid.pixels][count];
    chosen = new int[cells.grid.pixels];
    steps = new int[cells.grid.pixels];
    settled = new boolean[cells.grid.pixels];
    lags = new float[count];
    for (int lag = 0; lag < count; lag++) {
      lags[lag] = lag == 0 ? KERNELS[FARTHEST] : (float) Math.sqrt(lag);
    }
    cells.forEach(workers, this::compare);
  }

  /**
   * Draws the scene, and the mean distance from it of the frames that show it.
   *
   * @param present how many of the frames are the window's. The rest come later, and may show the
   *     scene only around what is restless in the window: a parked car is scene until it leaves.
   */
  void draw(int present, Picture scene, Picture spread) {
    for (int cell : restless(present).grown(BODY).complement().pixels()) {
      Arrays.fill(costs[cell], present, count, FORBIDDEN);
    }
    for (int look = 0; look < PASSES; look++) {
      expandAll();
      cells.forEach(workers, cell -> scene.copyFrom(frames[chosen[cell]], cells.pixels[cell]));
      float[][] owners = new float[count][];
      workers.forEach(count, t -> owners[t] = Ownership.of(frames[t], scene, cells));
      cells.forEach(workers, cell -> addOutlines(cell, owners, present));
    }
    expandAll();
    sketch(scene, spread);
  }

  /** The same, far sooner, from the frames as now chosen: at first, by their density alone. */
  void sketch(Picture scene, Picture spread) {
    cells.forEach(workers, cell -> average(cell, scene, spread));
  }

  private void compare(int cell) {
    int[] pixels = cells.pixels[cell];
    int[] points = new int[POINTS];
    Arrays.setAll(points, i -> pixels[(2 * i + 1) * pixels.length / (2 * POINTS)]);
    float[][] values = new float[count][];
    for (int t = 0; t < count; t++) {
      values[t] = read(frames[t], points);
      for (int u = 0; u < t; u++) {
        byte apart = (byte) distance(values[t], values[u]);
        distances[cell][t * count + u] = apart;
        distances[cell][u * count + t] = apart;
      }
    }
    int[] sorted = new int[count];
    Arrays.setAll(sorted, t -> apart(cell, t, (t + 1) % count));
    Arrays.sort(sorted);
    steps[cell] = sorted[count / 2];
    for (int t = 0; t < count; t++) {
      costs[cell][t] = CHANCE * LOG_KERNELS[detail(values[t])] - (float) Math.log(density(cell, t));
      chosen[cell] = costs[cell][t] < costs[cell][chosen[cell]] ? t : chosen[cell];
    }
    settled[cell] = isSettled(cell);
  }

  /** Whether the likeliest view is that of most frames, and comes back unchanged once hidden. */
  private boolean isSettled(int cell) {
    int views = 0;
    int visits = 0;
    boolean hidden = true;
    for (int t = 0; t < count; t++) {
      int apart = apart(cell, chosen[cell], t);
      if (apart <= UNCHANGED) {
        views++;
        visits += hidden ? 1 : 0;
      }
      hidden = apart > (hidden ? UNCHANGED : 2 * UNCHANGED);
    }
    return visits > 1 && 2 * views > count;
  }

  private static float[] read(Picture frame, int[] points) {
    float[] values = new float[POINTS * frame.planes.length];
    for (int c = 0; c < frame.planes.length; c++) {
      for (int i = 0; i < POINTS; i++) {
        values[i * frame.planes.length + c] = frame.planes[c][points[i]];
      }
    }
    return values;
  }

  private static int distance(float[] one, float[] other) {
    float sum = 0;
    for (int i = 0; i < one.length; i++) {
      sum += Math.abs(one[i] - other[i]);
    }
    return Math.min(FARTHEST, (int) (sum * (1f / POINTS)));
  }

  /** The distance of a cell from itself with its points in another order. */
  private static int detail(float[] values) {
    int turn = POINTS / 2 * (values.length / POINTS);
    float[] turned = Arrays.copyOfRange(values, turn, turn + values.length);
    System.arraycopy(values, 0, turned, values.length - turn, turn);
    return distance(values, turned);
  }

  private int apart(int cell, int t, int u) {
    return distances[cell][t * count + u] & 0xff;
  }

  /** A leave-one-out kernel density estimate, which is never 0. */
  private float density(int cell, int t) {
    byte[] apart = distances[cell];
    float sum = 0;
    for (int u = 0; u < count; u++) {
      sum += KERNELS[apart[t * count + u] & 0xff] * lags[u < t ? t - u : u - t];
    }
    return sum;
  }

  /** The cells that are disturbed in the first frames. */
  private PixelSet restless(int present) {
    var restless = new PixelSet(cells.grid);
    for (int cell = 0; cell < chosen.length; cell++) {
      int disturbed = 0;
      for (int t = 0; t < present; t++) {
        disturbed += apart(cell, chosen[cell], t) > DISTURBED ? 1 : 0;
      }
      if (disturbed > present / DISTURBED_DIVISOR) {
        restless.add(cell);
      }
    }
    return restless;
  }

  /** A frame is judged by the frames that look like it, so that no single odd one can win. */
  private void addOutlines(int cell, float[][] owners, int present) {
    boolean any = false;
    for (float[] owner : owners) {
      any |= owner[cell] != 0;
    }
    for (int t = 0; any && t < count; t++) {
      float own = t < present ? 0 : OWN_WEIGHT;
      float sum = 0;
      float weights = KERNELS[FARTHEST];
      for (int u = 0; u < count; u++) {
        float weight = u == t ? own : KERNELS[apart(cell, t, u)];
        sum += weight * owners[u][cell];
        weights += weight;
      }
      // A plain object takes edges out of a patterned scene, as if it were the scene itself.
      costs[cell][t] += settled[cell] && sum < 0 ? 0 : OUTLINE * sum / weights;
    }
  }

  private void expandAll() {
    PixelGrid grid = cells.grid;
    var move = new Ising(grid);
    int[] all = new PixelSet(grid).complement().pixels();
    for (int t = 0; t < count; t++) {
      for (int cell : all) {
        move.addGain(cell, costs[cell][chosen[cell]] - costs[cell][t]);
        if (cell % grid.width > 0) {
          link(move, cell - 1, cell, t);
        }
        if (cell >= grid.width) {
          link(move, cell - grid.width, cell, t);
        }
      }
      for (int cell : move.solve(all, SWEEPS).pixels()) {
        chosen[cell] = t;
      }
    }
  }

  /** Writes the seams that are left if neither cell, or only one, takes frame t in Ising's form. */
  private void link(Ising move, int one, int other, int t) {
    float onlyOne = seam(one, other, t, chosen[other]);
    if (chosen[one] == chosen[other]) {
      move.link(one, other, onlyOne);
      return;
    }
    float neither = seam(one, other, chosen[one], chosen[other]);
    float onlyOther = seam(one, other, t, chosen[one]);
    move.addGain(one, (neither + onlyOther - onlyOne) / 2);
    move.addGain(other, (neither + onlyOne - onlyOther) / 2);
    float cost = (onlyOne + onlyOther - neither) / 2;
    move.link(one, other, cost > 0 ? cost : 0);
  }

  private float seam(int one, int other, int t, int u) {
    return SEAMS[apart(one, t, u)] + SEAMS[apart(other, t, u)];
  }

  /** Over the frames that show the same as the chosen one. */
  private void average(int cell, Picture scene, Picture spread) {
    int[] sorted = new int[count];
    Arrays.setAll(sorted, t -> apart(cell, chosen[cell], t));
    Arrays.sort(sorted);
    // If the scene shows only once, the nearest few are objects, and farther than the usual step.
    int nearest = Math.min(sorted[Math.ceilDiv(count, NEAREST_DIVISOR)], steps[cell]);
    int reach = (int) (ALIKE * nearest) + 2;
    Picture[] alike = new Picture[count];
    int found = 0;
    for (int t = 0; t < count; t++) {
      if (apart(cell, chosen[cell], t) <= reach) {
        alike[found++] = frames[t];
      }
    }
    for (int c = 0; c < scene.planes.length; c++) {
      for (int pixel : cells.pixels[cell]) {
        float sum = 0;
        for (int t = 0; t < found; t++) {
          sum += alike[t].planes[c][pixel];
        }
        float mean = sum / (float) found;
        float distance = 0;
        for (int t = 0; t < found; t++) {
          distance += Math.abs(alike[t].planes[c][pixel] - mean);
        }
        scene.planes[c][pixel] = mean;
        spread.planes[c][pixel] = distance / (float) found;
      }
    }
  }
}

package dev.thresh.apps.faces;

import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Guesses absent faces, to read ranks from, and for the Tucker fit too if it could not find so
 * many. Each pixel is taken to be a product of one effect for each level and one for the person, by
 * proportional fitting.
 */
final class StandIns {
  /** Proportional fitting has all but settled after so many rounds. */
  private static final int ROUNDS = 3;

  /** Added to both sums of a ratio, as a share of the mean pixel, so that black divides safely. */
  private static final double DARKNESS = 0.01;

  /** With this share of the faces present, the fit finds the others better by itself. */
  private static final double DENSE = 0.75;

  private final Tensor faces;
  private final Shape grid;
  private final int pixels;
  private final List<Integer> present = new ArrayList<>();
  private final List<Integer> absent = new ArrayList<>();
  private final float[][][] effects;
  private double darkness = Float.MIN_NORMAL;

  private StandIns(Tensor faces) {
    this.faces = faces;
    grid = Shape.of(Arrays.copyOf(faces.shape().lengths(), faces.shape().order() - 2));
    pixels = (int) faces.shape().stride(grid.order() - 1);
    for (int cell = 0; cell < grid.size(); cell++) {
      (Float.isNaN(face(cell)[0]) ? absent : present).add(cell);
    }
    for (float pixel : face(present.getFirst())) {
      darkness += DARKNESS * pixel / pixels;
    }
    effects = new float[grid.order()][][];
    for (int mode = 0; mode < effects.length; mode++) {
      effects[mode] = new float[grid.length(mode)][pixels];
      Arrays.stream(effects[mode]).forEach(effect -> Arrays.fill(effect, 1));
    }
  }

  /** Fills in every absent face of a {@link FaceGrid}'s tensor. */
  static StandIns fill(Tensor faces) {
    var guess = new StandIns(faces);
    for (int step = 0; !guess.absent.isEmpty() && step < ROUNDS * guess.effects.length; step++) {
      guess.adjust(step % guess.effects.length);
    }
    guess.absent.forEach(cell -> guess.write(cell, guess.product(cell)));
    return guess;
  }

  /** Makes the absent faces missing again, unless they are many. */
  void withdrawIfFew() {
    if (isDense()) {
      float[] missing = new float[pixels];
      Arrays.fill(missing, Float.NaN);
      absent.forEach(cell -> write(cell, missing));
    }
  }

  /** The faces that each person has on average, after {@link #withdrawIfFew}. */
  double facesEach() {
    return (isDense() ? present.size() : (double) grid.size()) / grid.length(grid.order() - 1);
  }

  private boolean isDense() {
    return present.size() >= DENSE * (double) grid.size();
  }

  private void write(int cell, float[] face) {
    faces.write((long) cell * pixels, Buffer.wrap(face), 0, pixels);
  }

  private void adjust(int mode) {
    float[][] seen = new float[grid.length(mode)][pixels];
    float[][] expected = new float[grid.length(mode)][pixels];
    for (int cell : present) {
      Buffer.wrap(seen[level(cell, mode)]).add(1, Buffer.wrap(face(cell)), pixels);
      Buffer.wrap(expected[level(cell, mode)]).add(1, Buffer.wrap(product(cell)), pixels);
    }
    for (int level = 0; level < seen.length; level++) {
      for (int i = 0; i < pixels; i++) {
        effects[mode][level][i] *=
            (float) ((seen[level][i] + darkness) / (expected[level][i] + darkness));
      }
    }
  }

  private float[] product(int cell) {
    float[] product = effects[0][level(cell, 0)].clone();
    for (int mode = 1; mode < effects.length; mode++) {
      float[] effect = effects[mode][level(cell, mode)];
      for (int i = 0; i < pixels; i++) {
        product[i] *= effect[i];
      }
    }
    return product;
  }

  private int level(int cell, int mode) {
    return (int) (cell / grid.stride(mode) % grid.length(mode));
  }

  private float[] face(int cell) {
    float[] face = new float[pixels];
    faces.read((long) cell * pixels, Buffer.wrap(face), 0, pixels);
    return face;
  }
}

package dev.thresh.apps.faces;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * Changes that leave a person the same, made to training faces so that the discriminant learns to
 * ignore them even if the list shows none: a shift, a covered patch, and a mirror image, which
 * stands for light from the other side.
 */
final class Nuisances {
  /** Faces changed: with four changes each, several times the features of a region. */
  static final int FACES = 600;

  /** The weight of each change beside the real differences between a person's faces. */
  private static final double SHIFT_WEIGHT = 0.3;

  private static final double COVER_WEIGHT = 0.5;
  private static final double MIRROR_WEIGHT = 0.5;

  /** The side of a patch that covers a fifth of the face. */
  private static final int PATCH = 14;

  private static final Placement LOWER = new Placement(1, 0, 1);
  private static final Placement FURTHER_RIGHT = new Placement(0, 1, 1);

  private Nuisances() {}

  /** What each change does to the description of a picture of {@link Ridges#SIZE}, weighted. */
  static List<float[]> of(Matrix picture, long seed) {
    Matrix maps = Ridges.of(picture);
    float[] plain = Placement.CENTRED.describe(maps);
    Matrix covered = covered(picture, new SplittableRandom(seed));
    List<float[]> changes = new ArrayList<>();
    changes.add(change(plain, LOWER.describe(maps), SHIFT_WEIGHT));
    changes.add(change(plain, FURTHER_RIGHT.describe(maps), SHIFT_WEIGHT));
    changes.add(change(plain, Placement.CENTRED.describe(Ridges.of(covered)), COVER_WEIGHT));
    changes.add(
        change(plain, Placement.CENTRED.describe(Ridges.of(mirrored(picture))), MIRROR_WEIGHT));
    return changes;
  }

  private static float[] change(float[] before, float[] after, double weight) {
    Buffer difference = Buffer.wrap(after);
    difference.add(-1, Buffer.wrap(before), after.length);
    difference.scale(weight, after.length);
    return after;
  }

  /** Covers a patch with noise or with one shade. */
  private static Matrix covered(Matrix picture, RandomGenerator random) {
    Matrix covered = picture.copy();
    int top = random.nextInt(Ridges.SIDE - PATCH + 1);
    int left = random.nextInt(Ridges.SIDE - PATCH + 1);
    boolean noise = random.nextBoolean();
    // Up to three times the usual brightness, whatever the picture's units.
    double brightest = 3 * picture.norm() / Ridges.SIDE;
    double shade = random.nextDouble();
    for (int row = top; row < top + PATCH; row++) {
      for (int column = left; column < left + PATCH; column++) {
        covered.set(row, column, brightest * (noise ? random.nextDouble() : shade));
      }
    }
    return covered;
  }

  private static Matrix mirrored(Matrix picture) {
    Matrix mirrored = picture.copy();
    for (int row = 0; row < Ridges.SIDE; row++) {
      for (int column = 0; column < Ridges.SIDE; column++) {
        mirrored.set(row, column, picture.get(row, Ridges.SIDE - 1 - column));
      }
    }
    return mirrored;
  }
}

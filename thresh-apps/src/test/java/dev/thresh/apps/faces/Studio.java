package dev.thresh.apps.faces;

import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;

/** Draws made-up faces: a matte dome with each person's own marks, turned and lit from one side. */
final class Studio {
  static final List<Double> POSES = List.of(-0.25, 0.0, 0.25);
  static final List<Double> LIGHTS = List.of(-0.9, -0.45, 0.0, 0.45, 0.9);

  private static final int MARKS = 40;

  private Studio() {}

  /** A picture whose crop is off by {@code shift}, a share of its width, in both directions. */
  static Tensor picture(
      int person, double pose, double light, double shift, int rows, int columns) {
    double[] marks = new SplittableRandom(person).doubles(3 * MARKS, -1, 1).toArray();
    double[] pixels = new double[rows * columns];
    for (int i = 0; i < pixels.length; i++) {
      double y = 2 * ((Math.floorDiv(i, columns) + 0.5) / rows + shift) - 1;
      double x = 2 * ((i % columns + 0.5) / columns + shift) - 1;
      double turned = x + pose * (1 - x * x);
      double albedo = 1;
      for (int mark = 0; mark < marks.length; mark += 3) {
        double dx = turned - marks[mark];
        double dy = y - marks[mark + 1];
        albedo += 0.5 * marks[mark + 2] / Math.pow(1 + 30 * (dx * dx + dy * dy), 2);
      }
      pixels[i] = 120 * Math.max(0.1, albedo) * Math.cos(0.6 * (x - light)) * Math.cos(0.5 * y);
    }
    return Tensor.wrap(pixels, rows, columns);
  }

  static FaceImage face(int person, double pose, double light) {
    return FaceImage.of(picture(person, pose, light, 0, 32, 32));
  }

  /** Everyone in every pose under every light. */
  static List<LabelledFace> sitting(int people) {
    List<LabelledFace> faces = new ArrayList<>();
    for (int person = 0; person < people; person++) {
      for (double pose : POSES) {
        for (double light : LIGHTS) {
          Map<String, String> factors = new LinkedHashMap<>();
          factors.put("pose", Double.toString(pose));
          factors.put("light", Double.toString(light));
          faces.add(new LabelledFace(face(person, pose, light), "p" + person, factors));
        }
      }
    }
    return faces;
  }

  /** Overwrites a share of the pixels with random shades. */
  static Tensor overwritten(Tensor picture, double share, long seed) {
    var random = new SplittableRandom(seed);
    double[] pixels = picture.toArray();
    Arrays.setAll(pixels, i -> random.nextDouble() < share ? random.nextInt(256) : pixels[i]);
    return Tensor.wrap(pixels, picture.shape().lengths());
  }

  /** Paints some rows in one shade. */
  static Tensor barred(Tensor picture, IntPredicate rows, double shade) {
    int columns = picture.shape().length(1);
    double[] pixels = picture.toArray();
    Arrays.setAll(pixels, i -> rows.test(i / columns) ? shade : pixels[i]);
    return Tensor.wrap(pixels, picture.shape().lengths());
  }

  /** Paints a square over a fifth of a 32x32 picture. */
  static Tensor covered(Tensor picture, int top, int left, double shade) {
    Tensor covered = Tensor.wrap(picture.toArray(), 32, 32);
    for (int i = 0; i < 14 * 14; i++) {
      covered.set(shade, top + i / 14, left + i % 14);
    }
    return covered;
  }
}

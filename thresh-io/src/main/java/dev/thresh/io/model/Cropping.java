package dev.thresh.io.model;

import dev.thresh.io.Axis;
import dev.thresh.io.Metadata;
import dev.thresh.io.NiftiGeometry;
import dev.thresh.tensor.Box;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What is true of a box of a tensor: it has fewer labels, and starts elsewhere in space. */
public final class Cropping {
  private static final int SPACE = 3;

  /** Where the quaternion's offset and the affine matrix start among the transforms. */
  private static final int OFFSET = 3;

  private static final int AFFINE = 6;

  private Cropping() {}

  public static Metadata of(Metadata whole, Box box) {
    Metadata part = whole;
    for (Map.Entry<Integer, Axis> entry : whole.axes().entrySet()) {
      int mode = entry.getKey();
      List<String> labels = entry.getValue().labels().subList(box.start(mode), box.end(mode));
      part = part.withAxis(mode, new Axis(entry.getValue().name(), labels));
    }
    NiftiGeometry geometry = whole.geometry();
    return geometry == null ? part : part.withGeometry(moved(geometry, box));
  }

  private static NiftiGeometry moved(NiftiGeometry whole, Box box) {
    List<Double> transforms = new ArrayList<>(whole.transforms());
    double[][] rotation = rotation(transforms.get(0), transforms.get(1), transforms.get(2));
    int order = box.shape().order();
    for (int mode = 0; mode < Math.min(SPACE, order); mode++) {
      boolean flipped = mode == SPACE - 1 && whole.pixdim().getFirst() < 0;
      double distance = (flipped ? -1 : 1) * whole.pixdim().get(mode + 1) * box.start(mode);
      for (int axis = 0; axis < SPACE; axis++) {
        transforms.set(
            OFFSET + axis, transforms.get(OFFSET + axis) + rotation[axis][mode] * distance);
        int row = AFFINE + axis * (SPACE + 1);
        transforms.set(
            row + SPACE,
            transforms.get(row + SPACE) + transforms.get(row + mode) * box.start(mode));
      }
    }
    double delay = order > SPACE ? whole.pixdim().get(SPACE + 1) * box.start(SPACE) : 0;
    return new NiftiGeometry(
        whole.version(),
        whole.pixdim(),
        whole.units(),
        whole.timeOffset() + delay,
        whole.qformCode(),
        whole.sformCode(),
        transforms);
  }

  /** The rotation of the unit quaternion that has these imaginary parts. */
  private static double[][] rotation(double b, double c, double d) {
    double a = Math.sqrt(Math.max(0, 1 - b * b - c * c - d * d));
    return new double[][] {
      {a * a + b * b - c * c - d * d, 2 * (b * c - a * d), 2 * (b * d + a * c)},
      {2 * (b * c + a * d), a * a + c * c - b * b - d * d, 2 * (c * d - a * b)},
      {2 * (b * d - a * c), 2 * (c * d + a * b), a * a + d * d - b * b - c * c}
    };
  }
}

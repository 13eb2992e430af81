package dev.thresh.solve.cp;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;

/**
 * Compares mirrored entries of a cube that are both observed, in the small cubes along its
 * diagonal: no others have their mirror images in the same block. It gives the sum of the squared
 * differences, and that of the squared entries.
 *
 * @param clip entries count as no larger than this, in the data's units
 */
record RtdPairsPass(double clip) implements Pass<double[]> {
  /** A cube of this side is one tile. */
  private static final int SIDE = 32;

  @Override
  public double[] visit(TensorSource data, Box block) {
    int from = Math.max(block.start(0), Math.max(block.start(1), block.start(2)));
    int to = Math.min(block.end(0), Math.min(block.end(1), block.end(2)));
    double[] sums = new double[2];
    for (int corner = from; corner < to; corner += SIDE) {
      int n = Math.min(SIDE, to - corner);
      Box cube = Box.at(new int[] {corner, corner, corner}, Shape.of(n, n, n));
      Buffer values = Buffer.zeros(Precision.DOUBLE, cube.count());
      data.read(cube, values);
      compare(values.doubles(), n, sums);
    }
    return sums;
  }

  private void compare(double[] cube, int n, double[] sums) {
    for (int at = 0; at < cube.length; at++) {
      int i = at / n / n;
      int j = at / n % n;
      int k = at % n;
      for (int mirror : new int[] {(j * n + i) * n + k, (i * n + k) * n + j}) {
        double entry = Math.clamp(cube[at] / clip, -1, 1);
        double difference = entry - Math.clamp(cube[mirror] / clip, -1, 1);
        if (!Double.isNaN(difference)) {
          sums[0] += difference * difference;
          sums[1] += entry * entry;
        }
      }
    }
  }

  @Override
  public double[] merge(double[] total, double[] next) {
    return new double[] {total[0] + next[0], total[1] + next[1]};
  }
}

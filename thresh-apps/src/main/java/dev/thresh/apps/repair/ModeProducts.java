package dev.thresh.apps.repair;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.tensor.Shape;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Multiplies a small tensor by a square matrix along each mode. Not thread-safe. */
final class ModeProducts {
  private final int[] lengths;
  private final int volume;
  private final Buffer[] scratch = new Buffer[2];

  ModeProducts(int[] lengths) {
    this.lengths = lengths;
    volume = (int) Shape.of(lengths).size();
    Arrays.setAll(scratch, _ -> Buffer.zeros(Precision.SINGLE, volume));
  }

  /**
   * Each product moves its mode from the front to the back, so that each is a single gemm. The
   * result may overwrite the values, and a null stands for the identity.
   */
  void apply(float[] values, IntFunction<@Nullable Matrix> matrices, float[] result) {
    Buffer source = Buffer.wrap(values);
    for (int mode = 0; mode < lengths.length; mode++) {
      Buffer target =
          mode == lengths.length - 1 && mode > 0 ? Buffer.wrap(result) : scratch[mode % 2];
      int rest = volume / lengths[mode];
      Matrix unfolded = Matrix.of(source, lengths[mode], rest).transpose();
      Matrix product = Matrix.of(target, rest, lengths[mode]);
      Matrix matrix = matrices.apply(mode);
      if (matrix == null) {
        unfolded.copyTo(product);
      } else {
        Blas.gemm(1, unfolded, matrix, 0, product);
      }
      source = target;
    }
    if (lengths.length == 1) {
      source.copyTo(0, Buffer.wrap(result), 0, volume);
    }
  }
}

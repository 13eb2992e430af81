package dev.thresh.apps.faces;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Tucker;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Multilinear projection as Vasilescu and Terzopoulos give it: the pseudo-inverse of the core takes
 * a face to a response tensor, whose best rank-one approximation has a vector for each factor and
 * for the person. Each is named by the row of its factor matrix with the largest cosine.
 */
final class PlainProjection {
  /** Sweeps of the higher-order power method after its start from the singular vectors. */
  private static final int SWEEPS = 3;

  private static final Algebra ALGEBRA = new Algebra(new Workers(1));

  private final Shape size;
  private final Shape response;
  private final List<Matrix> factors;
  private final Matrix pseudoInverse;

  /** The index named in each mode before the rows, and the cosine of the last, the person's. */
  record Answer(List<Integer> indices, double cosine) {}

  PlainProjection(Tucker model) {
    int modes = model.shape().order() - 2;
    size = TensorFaces.size(model);
    response = Shape.of(Arrays.copyOf(model.ranks(), modes));
    factors = IntStream.range(0, modes + 2).mapToObj(model::factor).toList();
    Buffer values = model.core().toBuffer(Precision.DOUBLE);
    Matrix core = Matrix.of(values, (int) response.size(), values.length() / (int) response.size());
    pseudoInverse =
        core.rows() <= core.columns()
            ? leftInverse(core.transpose())
            : leftInverse(core).transpose();
  }

  private static Matrix leftInverse(Matrix tall) {
    return TensorFaces.solveNormal(tall.transpose().gram(), tall.transpose());
  }

  Answer identify(FaceImage face) {
    int modes = response.order();
    Matrix picture = face.at(size).copy(Precision.DOUBLE);
    Matrix reduced = factors.get(modes).transpose().times(picture).times(factors.getLast());
    Matrix weights = pseudoInverse.times(Matrix.of(reduced.buffer(), pseudoInverse.columns(), 1));
    Matrix[] vectors = rankOne(Tensor.wrap(weights.buffer(), response));
    Integer[] indices = new Integer[modes];
    double best = 0;
    for (int mode = 0; mode < modes; mode++) {
      Matrix factor = factors.get(mode);
      Matrix products = factor.times(vectors[mode]);
      indices[mode] = 0;
      best = 0;
      for (int row = 0; row < factor.rows(); row++) {
        // A rank-one approximation leaves the sign of each vector open.
        double cosine = Math.abs(products.get(row, 0)) / factor.rows(row, row + 1).norm();
        if (cosine > best) {
          indices[mode] = row;
          best = cosine;
        }
      }
    }
    return new Answer(List.of(indices), Math.min(1, best));
  }

  /** One unit column a mode. */
  private static Matrix[] rankOne(Tensor tensor) {
    int modes = tensor.shape().order();
    Matrix[] vectors = new Matrix[modes];
    for (int step = 0; step < (1 + SWEEPS) * modes; step++) {
      int mode = step % modes;
      Tensor rest = tensor;
      for (int other = 0; other < modes; other++) {
        if (other != mode && vectors[other] != null) {
          rest = ALGEBRA.multiply(rest, vectors[other].transpose(), other);
        }
      }
      vectors[mode] = ALGEBRA.spectrum(rest, mode).vectors().columns(0, 1);
    }
    return vectors;
  }
}

package dev.thresh.solve.tucker;

import dev.thresh.linalg.Matrix;
import dev.thresh.tensor.Spectrum;
import java.util.List;

/** What one iteration changed in a Tucker model, to first order. */
final class TuckerStep {
  /**
   * A factor's part.
   *
   * @param move how the slices moved along each vector of {@code basis}, as they were scaled
   * @param strongest the largest singular value of that
   */
  record Part(Matrix basis, Matrix move, double strongest, double scaledSquares, double squares) {
    static Part of(Matrix basis, Matrix move, double[] unscale) {
      double strongest = Spectrum.ofGram(move.transpose().gram()).values()[0];
      double size = move.copy().scaleRows(unscale).norm();
      return new Part(basis, move, strongest, Math.pow(move.norm(), 2), size * size);
    }
  }

  private final List<Part> parts;
  private final double coreSquares;
  private double squares;
  private double factorSquares;
  private double strongest;

  TuckerStep(double coreSquares, List<Part> parts) {
    this.parts = parts;
    this.coreSquares = coreSquares;
    squares = coreSquares;
    for (Part part : parts) {
      squares += part.squares;
      factorSquares += part.scaledSquares;
      strongest = Math.max(strongest, part.strongest);
    }
  }

  /** The Frobenius norm of the change, in which a slice that was scaled down counts in full. */
  double size() {
    return Math.sqrt(squares);
  }

  /** The same with the slices as they were scaled, which is how the pull was measured. */
  double scaledSize() {
    return Math.sqrt(coreSquares + factorSquares);
  }

  /** The largest singular value of any factor's move: the size of the errors still in transit. */
  double strongest() {
    return strongest;
  }

  /** How much of an earlier step this one repeats: near 1 if that fell short, below 0 if long. */
  double repeats(TuckerStep earlier) {
    double product = 0;
    for (int mode = 0; mode < parts.size(); mode++) {
      Part before = earlier.parts.get(mode);
      Matrix along = before.move.transpose().times(parts.get(mode).move);
      Matrix turned = before.basis.transpose().times(parts.get(mode).basis);
      product += along.buffer().dot(turned.buffer(), along.buffer().length());
    }
    return earlier.factorSquares > 0 ? Math.clamp(product / earlier.factorSquares, -1, 1) : 0;
  }
}

package dev.thresh.solve.tucker;

import dev.thresh.linalg.Matrix;
import dev.thresh.tensor.Spectrum;
import java.util.ArrayList;
import java.util.List;

/** What one iteration changed in a Tucker model, to first order. */
final class TuckerStep {
  private final List<Matrix> bases = new ArrayList<>();
  private final List<Matrix> moves = new ArrayList<>();
  private final double coreSquares;
  private double squares;
  private double factorSquares;
  private double strongest;

  TuckerStep(double coreSquares) {
    this.coreSquares = coreSquares;
    squares = coreSquares;
  }

  /** Adds a factor's part: how the slices moved along each basis vector, as they were scaled. */
  void add(Matrix basis, Matrix move, double[] unscale) {
    bases.add(basis);
    moves.add(move);
    double[] values = Spectrum.ofGram(move.transpose().gram()).values();
    strongest = Math.max(strongest, values[0]);
    for (double value : values) {
      factorSquares += value * value;
    }
    squares += Math.pow(move.copy().scaleRows(unscale).norm(), 2);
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
    for (int mode = 0; mode < moves.size(); mode++) {
      Matrix along = earlier.moves.get(mode).transpose().times(moves.get(mode));
      Matrix turned = earlier.bases.get(mode).transpose().times(bases.get(mode));
      product += along.buffer().dot(turned.buffer(), along.buffer().length());
    }
    return earlier.factorSquares > 0 ? Math.clamp(product / earlier.factorSquares, -1, 1) : 0;
  }
}

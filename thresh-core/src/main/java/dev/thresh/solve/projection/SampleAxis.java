package dev.thresh.solve.projection;

import dev.thresh.BadInputException;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Cp;
import dev.thresh.model.Model;
import dev.thresh.model.Tubal;
import dev.thresh.model.Tucker;
import dev.thresh.noise.Noise;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A model seen as samples along one mode: each is a row of that mode's factor times a basis. */
record SampleAxis(Model model, int mode) {
  SampleAxis {
    if (mode < 0 || mode >= model.shape().order()) {
      throw new BadInputException(
          "the model is %s, so the sample mode must be 0 to %d, not %d"
              .formatted(model.shape(), model.shape().order() - 1, mode));
    }
  }

  Matrix factor() {
    return switch (model) {
      case Tucker tucker -> tucker.factor(mode);
      case Cp cp -> cp.factor(mode);
      case Tubal _ -> throw unsupported();
    };
  }

  /** The model of the samples that have these coefficients. */
  Model withFactor(Matrix factor) {
    return switch (model) {
      case Tucker tucker -> new Tucker(tucker.core(), replaced(tucker::factor, factor));
      case Cp cp -> new Cp(cp.weights(), replaced(cp::factor, factor));
      case Tubal _ -> throw unsupported();
    };
  }

  /** Whitened by the noise, if there is one. */
  SampleSpace space(@Nullable Noise noise) {
    Matrix factor = factor();
    SampleSpace.requireRoom(model.shape().size() / factor.rows(), factor.columns());
    Model identity = withFactor(Matrix.identity(factor.columns()));
    Matrix patterns = Algebra.parallel().unfold(identity.toTensor(), mode).transpose();
    if (noise == null) {
      return new SampleSpace(patterns, factor, null);
    }
    Matrix shares = Matrix.zeros(Precision.DOUBLE, factor.rows(), 1);
    shares.buffer().fill(1.0 / factor.rows(), factor.rows());
    double[] mean = patterns.times(factor.transpose().times(shares)).buffer().doubles();
    var own = new SampleNoise(noise, mode, mean);
    return new SampleSpace(patterns.scaleRows(own.whitening()), factor, own);
  }

  /** The shape of samples with the sample mode in it, which a single sample may leave out. */
  Shape shapeOf(Shape samples) {
    if (!accepts(samples)) {
      throw new BadInputException(
          "the samples are %s but the model is %s; only the sample mode, %d, may differ"
              .formatted(samples, model.shape(), mode));
    }
    return isOneSample(samples) ? model.shape().with(mode, 1) : samples;
  }

  boolean accepts(Shape samples) {
    Shape own = model.shape();
    return samples.order() == own.order()
        ? samples.equals(own.with(mode, samples.length(mode)))
        : isOneSample(samples);
  }

  private boolean isOneSample(Shape samples) {
    boolean matches = samples.order() == model.shape().order() - 1;
    for (int k = 0; matches && k < samples.order(); k++) {
      matches = samples.length(k) == model.shape().length(k < mode ? k : k + 1);
    }
    return matches;
  }

  private List<Matrix> replaced(IntFunction<Matrix> factors, Matrix factor) {
    List<Matrix> all = new ArrayList<>();
    for (int k = 0; k < model.shape().order(); k++) {
      all.add(k == mode ? factor : factors.apply(k));
    }
    return all;
  }

  private static BadInputException unsupported() {
    return new BadInputException(
        "a t-SVD model has no factor for each mode; project with a Tucker or CP model");
  }
}

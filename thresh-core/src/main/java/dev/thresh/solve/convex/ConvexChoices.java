package dev.thresh.solve.convex;

import dev.thresh.BadInputException;
import dev.thresh.tensor.Shape;
import org.jspecify.annotations.Nullable;

/** The parameters that the convex methods share. Null leaves the choice to the data. */
@SuppressWarnings("ArrayRecordComponent")
record ConvexChoices(
    @Nullable Double eta,
    @Nullable ModeWeights weights,
    int @Nullable [] ranks,
    double noiseBound) {
  static final ConvexChoices OPEN = new ConvexChoices(null, null, null, 0);

  ConvexChoices {
    if (eta != null && !(eta > 0 && Double.isFinite(eta))) {
      throw new BadInputException("eta must be a positive number, not " + eta);
    }
    if (!(noiseBound >= 0 && Double.isFinite(noiseBound))) {
      throw new BadInputException("the noise bound must be 0 or more, not " + noiseBound);
    }
  }

  ConvexChoices withEta(double value) {
    return new ConvexChoices(value, weights, ranks, noiseBound);
  }

  ConvexChoices withWeights(double[] values) {
    return new ConvexChoices(eta, new ModeWeights(values), ranks, noiseBound);
  }

  ConvexChoices withRanks(int[] values) {
    return new ConvexChoices(eta, weights, values.clone(), noiseBound);
  }

  ConvexChoices withNoiseBound(double value) {
    return new ConvexChoices(eta, weights, ranks, value);
  }

  /** The weights that were given, if they suit the shape, or else equal ones. */
  ModeWeights weightsFor(Shape shape) {
    return weights == null ? ModeWeights.equal(shape) : weights.matching(shape);
  }
}

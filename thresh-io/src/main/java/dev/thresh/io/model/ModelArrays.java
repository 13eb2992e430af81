package dev.thresh.io.model;

import dev.thresh.BadInputException;
import dev.thresh.io.format.Reading;
import dev.thresh.io.numpy.NpzReader;
import dev.thresh.io.numpy.NpzWriter;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Cp;
import dev.thresh.model.Model;
import dev.thresh.model.Tubal;
import dev.thresh.model.Tucker;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/** The arrays of each kind of model in a {@link ModelFile}. */
public final class ModelArrays {
  private static final String SHAPE = "shape";
  private static final String FACTOR = "factor_";

  private ModelArrays() {}

  public static void write(Model model, NpzWriter npz) throws IOException {
    npz.put(SHAPE, lengthsOf(model.shape()));
    switch (model) {
      case Tucker tucker -> {
        npz.put("core", tucker.core());
        writeFactors(model, tucker::factor, npz);
      }
      case Cp cp -> {
        npz.put("weights", Tensor.wrap(cp.weights(), cp.rank()));
        writeFactors(model, cp::factor, npz);
      }
      case Tubal tubal -> {
        npz.put("left", tubal.left());
        npz.put("tubes", tubal.tubes());
        npz.put("right", tubal.right());
      }
    }
  }

  public static Model read(NpzReader npz) throws IOException {
    if (npz.names().contains("tubes")) {
      long[] lengths = Arrays.stream(npz.tensor(SHAPE).toArray()).mapToLong(Math::round).toArray();
      return new Tubal(
          Shape.of(lengths), finite(npz, "left"), finite(npz, "tubes"), finite(npz, "right"));
    }
    boolean cp = npz.names().contains("weights");
    Tensor middle = finite(npz, cp ? "weights" : "core");
    List<Matrix> factors = readFactors(npz);
    Model model;
    try {
      model = cp ? new Cp(middle.toArray(), factors) : new Tucker(middle, factors);
    } catch (BadInputException mismatch) {
      throw Reading.damaged(String.valueOf(mismatch.getMessage()));
    }
    // Nothing else would show that a CP model has lost its last factor.
    if (npz.names().contains(SHAPE)
        && !Arrays.equals(npz.tensor(SHAPE).toArray(), lengthsOf(model.shape()).toArray())) {
      throw Reading.damaged("its factors do not match its shape");
    }
    return model;
  }

  private static Tensor lengthsOf(Shape shape) {
    Tensor lengths = Tensor.zeros(Shape.of(shape.order()), ElementType.INT64);
    for (int mode = 0; mode < shape.order(); mode++) {
      lengths.set(shape.length(mode), mode);
    }
    return lengths;
  }

  private static void writeFactors(Model model, IntFunction<Matrix> factors, NpzWriter npz)
      throws IOException {
    for (int mode = 0; mode < model.shape().order(); mode++) {
      npz.put(FACTOR + mode, Tensor.copyOf(factors.apply(mode)));
    }
  }

  private static List<Matrix> readFactors(NpzReader npz) throws IOException {
    List<Matrix> factors = new ArrayList<>();
    do {
      factors.add(matrix(npz, FACTOR + factors.size()));
    } while (npz.names().contains(FACTOR + factors.size()));
    return factors;
  }

  private static Matrix matrix(NpzReader npz, String name) throws IOException {
    Tensor tensor = finite(npz, name);
    if (tensor.shape().order() != 2) {
      throw Reading.damaged("'" + name + "' is not a matrix");
    }
    return Matrix.of(
        tensor.toBuffer(Precision.DOUBLE), tensor.shape().length(0), tensor.shape().length(1));
  }

  static Tensor finite(NpzReader npz, String name) throws IOException {
    Tensor stored = npz.tensor(name);
    double[] values = stored.toArray();
    for (double value : values) {
      if (!Double.isFinite(value)) {
        throw Reading.damaged("'" + name + "' holds " + value);
      }
    }
    return Tensor.wrap(Buffer.wrap(values), stored.shape());
  }
}

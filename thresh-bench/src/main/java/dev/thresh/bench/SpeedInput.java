package dev.thresh.bench;

import dev.thresh.io.Tensors;
import dev.thresh.io.numpy.NpyHeader;
import dev.thresh.synthetic.Planted;
import dev.thresh.synthetic.PlantedCp;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** The inputs of {@link Speed}: a model of CP rank {@code rank}, with 10% outliers. */
enum SpeedInput {
  SMALL(4, 40, 40, 40),
  MEDIUM(6, 100, 100, 100),
  /** Ten times the entries of {@link #MEDIUM}. */
  LARGE(6, 216, 215, 215),
  PRIME(6, 97, 101, 103),
  HUGE_MODE(3, 20_000, 8, 10),
  MODE_OF_3(3, 577, 577, 3),
  SIX_MODES(3, 10, 10, 10, 10, 10, 10),
  HIGH_RANK(30, 100, 100, 100),
  MOSTLY_MISSING(6, 100, 100, 100),
  FORTRAN_ORDER(6, 100, 100, 100);

  private static final double OUTLIERS = 0.1;
  private static final long SEED = 1;

  private final int rank;

  @SuppressWarnings("ImmutableEnumChecker") // Shape is immutable
  private final Shape shape;

  SpeedInput(int rank, int... lengths) {
    this.rank = rank;
    shape = Shape.of(lengths);
  }

  Shape shape() {
    return shape;
  }

  int rank() {
    return rank;
  }

  /** Whether its slices along mode 0 can serve as pictures. */
  boolean isFilm() {
    return this == SMALL || this == MEDIUM || this == LARGE || this == PRIME;
  }

  Tensor make() {
    var planted = new Planted(SEED);
    Tensor data =
        planted.spikes(new PlantedCp(SEED).correlated(shape, rank, 0).toTensor(), OUTLIERS);
    return this == MOSTLY_MISSING ? planted.hide(data, 0.8) : data;
  }

  /** The same for a method that needs a symmetric cube. */
  Tensor makeSymmetric() {
    var planted = new PlantedCp(SEED);
    double[] weights = IntStream.rangeClosed(1, rank).mapToDouble(i -> 1 + 1.0 / i).toArray();
    int side = shape.length(0);
    return planted.scattered(
        planted.orthogonal(side, weights).toTensor(), OUTLIERS, rank * Math.pow(side, -1.5));
  }

  void write(Tensor data, Path file) throws IOException {
    if (this != FORTRAN_ORDER) {
      Tensors.write(file, data);
      return;
    }
    try (OutputStream out = Files.newOutputStream(file)) {
      out.write(new NpyHeader(shape, data.type(), data.byteOrder(), true, 0).toBytes());
      out.write(data.permute(2, 1, 0).memory().toArray(ValueLayout.JAVA_BYTE));
    }
  }
}

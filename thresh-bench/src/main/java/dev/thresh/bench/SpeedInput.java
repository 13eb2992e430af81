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

/**
 * The inputs of {@link Speed}, each with 10% outliers: a model of CP rank {@code rank}, or one like
 * measured data, whose spectra decay into noise.
 */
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
  FORTRAN_ORDER(6, 100, 100, 100),
  DECAYING(60, 100, 100, 100),
  DECAYING_LARGE(120, 216, 215, 215),
  DECAYING_TABLE(20, 300, 140, 24);

  private static final double OUTLIERS = 0.1;
  private static final long SEED = 1;

  /**
   * Of the decaying inputs: the fall of each mode's spectrum, and the noise beside a signal of 1.
   */
  private static final double DECAY = 100;

  private static final double NOISE = 0.02;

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

  boolean decays() {
    return this == DECAYING || this == DECAYING_LARGE || this == DECAYING_TABLE;
  }

  /** Whether its slices along mode 0 can serve as pictures. */
  boolean isFilm() {
    return this == SMALL || this == MEDIUM || this == LARGE || this == PRIME;
  }

  Tensor make() {
    var planted = new Planted(SEED);
    if (decays()) {
      int[] ranks = {rank, rank, rank};
      Tensor clean = planted.tuckerModel(shape, ranks, DECAY).toTensor();
      return planted.spikes(planted.noise(clean, NOISE), OUTLIERS);
    }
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

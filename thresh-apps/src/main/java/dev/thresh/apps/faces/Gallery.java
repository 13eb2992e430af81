package dev.thresh.apps.faces;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.numpy.NpzReader;
import dev.thresh.io.numpy.NpzWriter;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Everyone that a model knows, region by region.
 *
 * @param regions as many as a {@link Placement} has
 */
record Gallery(List<Region> regions) {
  private static final String DISCRIMINANT = "faces_discriminant_";
  private static final String CENTRE = "faces_centre_";
  private static final String SUBSPACES = "faces_subspaces_";

  /** Learns from each person's faces. */
  static Gallery learn(List<List<FaceImage>> people, Workers workers, long seed) {
    List<FaceImage> all = people.stream().flatMap(List::stream).toList();
    List<List<float[]>> descriptions =
        Parallel.map(
            workers,
            people.size(),
            person -> people.get(person).stream().map(Gallery::describe).toList());
    List<List<float[]>> changes =
        Parallel.map(
            workers,
            Nuisances.FACES,
            i -> {
              FaceImage face = all.get((int) ((long) i * all.size() / Nuisances.FACES));
              return Nuisances.of(face.at(Ridges.SIZE), seed * Nuisances.FACES + i);
            });
    List<float[]> nuisances = changes.stream().flatMap(List::stream).toList();
    return new Gallery(
        Parallel.map(
            workers,
            Placement.REGIONS,
            region -> new Discriminant(descriptions, region).learn(nuisances)));
  }

  private static float[] describe(FaceImage face) {
    return Placement.CENTRED.describe(Ridges.of(face.at(Ridges.SIZE)));
  }

  /** The memory that {@link #learn} takes: the descriptions, and the result twice. */
  static double bytesToLearn(int faces, int people) {
    double descriptions = (faces + 4.0 * Nuisances.FACES) * Placement.FACE_FEATURES;
    double rows = Placement.FEATURES + (double) people * Discriminant.MOST_RANK;
    return Float.BYTES * (descriptions + 2 * rows * Discriminant.DIRECTIONS * Placement.REGIONS);
  }

  void writeTo(NpzWriter npz) throws IOException {
    for (int i = 0; i < regions.size(); i++) {
      Region region = regions.get(i);
      Matrix subspaces = region.subspaces();
      npz.put(DISCRIMINANT + i, Tensor.copyOf(region.discriminant()));
      npz.put(CENTRE + i, Tensor.copyOf(region.centre()));
      Shape shape = Shape.of(region.people(), region.rank(), subspaces.columns());
      npz.put(SUBSPACES + i, Tensor.wrap(subspaces.buffer(), shape));
    }
  }

  static Gallery read(NpzReader npz) throws IOException {
    if (!npz.names().contains(SUBSPACES + 0)) {
      throw new BadInputException("not a model of faces; 'thresh faces train' writes one");
    }
    List<Region> regions = new ArrayList<>();
    Shape shape = npz.tensor(SUBSPACES + 0).shape();
    int directions = shape.length(2);
    for (int i = 0; i < Placement.REGIONS; i++) {
      regions.add(
          new Region(
              matrix(npz.tensor(DISCRIMINANT + i), Placement.FEATURES, directions),
              matrix(npz.tensor(CENTRE + i), 1, directions),
              matrix(npz.tensor(SUBSPACES + i), (int) shape.size(0, 2), directions),
              shape.length(1)));
    }
    return new Gallery(regions);
  }

  private static Matrix matrix(Tensor stored, int rows, int columns) {
    Buffer values = stored.toBuffer(Precision.SINGLE);
    if (values.length() != (long) rows * columns
        || !Double.isFinite(values.dot(values, values.length()))) {
      throw damaged();
    }
    return Matrix.of(values, rows, columns);
  }

  static BadInputException damaged() {
    return new BadInputException("damaged file (its arrays do not fit together); train it again");
  }

  int people() {
    return regions.getFirst().people();
  }
}

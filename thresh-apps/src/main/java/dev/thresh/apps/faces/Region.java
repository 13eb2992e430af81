package dev.thresh.apps.faces;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import java.util.stream.IntStream;

/**
 * What is known of one region of the face: the directions that tell people apart, and in those a
 * subspace for each person. The matrices are in single precision and are never changed.
 *
 * @param discriminant features by directions
 * @param centre one row: the mean face in those directions
 * @param subspaces each person's basis vectors as rows, the first pointing at the person's mean
 * @param rank the basis vectors of each person
 */
record Region(Matrix discriminant, Matrix centre, Matrix subspaces, int rank) {
  /** Each row of features in the discriminant directions, centred and of length 1. */
  static Matrix encode(Matrix features, Matrix discriminant, Matrix centre) {
    Matrix codes = features.times(discriminant);
    float[] values = codes.buffer().floats();
    float[] mean = centre.buffer().floats();
    for (int start = 0; start < values.length; start += mean.length) {
      float squares = Float.MIN_NORMAL;
      for (int i = 0; i < mean.length; i++) {
        values[start + i] -= mean[i];
        squares += values[start + i] * values[start + i];
      }
      float inverse = (float) (1 / Math.sqrt(squares));
      for (int i = start; i < start + mean.length; i++) {
        values[i] *= inverse;
      }
    }
    return codes;
  }

  Matrix encode(Matrix features) {
    return encode(features, discriminant, centre);
  }

  int people() {
    return subspaces.rows() / rank;
  }

  /** This region with only each person's leading basis vectors: a quicker, rougher one. */
  Region sketch(int mostRank) {
    return select(IntStream.range(0, people()).toArray(), Math.min(mostRank, rank));
  }

  /** This region for some of the people only. */
  Region only(int[] people) {
    return select(people, rank);
  }

  private Region select(int[] people, int kept) {
    Matrix chosen = Matrix.zeros(Precision.SINGLE, people.length * kept, subspaces.columns());
    for (int i = 0; i < people.length; i++) {
      Matrix basis = subspaces.rows(people[i] * rank, people[i] * rank + kept);
      basis.copyTo(chosen.rows(i * kept, (i + 1) * kept));
    }
    return new Region(discriminant, centre, chosen, kept);
  }

  /** The share of each code's energy that lies in each person's subspace: codes by people. */
  float[] matches(Matrix codes) {
    float[] products = codes.times(subspaces.transpose()).buffer().floats();
    float[] energies = new float[products.length / rank];
    for (int i = 0; i < energies.length; i++) {
      // The opposite of a person's mean is no likeness.
      float towards = Math.max(0, products[i * rank]);
      float energy = towards * towards;
      for (int k = 1; k < rank; k++) {
        energy += products[i * rank + k] * products[i * rank + k];
      }
      energies[i] = energy;
    }
    return energies;
  }
}

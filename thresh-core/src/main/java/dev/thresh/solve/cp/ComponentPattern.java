package dev.thresh.solve.cp;

import dev.thresh.linalg.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * How much a component looks like a block of errors. A block is nearly of rank one too, but its
 * vectors take only two values, zero and one other.
 */
enum ComponentPattern {
  /** Both signs, or a long tail: no block. */
  VARIED,
  /** Mostly of one sign and size: overlapping blocks, or a true nonnegative component. */
  LEVEL,
  /** Zero but for one constant on a minority of the entries, or for one fibre of anything. */
  BLOCK;

  /** Normal vectors score near 0, and the union of many blocks above this. */
  private static final double LEVEL_FLATNESS = 0.6;

  /** Above the 0.94 of a uniform random vector or a Gaussian peak. */
  private static final double BLOCK_FLATNESS = 0.97;

  /** A constant that covers more of the tensor than this is its background, and no error. */
  private static final double BLOCK_COVERAGE = 0.6;

  /** A unit vector whose fourth powers add up to more than this is on a single index. */
  private static final double ONE_INDEX = 0.9999;

  /** The pattern of each component. */
  static List<ComponentPattern> of(CpFactors components) {
    CpFactors units = components.directions();
    CpFactors squares = units.times(units);
    double[] flatness = new double[units.rank()];
    Arrays.fill(flatness, 1);
    int[] spreadModes = new int[units.rank()];
    int longModes = 0;
    for (int k = 0; k < units.order(); k++) {
      longModes += units.mode(k).rows() > 1 ? 1 : 0;
      double[] cubes = squares.columnDots(k, units);
      double[] fourths = squares.columnDots(k, squares);
      for (int j = 0; j < flatness.length; j++) {
        // By Cauchy-Schwarz this is 1 only if all the non-zero entries are equal.
        flatness[j] = Math.min(flatness[j], cubes[j] * cubes[j] / fourths[j]);
        spreadModes[j] += fourths[j] < ONE_INDEX ? 1 : 0;
      }
    }
    double[] coverage = coverage(components);
    List<ComponentPattern> patterns = new ArrayList<>();
    for (int j = 0; j < flatness.length; j++) {
      boolean fibre = spreadModes[j] < 2 && longModes >= 2;
      boolean block = fibre || (flatness[j] > BLOCK_FLATNESS && coverage[j] < BLOCK_COVERAGE);
      patterns.add(block ? BLOCK : flatness[j] > LEVEL_FLATNESS ? LEVEL : VARIED);
    }
    return patterns;
  }

  /** The share of the entries that each component effectively covers: 1/3 a mode if normal. */
  static double[] coverage(CpFactors components) {
    CpFactors units = components.directions();
    double[] coverage = units.times(units).weights();
    for (int j = 0; j < coverage.length; j++) {
      coverage[j] = 1 / (coverage[j] * coverage[j]);
      for (Matrix factor : units.modes()) {
        coverage[j] /= factor.rows();
      }
    }
    return coverage;
  }
}

package dev.thresh.solve.cp;

import dev.thresh.fit.EdgeRule;
import dev.thresh.fit.NoiseEdge;
import dev.thresh.fit.Objective;
import dev.thresh.fit.Tangent;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.model.Cp;
import dev.thresh.tensor.modes.Separable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Drops the components that the others can make up for, and adds the candidates that noise could
 * not have made. All factors are whitened.
 *
 * @param gain the weight of the data, relative to that which the whitening assumed
 */
record CpResizing(CpIterate iterate, NoiseEdge noise, double gain, EdgeRule rule) {
  /** A random start finds a component less often the fewer entries are seen, so more are tried. */
  private static final int LEAST_CANDIDATES = 6;

  private static final int MOST_CANDIDATES = 32;

  /** A candidate has converged when its value is this share of the norm of each contraction. */
  private static final double CONVERGED = 0.85;

  private static final double SHIFT = 0.3;

  /** Candidates with a cosine above this are one. */
  private static final double SAME = 0.5;

  /** A component this far below the strongest, in energy, is rounding. */
  private static final double ROUNDING = 1e-28;

  /** The same for a squared distance that is computed from Gram matrices. */
  private static final double GRAM_ROUNDING = 1e-15;

  /**
   * Refitting goes on while a round leaves less than this share of the loss, for so many rounds.
   */
  private static final double REFITTING = 0.97;

  /**
   * A component of whose energy the others restore all but this share goes, however exact the fit.
   */
  private static final double REDUNDANT = 1e-7;

  private static final int MOST_REFITS = 200;

  /** The least eigenvalue of the Gram matrix of unit columns that are independent. */
  private static final double DEPENDENT = 1e-4;

  /**
   * The iterate's candidates as unit columns, and new ones. Half of those start near the model's
   * span, since real components are seldom orthogonal.
   */
  static CpFactors candidates(CpIterate iterate, CpFactors units, Objective objective) {
    var random =
        new SplittableRandom(new SplittableRandom(iterate.seed()).nextLong() + iterate.age());
    int starts =
        (int) Math.clamp(2.5 / Math.sqrt(objective.share()), LEAST_CANDIDATES, MOST_CANDIDATES);
    int count = Math.max(0, starts + units.rank() / 3 - iterate.candidates().rank());
    double[] near = new double[count];
    Arrays.setAll(near, j -> (j + iterate.age()) % 2);
    CpFactors fresh =
        CpFactors.of(
            units.order(),
            k -> {
              int length = units.mode(k).rows();
              Matrix mixed = units.mode(k).times(Matrix.gaussian(units.rank(), count, random));
              double size = Math.sqrt((double) Math.max(1, units.rank()) / length);
              return mixed.scaleColumns(near).add(size, Matrix.gaussian(length, count, random));
            });
    CpFactors all = iterate.candidates().scaled(objective.whitening()).join(fresh);
    return (iterate.nonnegative() ? turnedPositive(all) : all).directions();
  }

  /** Each column's larger side. */
  private static CpFactors turnedPositive(CpFactors columns) {
    CpFactors positive = columns.positivePart();
    return CpFactors.of(
            columns.order(),
            k -> {
              double[] signs = positive.columnDots(k, positive);
              double[] all = columns.columnDots(k, columns);
              Arrays.setAll(signs, j -> 2 * signs[j] < all[j] ? -1 : 1);
              return columns.mode(k).copy().scaleColumns(signs);
            })
        .positivePart();
  }

  /** The square of the largest weight that the noise gives a tensor of rank one like this. */
  private double edge(CpFactors units, int j) {
    double root = 0;
    double loudness = 1;
    for (int k = 0; k < units.order(); k++) {
      root += units.mode(k).rows() > 1 ? Math.sqrt(noise.noisySlices(k)) : 0;
      loudness *= noise.loudness(k, units.mode(k), j);
    }
    return noise.dispersion() * loudness * root * root;
  }

  /** {@code images} are the residual's contractions with the candidates. */
  Tangent.Move<Cp> apply(
      CpFactors model,
      CpFactors candidates,
      CpFactors images,
      double fraction,
      Separable colouring) {
    CpFactors kept = pruned(model);
    boolean shrank = kept.rank() < model.rank();
    CpFactors units = kept.directions();
    double[] weights = kept.weights();
    double margin =
        IntStream.range(0, weights.length)
            .mapToDouble(j -> gain * weights[j] * weights[j] / edge(units, j))
            .min()
            .orElse(0);
    if (candidates.rank() == 0) {
      return new Tangent.Move<>(
          next(kept.scaled(colouring), iterate.candidates(), 0), false, shrank, 0, margin);
    }
    double[] values = candidates.columnDots(0, images);
    CpFactors moved = powerStep(candidates, images, values);
    double[] reach = new double[values.length];
    CpFactors usable = constrained(images);
    for (int k = 0; k < images.order(); k++) {
      double[] squares = usable.columnDots(k, usable);
      Arrays.setAll(reach, j -> Math.max(reach[j], squares[j] / gain));
    }
    List<Integer> byStrength = new ArrayList<>(IntStream.range(0, values.length).boxed().toList());
    byStrength.sort(Comparator.comparingDouble(j -> -reach[j]));
    Matrix cosines = CpGrams.between(moved, moved).components();
    List<Integer> distinct = new ArrayList<>();
    List<Integer> admitted = new ArrayList<>();
    List<Integer> waiting = new ArrayList<>();
    double prospect = 0;
    for (int j : byStrength) {
      if (!(reach[j] > 0)
          || distinct.stream().anyMatch(other -> Math.abs(cosines.get(j, other)) > SAME)) {
        continue;
      }
      distinct.add(j);
      double energy = values[j] * values[j] / gain;
      boolean room = !shrank && kept.rank() + admitted.size() < rule.most()[0];
      boolean converged =
          energy > CONVERGED * CONVERGED * reach[j] && (values[j] > 0 || !iterate.nonnegative());
      // In a tiny tensor the edge exceeds the whole energy, of which the first component needs
      // half.
      double edge =
          Math.min(edge(candidates, j), model.rank() == 0 ? noise.squares() / 2 : Double.MAX_VALUE);
      if (room && converged && rule.admits(energy, edge, reach[byStrength.getFirst()])) {
        admitted.add(j);
      } else {
        waiting.add(j);
        prospect = Math.max(prospect, reach[j] / edge(moved, j));
      }
    }
    Buffer.wrap(values).scale(fraction / gain, values.length);
    CpFactors grown = kept.join(candidates.weighted(values).select(admitted));
    return new Tangent.Move<>(
        next(grown.scaled(colouring), moved.select(waiting).scaled(colouring), 1),
        !admitted.isEmpty(),
        shrank,
        prospect,
        margin);
  }

  private CpIterate next(CpFactors factors, CpFactors candidates, int older) {
    return new CpIterate(
        factors, candidates, iterate.nonnegative(), iterate.seed(), iterate.age() + older);
  }

  /**
   * Shifted, since all modes move at once and would otherwise each match the others' last columns.
   */
  private CpFactors powerStep(CpFactors candidates, CpFactors images, double[] values) {
    double[] signs =
        Arrays.stream(values).map(value -> value < 0 && !iterate.nonnegative() ? -1 : 1).toArray();
    CpFactors towards = images.directions();
    CpFactors moved =
        CpFactors.of(
            images.order(),
            k -> towards.mode(k).scaleColumns(signs).add(SHIFT, candidates.mode(k)));
    return constrained(moved).directions();
  }

  /**
   * Drops the component that is missed least, if the others make up for it. What is lost when one
   * mode's factor is refitted is s^2 over its diagonal entry in the inverse of that mode's normal
   * matrix.
   */
  private CpFactors pruned(CpFactors model) {
    if (model.rank() < 2 || rule.exit() == 0) {
      return model;
    }
    CpFactors units = model.directions();
    double[] weights = model.weights();
    CpGrams grams = CpGrams.between(units, units);
    int weakest = 0;
    int mode = 0;
    double lost = Double.POSITIVE_INFINITY;
    for (int k = 0; k < model.order(); k++) {
      Matrix inverse = grams.inverseNormal(k, 0);
      for (int j = 0; j < weights.length; j++) {
        if (weights[j] * weights[j] / inverse.get(j, j) < lost) {
          lost = weights[j] * weights[j] / inverse.get(j, j);
          weakest = j;
          mode = k;
        }
      }
    }
    CpFactors rest = without(model, weakest, mode, lost);
    OptionalInt dependent = dependent(units, grams);
    if (rest.rank() == model.rank() && dependent.isPresent()) {
      rest = without(model, dependent.getAsInt(), mode, Math.pow(model.norm(), 2));
    }
    return rest.rank() == model.rank() ? model : pruned(rest);
  }

  /**
   * Three components can do the work of two with none of them weak. The factors' columns are then
   * dependent in every mode that is long enough; returns the component most involved.
   */
  private static OptionalInt dependent(CpFactors units, CpGrams grams) {
    OptionalInt involved = OptionalInt.empty();
    int last = units.rank() - 1;
    for (int k = 0; k < units.order(); k++) {
      if (units.mode(k).rows() > last) {
        Lapack.Eigen eigen = Lapack.eigen(grams.modes().get(k));
        if (eigen.values()[last] > DEPENDENT) {
          return OptionalInt.empty();
        }
        involved =
            IntStream.rangeClosed(0, last)
                .boxed()
                .max(Comparator.comparingDouble(j -> Math.abs(eigen.vectors().get(j, last))))
                .stream()
                .mapToInt(Integer::intValue)
                .findAny();
      }
    }
    return involved;
  }

  /** The others refitted, if they make up for a component that leaves this loss; or the model. */
  private CpFactors without(CpFactors model, int dropped, int mode, double firstLoss) {
    CpFactors units = model.directions();
    double[] weights = model.weights();
    double lost = firstLoss;
    double whole = Math.pow(model.norm(), 2);
    double redundant = REDUNDANT * gain * weights[dropped] * weights[dropped];
    double edge = Math.max(Math.max(edge(units, dropped), redundant), ROUNDING * whole);
    CpFactors rest = constrained(units.keeping(j -> j != dropped).refitted(mode, model));
    lost = iterate.nonnegative() ? Math.max(lost, Math.pow(rest.distance(model), 2)) : lost;
    // Several components may share the work of fewer, which only moving all the modes shows.
    for (int round = 0; round < MOST_REFITS && rule.keeps(gain * lost, edge); round++) {
      for (int k = 1; k <= model.order(); k++) {
        rest = constrained(rest.refitted((mode + k) % model.order(), model));
      }
      double before = lost;
      lost = Math.pow(rest.distance(model), 2) + GRAM_ROUNDING * whole;
      if (lost > REFITTING * before) {
        break;
      }
    }
    return rule.keeps(gain * lost, edge) ? model : rest;
  }

  private CpFactors constrained(CpFactors factors) {
    return iterate.nonnegative() ? factors.positivePart() : factors;
  }
}

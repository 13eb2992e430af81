package dev.thresh.solve.cp;

import dev.thresh.fit.Run;
import dev.thresh.fit.Trial;
import dev.thresh.linalg.Matrix;
import dev.thresh.model.Cp;
import dev.thresh.model.Doubt;
import dev.thresh.tensor.modes.Separable;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * Chooses the components that the data identifies. Whatever is structured but not trilinear, such
 * as a ridge, takes many components that share a loading, and these are not unique (Kruskal). Where
 * a free search ends in such a model, a small one is grown instead, and cut back for as long as a
 * component matters to few entries or the core is inconsistent.
 *
 * @param zero the start of a new search
 */
record CpSelection(CpIterate zero, CpRank bound, Run run) {
  /** Two loadings of this congruence are the same, unless noise is too small to blur them. */
  private static final double CONGRUENT = 0.98;

  private static final double BLURRED = 20;

  /** Two components of this congruence are one, whose halves differ by what is not trilinear. */
  private static final double HALVES = 0.9;

  /** A component that matters to a smaller share of the entries is left to the sparse part. */
  private static final double LEAST_GAIN = 0.015;

  /** In percent. */
  private static final double CONSISTENT = 80;

  /** A greedy search may take a wrong component first, so it goes so many past the rank. */
  private static final int SURPLUS = 3;

  /** Ratios of typical errors: within reach of the free search's, and clearly worse than it. */
  private static final double WITHIN_REACH = 1.5;

  private static final double WORSE = 1.3;
  private static final double FAR_WORSE = 6;

  /** Past this rank, components are not compared one by one. */
  private static final int MOST = 24;

  /** With so many samples, a component of one alone describes a bad sample. */
  private static final int SAMPLES = 8;

  private static final double ALONE = 0.98;

  /** A block that covers more of the entries is taken for a group, and stays. */
  private static final double SMALL_BLOCK = 0.1;

  Trial<Cp> choose(Trial<Cp> free) {
    if (free.isExact() || !free.isOpen() || CpCanonical.isMatrix(zero.factors().shape())) {
      return free;
    }
    if (bound.isGiven()) {
      return free.prospect() > 2 && bound.most() <= MOST / 2 ? bestOfRank(free) : free;
    }
    return sharesLoadings(free) || blemish(free).isPresent() ? cutBack(free) : free;
  }

  private Trial<Cp> cutBack(Trial<Cp> free) {
    Trial<Cp> trial = grown(free);
    while (rank(trial) > 1 && trial.isOpen() && !isTooPoor(trial, free)) {
      Trial<Cp> smaller = reduced(trial);
      if (trial.broadGainOver(smaller) > LEAST_GAIN && isSound(trial)) {
        break;
      }
      trial = smaller;
    }
    if (trial.isOpen() && !isTooPoor(trial, free)) {
      int dropped = rank(free) - rank(trial);
      if (dropped > 0 && dropped <= SURPLUS && free.prospect() < 2) {
        // A few components completed the model, so they may as well have been signal.
        run.doubt(
            Doubt.Kind.STRUCTURE_LEFT,
            "a block, a bad sample or a sparse component was left to the sparse part");
      } else if (trial.typicalError() > WORSE * free.typicalError()) {
        run.warn("more components would fit more closely, but they are not trilinear");
      }
      return trial;
    }
    run.doubt(
        Doubt.Kind.DEGENERATE,
        "no few components describe the data, and these are not unique: some share a loading");
    return free;
  }

  private static boolean isTooPoor(Trial<Cp> trial, Trial<Cp> free) {
    double ratio = trial.typicalError() / free.typicalError();
    return ratio > FAR_WORSE || (ratio > WORSE && trial.leavesMuch());
  }

  private static boolean isSound(Trial<Cp> trial) {
    return blemish(trial).isEmpty() && !(CoreConsistency.inThreeModes(trial) < CONSISTENT);
  }

  /** The least model that fits the usual entry about as well as the free one, and some more. */
  private Trial<Cp> grown(Trial<Cp> free) {
    if (rank(free) <= 2 * SURPLUS) {
      return free;
    }
    Trial<Cp> trial = free.refitted(zero, SURPLUS);
    boolean near = false;
    for (int most = 2 * SURPLUS; !near && most <= Math.min(MOST, rank(free)); most += SURPLUS) {
      near = trial.typicalError() < WITHIN_REACH * free.typicalError();
      trial = trial.refitted(trial.iterate(), most);
    }
    return trial;
  }

  /** Trades components that matter to few entries for ones that the search came to later. */
  private Trial<Cp> bestOfRank(Trial<Cp> first) {
    Trial<Cp> trial = first.refitted(first.iterate(), bound.most() + SURPLUS);
    while (rank(trial) > bound.most() && trial.isOpen()) {
      trial = reduced(trial);
    }
    return rank(trial) == bound.most() && trial.cost() < first.cost() - LEAST_GAIN ? trial : first;
  }

  /** Fits again without the component that is missed least. */
  private Trial<Cp> reduced(Trial<Cp> trial) {
    CpFactors model = factors(trial);
    Separable whitening = trial.objective().whitening();
    CpFactors whitened = model.scaled(whitening);
    OptionalInt alone = blemish(trial);
    CpFactors best = model;
    double least = Double.POSITIVE_INFINITY;
    for (int j :
        alone.isPresent() ? alone.stream().toArray() : IntStream.range(0, model.rank()).toArray()) {
      CpFactors rest = whitened.keeping(other -> other != j);
      // The others may make up for a share of their own work, but should not for a ridge.
      for (int k = -1; k < model.order(); k++) {
        CpFactors tried = (k < 0 ? rest : rest.refitted(k, whitened)).scaled(whitening.inverse());
        tried = zero.nonnegative() ? tried.positivePart() : tried;
        double cost = trial.costAt(tried.at(trial.data()));
        best = cost < least ? tried : best;
        least = Math.min(cost, least);
      }
    }
    return trial.refitted(((CpIterate) trial.iterate()).with(best), model.rank() - 1);
  }

  private static boolean sharesLoadings(Trial<Cp> trial) {
    CpFactors whitened = factors(trial).scaled(trial.objective().whitening());
    double[] weights = whitened.weights();
    CpFactors units = whitened.directions();
    double dispersion = trial.edge().dispersion();
    Matrix overall = CpGrams.between(units, units).components();
    for (int k = 0; k < units.order(); k++) {
      Matrix cosines = units.mode(k).transpose().gram();
      int length = units.mode(k).rows();
      for (int j = 0; j < weights.length && length > 1; j++) {
        int twins = 0;
        for (int other = 0; other < j; other++) {
          double cosine = Math.abs(cosines.get(j, other));
          double apart = Math.pow(Math.min(weights[j], weights[other]), 2) * (1 - cosine * cosine);
          boolean blurred = trial.margin() < BLURRED || apart < BLURRED * length * dispersion;
          boolean halves = overall.get(j, other) > HALVES;
          if (cosine > CONGRUENT && (blurred || halves || (++twins > 1 && length >= SAMPLES))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /** A component that is a block, or lies in one slice of the first mode, where samples are. */
  private static OptionalInt blemish(Trial<Cp> trial) {
    CpFactors model = factors(trial);
    CpFactors units = model.scaled(trial.objective().whitening()).directions();
    List<ComponentPattern> patterns = ComponentPattern.of(model);
    double[] coverage = ComponentPattern.coverage(model);
    for (int j = 0; j < model.rank() && model.rank() > 1; j++) {
      double[] samples = units.component(j).mode(0);
      // What is constant along all modes but one is the level of some slices, and no block.
      Separable vectors = model.directions().component(j);
      long confined =
          IntStream.range(0, model.order())
              .filter(k ->
                  Arrays.stream(vectors.mode(k))
                      .anyMatch(x -> x * x * vectors.mode(k).length < 0.1))
              .count();
      if ((patterns.get(j) == ComponentPattern.BLOCK && coverage[j] < SMALL_BLOCK && confined > 1)
          || (samples.length >= SAMPLES && Arrays.stream(samples).anyMatch(x -> x * x > ALONE))) {
        return OptionalInt.of(j);
      }
    }
    return OptionalInt.empty();
  }

  private static CpFactors factors(Trial<Cp> trial) {
    return ((CpIterate) trial.iterate()).factors();
  }

  private static int rank(Trial<Cp> trial) {
    return trial.iterate().ranks()[0];
  }
}

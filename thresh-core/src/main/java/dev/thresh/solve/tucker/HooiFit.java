package dev.thresh.solve.tucker;

import dev.thresh.fit.Descent;
import dev.thresh.fit.EdgeRule;
import dev.thresh.fit.Iterate;
import dev.thresh.fit.Objective;
import dev.thresh.fit.Run;
import dev.thresh.model.Tucker;
import dev.thresh.noise.Misfit;
import dev.thresh.noise.Weighting;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.Shape;
import java.util.Arrays;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/** One least-squares Tucker fit, which runs when it is made. */
final class HooiFit {
  /** The ranks are final once a step promises less than this share of the squared misfit. */
  private static final double ROUGH = 1e-3;

  /**
   * Sweeps that the spares get to find the leading directions, or to show that there are no more.
   */
  private static final int RIPENING = 3;

  /** Given ranks are first passed by so many, which stands in for the usual HOSVD start. */
  private static final int SURPLUS = 3;

  /** Coordinates are renewed after so many steps, or once this share of the misfit is gone. */
  private static final int LONGEST_DESCENT = 10;

  private static final double RENEWAL = 0.3;

  private final Run run;
  private final Objective objective;
  private final int[] full;
  private Iterate<Tucker> iterate;
  private TuckerTangent tangent;
  private Descent descent;
  private double change = 1;

  /**
   * With neither ranks nor a bound above 0, it keeps what stands above the noise.
   *
   * @param start the zero model, or one of the given ranks, of the data over its largest magnitude
   */
  HooiFit(
      Sweeper data,
      Survey survey,
      Run run,
      TuckerIterate start,
      int @Nullable [] givenRanks,
      double errorBound) {
    this.run = run;
    full = data.shape().fullRanks();
    objective =
        Objective.start(data, survey, Weighting.none(data.shape(), survey.largest()), false, run);
    boolean cold = start.isZero();
    iterate = start;
    tangent = start.linearise(objective, cold);
    descent = new Descent(tangent);
    run.iterated(change, start.ranks());
    if (givenRanks != null) {
      if (cold) {
        reach(givenRanks);
      }
    } else if (errorBound > 0) {
      meet(errorBound * errorBound * misfit().squares());
    } else {
      search(transit -> EdgeRule.atEdge(transit, full), 0);
    }
    while (!isWithin(run.tolerance()) && run.hasIterationsLeft()) {
      descend(run.tolerance(), false);
    }
    iterate =
        tangent.move(descent.step(), isWithin(ROUGH) ? 1 : 0, EdgeRule.keeping(full)).iterate();
  }

  private void reach(int[] ranks) {
    int[] wider = full.clone();
    Arrays.setAll(wider, mode -> Math.min(full[mode], ranks[mode] + SURPLUS));
    for (int sweep = 1; sweep <= RIPENING; sweep++) {
      leap(sweep < RIPENING ? EdgeRule.keeping(full) : EdgeRule.filling(wider), sweep < RIPENING);
    }
    while (!isWithin(ROUGH) && run.hasIterationsLeft()) {
      descend(ROUGH, false);
    }
    leap(EdgeRule.keeping(ranks), false);
  }

  /** Grows until the misfit is allowed, and then drops the weakest directions while it stays so. */
  private void meet(double allowed) {
    search(transit -> EdgeRule.anyDirection(transit, full), allowed);
    TuckerResizing resizing = tangent.resizing();
    int[] ranks = iterate.ranks();
    for (double left = allowed - misfit().squares(); ; ) {
      int cheapest = -1;
      double cost = left;
      for (int mode = 0; mode < ranks.length; mode++) {
        // An upper bound, since part of this direction may have gone with another mode's.
        double loss = resizing.energies(mode)[ranks[mode] - 1];
        if (ranks[mode] > 1 && loss <= cost) {
          cheapest = mode;
          cost = loss;
        }
      }
      if (cheapest < 0) {
        break;
      }
      ranks[cheapest]--;
      left -= cost;
    }
    leap(EdgeRule.keeping(ranks), false);
  }

  /** Follows a rule until the ranks stop passing their highest, or the misfit is small enough. */
  private void search(DoubleFunction<EdgeRule> ruleAt, double enough) {
    long largest = 0;
    for (int quiet = 0;
        quiet < 2 * RIPENING && misfit().squares() > enough && run.hasIterationsLeft(); ) {
      EdgeRule rule = ruleAt.apply(descent.promise());
      boolean resizing = tangent.move(descent.step(), 1, rule).resized();
      if (!resizing && isExact()) {
        return;
      } else if (resizing || isWithin(ROUGH)) {
        leap(rule, true);
      } else {
        descend(ROUGH, true);
      }
      long size = Shape.of(iterate.ranks()).size();
      quiet = size > largest || !isWithin(ROUGH) ? 0 : quiet + 1;
      largest = Math.max(largest, size);
    }
  }

  private void leap(EdgeRule rule, boolean searching) {
    moveTo(tangent.move(descent.step(), 1, rule).iterate(), searching);
  }

  private void descend(double share, boolean searching) {
    double start = misfit().squares();
    for (int step = 0;
        step < LONGEST_DESCENT && run.iterationsLeft() > 1 && !isWithin(share);
        step++) {
      double before = misfit().squares();
      descent.advance(there -> there.squares() < (1 + ROUGH) * before);
      iterated();
      if (descent.gained() > RENEWAL * start) {
        break;
      }
    }
    moveTo(tangent.move(descent.coordinates(), 1, EdgeRule.keeping(full)).iterate(), searching);
  }

  private void moveTo(Iterate<Tucker> next, boolean searching) {
    iterate = next;
    tangent = ((TuckerIterate) next).linearise(objective, searching);
    descent = new Descent(tangent);
    iterated();
  }

  private void iterated() {
    change = descent.promise() / misfit().squares();
    if (run.hasIterationsLeft()) {
      run.iterated(isExact() ? 0 : change, iterate.ranks());
    }
  }

  private boolean isExact() {
    double rounding = 10 * Math.max(run.precision().epsilon(), 1e-11);
    return misfit().squares() <= rounding * rounding * tangent.squares() + 1e-199;
  }

  /** Whether the next step would gain less than this share of the squared misfit. */
  boolean isWithin(double share) {
    double rounding = Math.pow(3 * run.precision().epsilon(), 2) * tangent.squares();
    return descent.promise() < share * misfit().squares() + rounding || isExact();
  }

  Misfit misfit() {
    return descent.misfit();
  }

  /** The squared norm of the model at the observed entries, roughly. */
  double squares() {
    return tangent.squares();
  }

  Tucker model() {
    return iterate.model(objective.weighting().noise().unit(), objective.algebra());
  }
}

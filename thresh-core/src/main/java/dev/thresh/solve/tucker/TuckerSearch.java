package dev.thresh.solve.tucker;

import dev.thresh.model.Tucker;
import dev.thresh.solve.Run;
import dev.thresh.solve.Settings;
import dev.thresh.sweep.Survey;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.Shape;
import org.jspecify.annotations.Nullable;

/**
 * Finds the best robust Tucker fit. Most data needs one attempt. A fit that shows signs of a local
 * minimum gets rivals, which start from its model and replace it if they do better.
 */
final class TuckerSearch {
  /** Past so many entries, gaps and outliers are spread too evenly for a term to live on them. */
  private static final long SMALL = 2_000_000;

  /** A rival that wins may have faults of its own, so each remedy is tried so many times. */
  private static final int ROUNDS = 3;

  private final Sweeper data;
  private final Run run;
  private final Settings settings;
  private final Survey survey;
  private final int @Nullable [] givenRanks;
  private TuckerAttempt best;

  private TuckerSearch(Sweeper data, Run run, Settings settings, int @Nullable [] givenRanks) {
    this.data = data;
    this.run = run;
    this.settings = settings;
    this.givenRanks = givenRanks;
    survey = Survey.of(data);
    best = attempt(TuckerStart.cold(data.shape(), survey.unit()));
  }

  static TuckerAttempt best(Sweeper data, Run run, Settings settings, int @Nullable [] givenRanks) {
    var search = new TuckerSearch(data, run, settings, givenRanks);
    if (search.best.doubts().mayHaveLostEntries()) {
      search.challenge(search.best.reheated(), 0);
    }
    boolean pruning = givenRanks == null;
    for (int round = 0; pruning && round < ROUNDS; round++) {
      pruning = search.dropLoneSlices() || search.dropFaintTerms();
    }
    return search.best;
  }

  private boolean dropLoneSlices() {
    // Measured data, whose spectrum has no gap, has many lone slices by right.
    if (!best.doubts().hasGap()) {
      return false;
    }
    Tucker model = best.fit().modelInUnits();
    LoneSlices lone = LoneSlices.of(model);
    // What those slices had learnt may turn out to be outliers, up to half of their entries.
    return lone.share() > 0
        && challenge(best.pruned(lone.cleared(), lone.ranks()), lone.share() / 2);
  }

  private boolean dropFaintTerms() {
    if (data.shape().size() <= SMALL) {
      for (Shape lower : best.doubts().lowerRanks()) {
        if (challenge(best.pruned(best.fit().modelInUnits(), lower), 0)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Returns whether a fit from this start has become the best. */
  private boolean challenge(TuckerStart start, double moreOutliers) {
    if (!run.hasIterationsLeft()) {
      return false;
    }
    TuckerAttempt rival = attempt(start);
    boolean wins = rival.beats(best, moreOutliers);
    best = wins ? rival : best;
    return wins;
  }

  private TuckerAttempt attempt(TuckerStart start) {
    return new TuckerAttempt(data, run, settings, survey, start, givenRanks);
  }
}

package dev.thresh.fit;

import dev.thresh.BadInputException;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Model;
import dev.thresh.model.split.Split;
import dev.thresh.noise.Noise;
import dev.thresh.noise.NoiseEstimate;
import dev.thresh.noise.Observations;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.Shape;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** One robust solve, from the survey of the data to the result. */
public final class RobustFit {
  /** A picture with no more directions than this may be a pattern of exact rank. */
  private static final int PATTERN = 24;

  /** A fit without patches must explain this share of the entries more. */
  private static final double REGAINED = 0.003;

  private RobustFit() {}

  /**
   * What a method and its caller allow.
   *
   * @param most the highest ranks
   * @param given whether the ranks must reach them
   * @param worthwhile the least gain on the held-out entries, in nats each, that a new direction
   *     must bring
   * @param patchy whether outliers may come in patches, as on a picture
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Limits(int[] most, boolean given, double worthwhile, boolean patchy) {
    /** With room for one direction more than these ranks in each mode. */
    Limits near(int[] ranks) {
      int[] room = most.clone();
      Arrays.setAll(room, mode -> Math.min(most[mode], ranks[mode] + 1));
      return new Limits(room, given, worthwhile, patchy);
    }

    Limits withoutPatches() {
      return new Limits(most, given, worthwhile, false);
    }
  }

  /** The default relative error of an exact fit. */
  public static double tolerance(Precision precision) {
    return Math.max(1e-7, 10 * precision.epsilon());
  }

  /** Refuses a model to start from that is not of the data's shape, or is not finite. */
  public static void checkStart(
      Model start, Shape shape, IntFunction<Matrix> factors, double[] core) {
    if (!start.shape().equals(shape)) {
      throw new BadInputException(
          "the model to start from is %s but the data is %s; project the data on it first"
              .formatted(start.shape(), shape));
    }
    if (!Arrays.stream(core).allMatch(Double::isFinite)
        || !IntStream.range(0, shape.order())
            .allMatch(k -> Double.isFinite(factors.apply(k).norm()))) {
      throw new BadInputException("the model to start from holds numbers that are not finite");
    }
  }

  /**
   * Fits from a start.
   *
   * @param choice returns the first fit, or one of other ranks to go on from
   * @param finish makes any last changes to the model, and may doubt it
   */
  public static <M extends Model> Decomposition<M> of(
      Sweeper sweeper,
      Survey survey,
      Run run,
      Iterate<M> start,
      Limits limits,
      UnaryOperator<Trial<M>> choice,
      UnaryOperator<M> finish) {
    Restarts<M> restarts = search(sweeper, survey, run, start, limits);
    Fit<M> first = restarts.best().fit();
    boolean lost = limits.patchy && first.hasLostASlice(survey);
    boolean pattern = limits.patchy && !limits.given && first.directions() <= PATTERN;
    if (run.hasIterationsLeft() && (lost || pattern)) {
      // A patch costs a direction. What costs none, as where stripes cross, is the picture's own.
      Limits plain = lost ? limits : limits.near(first.iterate().ranks());
      Restarts<M> rival = search(sweeper, survey, run, start, plain.withoutPatches());
      Fit<M> other = rival.best().fit();
      boolean free =
          other.directions() <= first.directions()
              && first.shareRegainedBy(other, rival.job().data()) > REGAINED;
      restarts = lost || free ? rival : restarts;
    }
    Job job = restarts.job();
    var trial = new Trial<>(job, restarts.best());
    Trial<M> preferred = choice.apply(trial);
    if (!preferred.equals(trial)) {
      Fit<M> chosen = preferred.fit();
      job = job.upTo(chosen.iterate().ranks(), true);
      var driver = new Driver<>(job, chosen.iterate(), chosen.noise(), chosen.misfit().shares());
      restarts = new Restarts<>(job, start, Attempt.of(job, driver));
    }
    Attempt<M> best = restarts.best().polished(job);
    M model = finish.apply(best.fit().iterate().model(survey.unit(), job.objective().algebra()));
    return new Decomposition<>(
        model,
        new Verdict(job, best).conclude(restarts.isSupported()),
        sweeper,
        new Split.ByNoise(model, best.fit().noise().noise(), Noise.OUTLIER, run.precision()));
  }

  private static <M extends Model> Restarts<M> search(
      Sweeper sweeper, Survey survey, Run run, Iterate<M> start, Limits limits) {
    var data = new Observations(survey, sweeper.shape(), run.precision());
    NoiseEstimate noise = NoiseEstimate.start(data, limits.patchy);
    // A single fibre is its own model, and has no noise to shrink by.
    boolean shrinks = Arrays.stream(sweeper.shape().fullRanks()).anyMatch(full -> full > 1);
    var objective = Objective.start(sweeper, survey, noise.weighting(), shrinks, run);
    var tolerance = new Tolerance(run.tolerance(), data, noise);
    var job = new Job(run, data, objective, tolerance, limits);
    return new Restarts<>(job, start, Attempt.of(job, Driver.from(job, start, noise)));
  }
}

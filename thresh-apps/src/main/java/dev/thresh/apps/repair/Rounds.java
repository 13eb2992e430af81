package dev.thresh.apps.repair;

import dev.thresh.linalg.Matrix;
import java.util.SplittableRandom;
import java.util.function.DoubleConsumer;

/**
 * Alternates prediction and judgement until the estimate settles. The first stage predicts with
 * cosines, which cannot take damage for structure; the second learns its bases from what is left.
 */
final class Rounds {
  private static final int MIN_STAGE = 4;
  private static final int MAX_FIRST_STAGE = 24;
  private static final int MAX_ROUNDS = 100;

  /** The noise that the very first prediction assumes, as a share of the range. */
  private static final float FIRST_NOISE = 1f / 8;

  /**
   * Later ones assume a multiple of the residuals' deviation. It falls slowly in the first stage,
   * where a trusting model would fit blocks of outliers, and quickly in the second.
   */
  private static final double START_CAUTION = 6;

  private static final double FIRST_DECAY = 0.88;
  private static final double FIRST_CAUTION = 1.5;
  private static final double SECOND_DECAY = 0.55;
  private static final double SECOND_CAUTION = 0.6;

  /** A stage ends when a round lowers the deviation by less than this share. */
  private static final double FIRST_FALL = 0.08;

  private static final double SECOND_FALL = 0.04;

  /**
   * The first also waits until outliers are found more slowly than this, relative to 1% or more.
   */
  private static final double FIRST_GROWTH = 0.03;

  private static final double NOTABLE_SHARE = 0.01;

  /** The second also waits until unknown entries move by less than this many deviations. */
  private static final double SECOND_DRIFT = 0.3;

  /** Progress is shown as approaching 1 with this many rounds to the half. */
  private static final double HALFWAY_ROUNDS = 7;

  private static final int SAMPLE = 4096;
  private static final int CELLS_PER_TASK = 4 * Strip.CELLS;

  private final Canvas canvas;
  private final Grid grid;
  private final ValueRange range;
  private final DoubleConsumer listener;
  private final Predictor predictor;
  private final Pool<Judge> judges;
  private Beliefs beliefs;
  private int round;
  private double caution = START_CAUTION;
  private double deviation;
  private double fall = 1;
  private double growth;
  private double drift;

  Rounds(Canvas canvas, ValueRange range, DoubleConsumer listener) {
    this.canvas = canvas;
    this.range = range;
    this.listener = listener;
    grid = canvas.grid;
    predictor = new Predictor(canvas);
    judges = new Pool<>(() -> new Judge(canvas, range));
    beliefs = new Beliefs(grid, range.step(), new Census(canvas), 1);
  }

  /** Leaves the verdicts in the canvas's kinds, and returns whether the estimate settled. */
  boolean run() {
    while (round < MIN_STAGE
        || (round < MAX_FIRST_STAGE && (fall > FIRST_FALL || growth > FIRST_GROWTH))) {
      play(false, false);
      caution = Math.max(FIRST_CAUTION, caution * FIRST_DECAY);
    }
    boolean settled = false;
    for (int played = 1; !settled && round < MAX_ROUNDS - 1; played++) {
      caution = Math.max(SECOND_CAUTION, caution * SECOND_DECAY);
      play(true, false);
      settled = played >= MIN_STAGE && fall < SECOND_FALL && drift < SECOND_DRIFT;
    }
    play(true, true);
    return settled;
  }

  int count() {
    return round;
  }

  private void play(boolean learn, boolean last) {
    float noise = round == 0 ? FIRST_NOISE : (float) (caution * deviation);
    Matrix components = predictor.predict(round, learn, noise);
    var brief = new Judge.Brief(beliefs, components, meanLeverage(), last);
    Census census =
        canvas.workers.reduce(
            Math.ceilDiv(grid.cells, CELLS_PER_TASK), task -> judge(task, brief), Census::merge);
    canvas.advance();
    learnFrom(census);
    round++;
    listener.accept(last ? 1 : 1 - Math.pow(2, -round / HALFWAY_ROUNDS));
  }

  private Census judge(int task, Judge.Brief brief) {
    var census = new Census(canvas);
    int from = task * CELLS_PER_TASK;
    int to = from + Math.min(CELLS_PER_TASK, grid.cells - from);
    judges.lend(judge -> judge.judge(from, to, brief, census));
    return census;
  }

  private void learnFrom(Census census) {
    double before = deviation;
    deviation = census.deviation / (double) census.cells;
    // Averaged with the falls before it, since the cuts move and make single rounds erratic.
    fall = round == 0 ? fall : (fall + 1 - deviation / before) / 2;
    drift = Math.sqrt(Math.max(0, census.drift) / (double) Math.max(1, census.unknown)) / deviation;
    double share = beliefs.share();
    beliefs = new Beliefs(grid, range.step(), census, deviation);
    growth = (beliefs.share() - share) / Math.max(NOTABLE_SHARE, share);
  }

  /** Samples the prediction. The first round also gets its variance here: half the mean square. */
  private float meanLeverage() {
    var random = new SplittableRandom(0);
    double leverage = 0;
    double squares = 0;
    for (int draw = 0; draw < SAMPLE; draw++) {
      int cell = random.nextInt(grid.cells);
      double weights = 0;
      for (int channel = 0; channel < grid.channels; channel++) {
        int entry = channel * grid.cells + cell;
        double error = canvas.spare[entry] / canvas.weights.get(entry);
        weights += canvas.weights.get(entry);
        squares += error * error;
      }
      leverage += 1 / weights;
    }
    if (round == 0) {
      canvas.energy.fill((float) (squares / (2 * SAMPLE * grid.channels)));
    }
    return (float) (leverage / SAMPLE);
  }
}

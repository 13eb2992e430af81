package dev.thresh.apps.repair;

import dev.thresh.linalg.Matrix;
import dev.thresh.memory.Pool;
import java.util.function.DoubleConsumer;

/**
 * Alternates prediction and judgement until the estimate settles. There are two stages, one for
 * each kind of basis.
 */
final class Rounds {
  /** The rounds that a stage needs to show its pace, and limits that few inputs reach. */
  private static final int MIN_STAGE = 4;

  private static final int MAX_FIRST_STAGE = 24;
  private static final int MAX_ROUNDS = 100;

  /** The noise that the very first prediction assumes, as a share of the range. */
  private static final double FIRST_NOISE = 0.06;

  /**
   * Later ones assume a multiple of the residuals' deviation. It falls by a factor each round, to a
   * limit for each stage.
   */
  private static final double START_CAUTION = 6;

  private static final double FIRST_DECAY = 0.7;
  private static final double FIRST_CAUTION = 1;
  private static final double SECOND_DECAY = 0.55;
  private static final double SECOND_CAUTION = 0.6;

  /** The first round's variance over its mean square: more, since the spikes are flattened. */
  private static final double FIRST_VARIANCE = 1.5;

  /** A variance tightened further than this sets off an avalanche of false outliers. */
  private static final double MIN_TIGHTENING = 0.7;

  /** A stage ends when a round lowers the deviation by less than this share. */
  private static final double FIRST_FALL = 0.18;

  private static final double SECOND_FALL = 0.07;

  /** Where noise is all that is left, the second ends early, at this fall. */
  private static final double STALLED = 0.02;

  /**
   * The first also waits until outliers are found more slowly than this, relative to 1% or more.
   */
  private static final double FIRST_GROWTH = 0.03;

  private static final double NOTABLE_SHARE = 0.01;

  /** The second also waits until three rounds lower the held-out error by less than this share. */
  private static final double HELD_OUT_FALL = 0.01;

  /** After so many rounds that share grows with their number. */
  private static final double PATIENCE = 12;

  /** A smaller share of gaps is filled well enough for denoising with no rounds of its own. */
  private static final double FEW_GAPS = 0.02;

  /** The rounds that entries need after they were held out. */
  static final int REJOINING = 2;

  /** Progress is shown as approaching 1 with this many rounds to the half. */
  private static final double HALFWAY_ROUNDS = 7;

  /** So many corrections that touch others are no chance. */
  private static final int MIN_COMPANY = 10;

  private static final int PREVIEW_STRIPS = 16;
  private static final int CELLS_PER_TASK = 2 * Strip.CELLS;

  private final Canvas canvas;
  private final Grid grid;
  private final ValueRange range;
  private final DoubleConsumer listener;
  private final HeldOut heldOut;
  private final double missing;
  private final Spikes spikes;
  private final Predictor predictor;
  private final Pool<Judge> judges;
  private Beliefs beliefs;

  private int round;
  private double caution = START_CAUTION;
  private double deviation;
  private double fall = 1;
  private double growth;
  private boolean rough;
  private boolean clustered;

  /** Whether the data has thin strokes. It stays true, since acting on it changes the evidence. */
  private boolean print;

  Rounds(
      Canvas canvas, ValueRange range, DoubleConsumer listener, HeldOut heldOut, double missing) {
    this.heldOut = heldOut;
    this.missing = missing;
    this.canvas = canvas;
    this.range = range;
    this.listener = listener;
    grid = canvas.grid;
    spikes = new Spikes(canvas);
    predictor = new Predictor(canvas);
    judges = new Pool<>(() -> new Judge(canvas, range));
    print = canvas.drawing;
    beliefs = new Beliefs(grid, range, new Census(canvas, spikes), Stage.PREVIEW, print);
  }

  /**
   * Runs from the fills in the estimate, and returns whether it settled.
   *
   * @param denoising whether new values need no more accuracy than the noise leaves the old ones
   */
  boolean run(boolean denoising) {
    rough = denoising;
    canvas.inParallel(this::start);
    Flattening.apply(canvas);
    while (round < MIN_STAGE || (round < MAX_FIRST_STAGE && isFindingOutliers())) {
      play(Stage.COSINES, false);
      caution = Math.max(FIRST_CAUTION, START_CAUTION * Math.pow(FIRST_DECAY, round));
    }
    boolean settled = false;
    double[] errors = new double[MAX_ROUNDS];
    for (int played = 1; !settled && round < MAX_ROUNDS - 1; played++) {
      caution = Math.max(SECOND_CAUTION, caution * SECOND_DECAY);
      play(Stage.LEARNED, false);
      errors[played] = heldOut.error(heldOut.read(canvas.estimate));
      settled = fall < SECOND_FALL && isPolished(played, errors);
    }
    return settled;
  }

  private boolean isPolished(int played, double[] errors) {
    if (rough && missing < FEW_GAPS) {
      return true;
    }
    if (played < MIN_STAGE) {
      return played > 1 && heldOut.isEmpty() && Math.abs(fall) < STALLED;
    }
    double least = HELD_OUT_FALL * Math.max(1, played / PATIENCE);
    return errors[played] >= (1 - least) * errors[played - 3];
  }

  /** Plays some more rounds, and a last one that leaves its verdicts in the canvas's kinds. */
  void conclude(int more) {
    for (int left = more; left >= 0; left--) {
      play(Stage.LEARNED, left == 0);
    }
  }

  private void start(int from, int to) {
    for (int i = from; i < to; i++) {
      if (Kind.isUsable(canvas.kinds[i])) {
        canvas.estimate[i] = canvas.observed[i];
      } else if (canvas.kinds[i] == Kind.UNKNOWN) {
        canvas.observed[i] = canvas.estimate[i];
      }
    }
  }

  /** Whether outliers were found in clumps, whose other entries they may have hidden. */
  boolean foundClumps() {
    return clustered && grid.orderedAxes() > 1;
  }

  int count() {
    return round;
  }

  private boolean isFindingOutliers() {
    return fall > FIRST_FALL || growth > FIRST_GROWTH;
  }

  private void play(Stage stage, boolean last) {
    boolean learn = stage == Stage.LEARNED;
    float noise = (float) (round == 0 ? FIRST_NOISE : caution * deviation);
    // The edges of a window are predicted worse, which matters once the rest is accurate.
    int cuttings = !rough && (last || (learn && caution <= SECOND_CAUTION)) ? 2 : 1;
    Matrix components = predictor.predict(round, cuttings, learn, noise);
    float leverage = meanLeverage();
    if (round == 0) {
      preview(new Judge.Brief(beliefs, components, leverage, 1, false));
    }

    // Outliers not yet found inflate the variance, which then hides them.
    float tightening = learn ? 1 : (float) Math.max(MIN_TIGHTENING, 1 - beliefs.damage().share());
    var brief = new Judge.Brief(beliefs, components, leverage, tightening, last);
    Census census =
        canvas.reduce(
            grid.cells, CELLS_PER_TASK, (from, to) -> judge(from, to, brief), Census::merge);
    canvas.advance();
    learnFrom(census, stage);
    round++;
    listener.accept(1 - Math.pow(2, -round / HALFWAY_ROUNDS));
  }

  /** Gets the first beliefs from a few strips, so that the first round already finds outliers. */
  private void preview(Judge.Brief brief) {
    var census = new Census(canvas, spikes);
    int apart = Math.max(Strip.CELLS, grid.cells / PREVIEW_STRIPS);
    for (long first = 0; first < grid.cells; first += apart) {
      int from = (int) first;
      judges.lend(judge -> judge.preview(from, grid.cells, brief, census));
    }
    learnFrom(census, Stage.PREVIEW);
  }

  private Census judge(int from, int to, Judge.Brief brief) {
    var census = new Census(canvas, spikes);
    judges.lend(judge -> judge.judge(from, to, brief, census));
    return census;
  }

  private void learnFrom(Census census, Stage stage) {
    double before = deviation;
    deviation = census.meanDeviation();

    // Averaged with the falls before it, since the cuts move and make single rounds erratic.
    fall = round == 0 ? fall : (fall + 1 - deviation / before) / 2;
    double share = beliefs.damage().share();
    // The first rounds have corrected only the most extreme values, which are alike even in noise.
    print |= round >= MIN_STAGE - 1 && census.showsStrokes();
    clustered = !print && census.showsClusters() && census.company >= MIN_COMPANY;
    beliefs = new Beliefs(grid, range, census, stage, print);
    growth = (beliefs.damage().share() - share) / Math.max(NOTABLE_SHARE, share);
  }

  /** Samples the prediction. The first round also gets its variance here. */
  private float meanLeverage() {

    double leverage = 0;
    double squares = 0;
    for (int cell : canvas.sample(0).map(entry -> entry % grid.cells).toArray()) {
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
      canvas.energy.fill((float) (FIRST_VARIANCE * squares / (Canvas.SAMPLE * grid.channels)));
    }
    return (float) (leverage / Canvas.SAMPLE);
  }
}

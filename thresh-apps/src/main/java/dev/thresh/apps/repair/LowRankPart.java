package dev.thresh.apps.repair;

import dev.thresh.linalg.Buffer;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Doubt;
import dev.thresh.model.Tucker;
import dev.thresh.noise.Noise;
import dev.thresh.solve.tucker.RobustTucker;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The global part of the prior: a robust Tucker model under the shared noise model. It leaves its
 * values in the canvas's estimate, and makes the entries that it convicts unknown.
 */
final class LowRankPart {
  /** Where nothing predicts, evidence must be such as chance gives once in 3,000 times. */
  private static final double EVIDENCE_WITHOUT_MODEL = 7;

  /** No deviation is below this share of the data's unit, so that exact data keeps small parts. */
  private static final double LEAST_DEVIATION = 1e-3;

  /**
   * With this share of the suspects abrupt on both sides, a gentle side is other damage beside it.
   */
  private static final double NEARLY_ALL = 0.9;

  /** A sound tail is taken to thin as this power of the residual, down to this many deviations. */
  private static final double TAIL_POWER = 4;

  private static final float LEAST_CUTOFF = 4;

  /** So many entries are gathered if they share slices this many times as often as by chance. */
  private static final int MIN_GATHERED = 30;

  private static final double GATHERING = 2;

  /** No component of the data lies this many ranges out. */
  private static final float ABSURD = 32;

  /** Residuals of neighbours whose signs correlate this much are worth predicting locally. */
  private static final double CORRELATED = 0.35;

  /** A fit that takes longer is chasing details, which local windows predict better. */
  private static final int MAX_ITERATIONS = 300;

  /** A small table can afford the restarts that sparse components need: it may sweep so much. */
  private static final int AFFORDABLE_ENTRIES = 30_000_000;

  private final Canvas canvas;
  private final Grid grid;
  private final List<Doubt> doubts;

  /** The residuals in deviations, 0 at gaps; they live in the canvas's spare array. */
  private final float[] residuals;

  private final Breaks breaks;
  private final BitSet zeros = new BitSet();

  /** Whether the model predicts entries that it has not seen better than their median does. */
  private boolean knows;

  /** In standard values. */
  private double meanDeviation;

  /**
   * The model's parameters over the entries: the share of the noise's variance that it takes up.
   */
  private double leverage;

  /** Fits the entries of the data that are neither unknown nor held out. */
  LowRankPart(Tensor data, Canvas canvas, HeldOut heldOut) {
    this.canvas = canvas;
    grid = canvas.grid;
    residuals = canvas.spare;
    breaks = new Breaks(canvas, residuals);
    Buffer values = data.toBuffer(data.type().precision());
    var unseen = new BitSet();
    canvas.blocks.stream().flatMapToInt(grid::entries).forEach(unseen::set);
    for (int position = 0; position < grid.entries(); position++) {
      Levels levels = canvas.units.at(position);
      int entry = grid.entry(position);
      boolean known = canvas.kinds[entry] != Kind.UNKNOWN && !unseen.get(entry);
      values.set(
          position, known ? (values.get(position) - origin(levels)) / unit(levels) : Double.NaN);
    }
    heldOut.rejoin();
    Levels overall = canvas.units.overall;
    Noise noise = Noise.uniform(data.shape(), overall.unit());
    if (grid.axes() == 1 && grid.channels == 1) {
      values.fill(overall.centre(), grid.entries());
      doubts = List.of(new Doubt(Doubt.Kind.NO_STRUCTURE, "the values are in no order"));
    } else {
      Decomposition<Tucker> fit =
          RobustTucker.defaults()
              .withThreads(canvas.workers.threads())
              .withPatches(false)
              .withMaxIterations(
                  Math.clamp(
                      AFFORDABLE_ENTRIES / grid.entries(), MAX_ITERATIONS, 4 * MAX_ITERATIONS))
              .decompose(Tensor.wrap(values, data.shape()));
      values = fit.lowRank().toBuffer(values.precision());
      noise = Objects.requireNonNullElse(fit.model().calibration().noise(), noise);
      doubts = fit.diagnostics().doubts();
      knows =
          !doubts(Doubt.Kind.NO_STRUCTURE)
              && !(fit.diagnostics().heldOutError() > overall.unit() / unit(overall));
      int[] ranks = fit.model().ranks();
      leverage = (double) Shape.of(ranks).size() / grid.entries();
      for (int mode = 0; mode < ranks.length; mode++) {
        leverage +=
            ranks[mode] * (double) (data.shape().length(mode) - ranks[mode]) / grid.entries();
      }
    }
    compare(data, values, noise);

    if (grid.orderedAxes() < 2) {
      Blocks.confirm(canvas, residuals).forEach(this::judge);
      convict();
    }
    heldOut.hide();
    if (knows && grid.orderedAxes() < 2) {
      OddRows.note(canvas);
    }
  }

  /** Columns in their own units are fitted in standard ones. Other data keeps its true 0. */
  private double origin(Levels levels) {
    return canvas.units.areShared() ? 0 : levels.centre();
  }

  private double unit(Levels levels) {
    return canvas.units.areShared() ? 1 : levels.unit();
  }

  boolean doubts(Doubt.Kind kind) {
    return doubts.stream().anyMatch(doubt -> doubt.kind() == kind);
  }

  private void compare(Tensor data, Buffer model, Noise noise) {
    Buffer values = Buffer.zeros(model.precision(), Canvas.RUN);
    Buffer levels = Buffer.zeros(model.precision(), Canvas.RUN);
    Buffer deviations = Buffer.zeros(model.precision(), Canvas.RUN);
    Box whole = Box.whole(data.shape());
    int position = 0;
    for (Box tile : whole.tiles(whole.rowTile(Canvas.RUN))) {
      int count = tile.count();
      model.copyTo(position, levels, 0, count);
      noise.deviations(tile, levels, deviations, values);
      data.read(position, values, 0, count);
      for (int i = 0; i < count; i++) {
        compare(position++, values.get(i), levels.get(i), deviations.get(i));
      }
    }
  }

  private void compare(int position, double value, double fitted, double spread) {
    int entry = grid.entry(position);
    Levels levels = canvas.units.at(position);
    double level = origin(levels) + unit(levels) * fitted;
    double modelled = unit(levels) * spread;
    double least = Math.max(LEAST_DEVIATION, canvas.ties.leastDeviation(entry)) * levels.unit();
    double deviation = Math.max(modelled, Math.max(least, levels.step() / 2));
    canvas.estimate[entry] = canvas.standard(level, levels);
    meanDeviation += deviation / levels.unit() / canvas.span / grid.entries();
    if (canvas.spread.length > 0) {
      canvas.spread[entry] = (float) (modelled / levels.unit() / canvas.span);
    }
    boolean known = canvas.kinds[entry] != Kind.UNKNOWN;

    if (value == 0) {
      zeros.set(entry);
    }
    residuals[entry] = known ? Canvas.narrow((value - level) / deviation) : 0;
  }

  /** A block that the model cannot predict is damage if it is stuck, or unlike all other data. */
  private void judge(Box block) {
    var known = new BitSet();
    grid.entries(block).filter(i -> canvas.kinds[i] != Kind.UNKNOWN).forEach(known::set);
    int count = known.cardinality();
    boolean stuck =
        2 * known.stream().mapToDouble(i -> canvas.observed[i]).distinct().count() < count;
    double deviations = Ranks.size(known.stream().mapToDouble(i -> residuals[i]), 0.75);
    double error =
        Ranks.size(known.stream().mapToDouble(i -> canvas.observed[i] - canvas.estimate[i]), 0.5);

    boolean apart =
        knows && deviations > Noise.OUTLIER && 2 * breaks.select(known, 2).cardinality() > count;
    // In a series, a stuck block that does not stand apart is a limit.
    if (apart || (stuck && grid.orderedAxes() == 0 && deviations > Noise.OUTLIER / 2)) {
      boolean sure = stuck || error * canvas.span > Noise.OUTLIER;
      known.stream().forEach(entry -> canvas.accuse(entry, sure));
    }
  }

  private void convict() {
    var random = new SplittableRandom(0);
    var tail = new Tail();

    for (int entry = 0; entry < residuals.length; entry++) {
      // Zeros that are background would make all content a hump, and so would steps of rounding.
      boolean background = zeros.get(entry) && Math.abs(residuals[entry]) < 1;
      if (canvas.kinds[entry] != Kind.UNKNOWN && !background) {

        tail.add(Math.abs(residuals[entry]) + random.nextDouble(-1, 1), 1);
      }
    }
    BitSet suspects = beyond((float) tail.cutoff(knows ? Tail.EVIDENCE : EVIDENCE_WITHOUT_MODEL));

    if (!knows && !isHump(suspects)) {
      return;
    }
    BitSet convicted = breaks.select(suspects, 2);
    // If most suspects are details that the model lacks, the others are the fringes of those.
    if (2 * convicted.cardinality() > suspects.cardinality()) {
      convicted =
          convicted.cardinality() > NEARLY_ALL * suspects.cardinality()
              ? breaks.select(suspects, 1)
              : convicted;
      for (int axis = 0; axis < grid.axes() && grid.entries() > grid.length(axis); axis++) {
        if (!grid.isOrdered(axis)) {
          spareOddSlices(convicted, axis);
        }
      }

      spareMirrored(convicted);
      boolean component = isGathered(convicted);
      boolean sure = !isState(convicted);
      convicted.stream()
          .filter(entry -> !component || Math.abs(canvas.observed[entry]) > ABSURD)
          .forEach(entry -> canvas.accuse(entry, sure));
    }
  }

  /**
   * A model of nothing learns single entries, beside which others look like damage. So the values
   * themselves must grow more common in the octave where the suspects begin.
   */
  private boolean isHump(BitSet suspects) {
    double foot = Ranks.size(suspects.stream().mapToDouble(i -> canvas.observed[i]), 0.1);
    int below = 0;
    int above = 0;
    for (float value : canvas.observed) {
      below += Math.abs(value) >= foot / 2 && Math.abs(value) < foot ? 1 : 0;
      above += Math.abs(value) >= foot && Math.abs(value) < 2 * foot ? 1 : 0;
    }
    return above > 1.5 * below;
  }

  /** Entries that share a few slices of every mode are a sparse component that the fit missed. */
  private boolean isGathered(BitSet entries) {
    double count = entries.cardinality();

    boolean gathered = count >= MIN_GATHERED && grid.axes() > 1;
    for (int axis = 0; axis < grid.axes() && gathered; axis++) {
      double pairs =
          Arrays.stream(countBySlice(entries, axis)).mapToDouble(n -> n * (n - 1.0)).sum();
      gathered = pairs * grid.length(axis) > GATHERING * count * (count - 1);
    }
    // A fit that never came to rest may lack several components, which gather less.
    return gathered || (doubts(Doubt.Kind.UNFINISHED) && doubts(Doubt.Kind.STRUCTURE_LEFT));
  }

  /**
   * Whether they are a state of the data: they keep their height for a while, as a machine that is
   * on does, and they are a large part of the content, or else the model knows nothing.
   */
  private boolean isState(BitSet entries) {
    float[] values = canvas.observed;
    long content =
        IntStream.range(0, values.length).filter(i -> !canvas.drawing || values[i] != 0).count();
    int count = entries.cardinality();
    return (!knows || count > Runs.MAX_SHARE * (double) content)
        && IntStream.range(0, grid.axes())
            .filter(axis -> grid.isOrdered(axis) || canvas.drawing)
            .anyMatch(axis -> 3 * countLasting(entries, grid.stride(axis)) > count);
  }

  private long countLasting(BitSet entries, int stride) {
    return entries.stream()
        .filter(i -> entries.get(i + stride))
        .filter(i -> Math.abs(residuals[i + stride] / residuals[i] - 1) < Breaks.ABRUPT)
        .count();
  }

  private int[] countBySlice(BitSet entries, int axis) {
    int[] counts = new int[grid.length(axis)];
    entries.stream().forEach(entry -> counts[grid.coordinate(entry, axis)]++);
    return counts;
  }

  /** A slice that mostly disagrees is a sample of another kind, and nothing could replace it. */
  private void spareOddSlices(BitSet convicted, int axis) {
    int[] counts = countBySlice(convicted, axis);
    for (int entry : convicted.stream().toArray()) {
      convicted.set(entry, 2 * counts[grid.coordinate(entry, axis)] <= grid.fibres(axis));
    }
  }

  /**
   * So are entries of a square table that agree with their mirror images: the diagonal of
   * correlations, or the flows between two near places. Those off the diagonal are doubted.
   */
  private void spareMirrored(BitSet convicted) {
    for (int axis = 1; axis < grid.axes(); axis++) {
      int column = axis;
      int step = grid.stride(axis - 1) - grid.stride(axis);
      IntUnaryOperator mirror =
          i -> i + step * (grid.coordinate(i, column) - grid.coordinate(i, column - 1));
      if (grid.length(axis - 1) == grid.length(axis)) {
        int[] mirrored =
            convicted.stream()
                .filter(i -> residuals[mirror.applyAsInt(i)] / residuals[i] > Breaks.ABRUPT)
                .toArray();
        if (mirrored.length > 2 && 2 * mirrored.length > convicted.cardinality()) {
          Arrays.stream(mirrored).forEach(convicted::clear);
          Arrays.stream(mirrored)
              .filter(i -> mirror.applyAsInt(i) != i)
              .forEach(canvas.suspects::set);
        }
      }
    }
  }

  /**
   * The entries past a cutoff. Damage of one size is fewer deviations where the noise is larger,
   * and meets the sound tail sooner there.
   */
  private BitSet beyond(float cutoff) {
    var suspects = new BitSet();
    for (int entry = 0; entry < residuals.length; entry++) {
      float size = Math.abs(residuals[entry]);
      if (size > LEAST_CUTOFF && canvas.kinds[entry] != Kind.UNKNOWN) {
        double noise =
            Math.abs(canvas.observed[entry] - canvas.estimate[entry]) / size / meanDeviation;
        suspects.set(entry, size * Math.pow(Math.max(1, noise), 1 / TAIL_POWER) > cutoff);
      }
    }
    return suspects;
  }

  /** The model, plus the {@link Details} that it lacks along each mode. */
  float[] denoise() {
    List<int[]> boxes = new ArrayList<>(List.of(new int[grid.layout.order()]));
    for (int axis = 0; axis < grid.axes(); axis++) {
      int[] radii = new int[grid.layout.order()];
      radii[axis + 1] = grid.isOrdered(axis) ? 2 : grid.length(axis);
      boxes.add(radii);
    }
    for (int i = 0; i < residuals.length; i++) {
      residuals[i] = canvas.kinds[i] == Kind.UNKNOWN ? 0 : residuals[i];
    }
    float[] result = Details.gains(residuals, grid.layout, boxes, canvas.workers);
    for (int i = 0; i < result.length; i++) {
      float rest = canvas.kinds[i] == Kind.UNKNOWN ? 0 : canvas.observed[i] - canvas.estimate[i];
      if (canvas.spread.length > 0 && canvas.kinds[i] != Kind.UNKNOWN) {
        canvas.spread[i] *= (float) Math.sqrt(Math.max(leverage, result[i]));
      }
      result[i] = canvas.estimate[i] + result[i] * rest;
    }
    return result;
  }

  /** Whether the residuals of neighbours along the last ordered axis still resemble each other. */
  boolean leavesOrder() {
    double agreement = 0;
    double pairs = 1;
    for (int stride : grid.orderedStrides(1)) {
      for (int entry = stride; entry < residuals.length; entry++) {
        // Zeros lie on one side even of a good model.
        float sign =
            knows && zeros.get(entry)
                ? 0
                : Math.signum(residuals[entry] * residuals[entry - stride]);
        agreement += sign;
        pairs += sign * sign;
      }
    }
    return agreement > CORRELATED * pairs;
  }
}

package dev.thresh.apps.repair;

import dev.thresh.model.Doubt;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One repair of data that fits in memory. A low-rank part, wide windows and local windows each
 * predict the data where they apply, and held-out entries say how far to believe each in the gaps.
 */
final class Restoration {
  /** Held-out entries see a fill before its last rounds, and underrate it beside its start. */
  private static final double LATE_GAIN = 1.4;

  /** With a smaller share known, local windows hold too few entries to judge or fill from. */
  private static final double LEAST_KNOWN = 0.04;

  /** A larger stack of pictures has ranks too high for a Tucker model to be worth its time. */
  private static final int MAX_STACK = 1 << 22;

  /** The spread of a fill in an empty slice, in median deviations of all the data. */
  private static final double UNKNOWN_SPREAD = 3;

  /** A table with this share of outliers is searched for more along its ordered axis. */
  private static final double DAMAGED = 0.01;

  /** So small a share of the suspects is the fringe of those that were replaced. */
  private static final double FRINGE = 0.02;

  private final Tensor data;
  private final Canvas canvas;
  private final Grid grid;
  private final Holes holes;
  private final HeldOut heldOut;
  private final boolean global;
  private final ValueRange range;
  private final List<Doubt> doubts = new ArrayList<>();
  private final boolean gapsGiven;
  private boolean local;
  private int rounds;
  private @Nullable String unsupported;
  private boolean settled = true;

  Restoration(Tensor data, Canvas canvas) {
    this.data = data;
    this.canvas = canvas;
    grid = canvas.grid;
    boolean table = grid.hasList() && grid.orderedAxes() < 2;
    var given = new Holes(canvas);
    gapsGiven = given.exist();
    unsupported = given.extrapolated().orElse(null);
    boolean lowRank = grid.axes() > 2 && given.spanFibres();
    global = table || (lowRank && grid.entries() <= MAX_STACK);
    local = !table;
    canvas.ties = Ties.of(canvas);
    float step = (float) canvas.step();
    eraseCoherentDamage(step, given.knownShare());
    range = ValueRange.impose(canvas, step);
    if (grid.orderedAxes() > 0) {
      Crowds.mark(canvas);
    }
    holes = new Holes(canvas);
    heldOut = new HeldOut(canvas, holes);
  }

  /** Damage whose entries predict each other would be learned, so it must be found first. */
  private void eraseCoherentDamage(float step, double knownShare) {
    BlankSlices.erase(data, canvas);
    DeadLines.erase(canvas, step);
    if (grid.orderedAxes() > 1) {
      StuckBlocks.erase(canvas, step);
      NoiseBoxes.erase(canvas, step);
      Streaks.erase(canvas, step);
    }
    // Steps and ties show only between known entries.
    int axis = grid.seriesAxis();
    if (axis >= 0 && knownShare > 0.5) {
      Flatlines.erase(canvas, axis);
      Runs.erase(canvas, axis, step);
    }
  }

  /** Repairs all the data, and counts the changes within a box. */
  Repaired run(Box counted, DoubleConsumer listener, boolean denoising) {
    float[] smoothed = global ? fitLowRank(denoising) : null;
    local &= holes.knownShare() > LEAST_KNOWN || canvas.has(Kind.WILD);
    fill(listener, denoising);
    heldOut.rejoin();
    double[] predictions = heldOut.read(canvas.estimate);
    doubtFills(predictions);
    if (canvas.spread.length > 0) {
      calibrate(predictions);
    }
    boolean denoised = smoothed != null || (denoising && grid.orderedAxes() > 0);
    if (smoothed != null) {
      for (int entry = 0; entry < smoothed.length; entry++) {
        canvas.estimate[entry] = holes.contain(entry) ? canvas.estimate[entry] : smoothed[entry];
      }
    } else if (denoised) {
      new Denoising(canvas).run();
    }
    doubtSuspects();
    var patch = new Patch(data, canvas, counted, denoised);
    listener.accept(1);
    return new Repaired(
        data,
        patch.result,
        patch.replaced.get(),
        patch.filled.get(),
        grid.unorderedModes(),
        rounds,
        settled,
        denoised,
        patch.uncertainty,
        doubts);
  }

  /** Returns the denoised data, if that is wanted and the low-rank part is all that it takes. */
  private float @Nullable [] fitLowRank(boolean denoising) {
    var lowRank = new LowRankPart(data, canvas, heldOut);
    // Among much damage the fit takes its busiest slices for noisy ones, and misses outliers there.
    local |=
        lowRank.leavesOrder()
            || (grid.orderedAxes() > 0 && canvas.convicted > DAMAGED * grid.entries());
    boolean blind = !local && lowRank.doubts(Doubt.Kind.NO_STRUCTURE);
    if (blind) {
      String finding = "the entries do not predict each other, so only absurd values can be found";
      doubts.add(new Doubt(Doubt.Kind.NO_STRUCTURE, finding));
    }
    if (!holes.areScattered()
        && grid.orderedAxes() == 0
        && lowRank.doubts(Doubt.Kind.UNSUPPORTED_FILL)) {
      unsupported = "the known entries leave the low-rank model free at some gaps";
    }
    return denoising && !local && !blind ? lowRank.denoise() : null;
  }

  private void fill(DoubleConsumer listener, boolean denoising) {
    boolean wide = holes.exist() && (global || grid.orderedAxes() == 1);
    guess(wide);
    // The local fill has seen the held-out entries by its end, so the wide one starts before it.
    float[] start = wide && local ? canvas.estimate.clone() : canvas.estimate;
    if (local) {
      predictLocally(listener, denoising);
    }
    if (wide) {
      heldOut.rejoin();
      new WideWindows(canvas, start, heldOut.places()).fill(holes);
      heldOut.hide();
      blend(Math.min(1, (local ? 1 : LATE_GAIN) * shareOfSpare()));
    } else if (holes.exist() && canvas.spread.length > 0) {
      Kriging.widenWithDepth(canvas, local);
    }
  }

  /** Blends the cheap fits into the estimate. */
  private void guess(boolean smooth) {

    if (grid.orderedAxes() > 0
        && (holes.exist() || (local && (canvas.has(Kind.WILD) || canvas.has(Kind.UNKNOWN))))) {
      interpolate(smooth);
    }
    holes.listWithEmptySlices().ifPresent(this::fillLikeTheOthers);
    if (grid.orderedAxes() > 1
        && (holes.knownShare() < 0.5 || holes.areDeep() || unsupported != null)) {
      Kriging.fit(canvas);
      blend(shareOfSpare());
    }
  }

  private void interpolate(boolean smooth) {
    Pyramid.fit(canvas, smooth);
    blend(global && !heldOut.isEmpty() ? shareOfSpare() : 1);
    adoptInEmptySlices(true);
  }

  /** An empty slice of a list gets the median of the other slices. */
  private void fillLikeTheOthers(int mode) {
    for (int i = 0; i < grid.entries(); i++) {
      canvas.spare[i] = Kind.isUsable(canvas.kinds[i]) ? canvas.estimate[i] : Float.NaN;
    }
    new Fibres(grid.layout, mode)
        .forEach(canvas.spare, canvas.workers, fibre -> Arrays.fill(fibre, Fibres.median(fibre)));
    adoptInEmptySlices(false);
  }

  /** No held-out entry shows that the other fits know nothing of a slice that is empty. */
  private void adoptInEmptySlices(boolean ordered) {
    holes.stream()
        .filter(gap -> holes.isInEmptySlice(gap, ordered) && !Float.isNaN(canvas.spare[gap]))
        .forEach(gap -> canvas.estimate[gap] = canvas.spare[gap]);
  }

  private double shareOfSpare() {
    return heldOut.share(heldOut.read(canvas.estimate), heldOut.read(canvas.spare));
  }

  /** Moves the estimate a share of the way to the spare array. */
  private void blend(double share) {
    canvas.inParallel((from, to) -> {
      for (int i = from; i < to; i++) {
        float step = canvas.kinds[i] == Kind.CORRUPTED ? 0 : canvas.spare[i] - canvas.estimate[i];
        canvas.estimate[i] += (float) share * step;
      }
    });
  }

  /** Runs the rounds, and leaves in the estimate what they predicted for held-out entries. */
  private void predictLocally(DoubleConsumer listener, boolean denoising) {
    var local = new Rounds(canvas, range, listener, heldOut, 1 - holes.knownShare());
    settled = local.run(denoising);
    double[] predictions = heldOut.read(canvas.estimate);
    heldOut.rejoin();
    local.conclude(heldOut.isEmpty() ? 0 : Rounds.REJOINING);
    rounds = local.count();
    heldOut.write(predictions, canvas.estimate);
    heldOut.hide();
    if (local.foundClumps()) {
      String finding = "the damage comes in clumps, and parts of them may have stayed";
      doubts.add(new Doubt(Doubt.Kind.TOO_MANY_OUTLIERS, finding));
    }
    if (!settled) {
      doubts.add(new Doubt(Doubt.Kind.UNFINISHED, "the new values had not settled"));
    }
  }

  private void doubtFills(double[] predictions) {
    Optional<String> finding = holes.unsupported().or(() -> Optional.ofNullable(unsupported));
    if (finding.isEmpty() && gapsGiven && heldOut.refute(predictions)) {
      finding =
          Optional.of(
              "known entries, hidden like the gaps, were predicted no better than by their median");
    }
    finding.ifPresent(text -> doubts.add(new Doubt(Doubt.Kind.UNSUPPORTED_FILL, text)));
  }

  private void doubtSuspects() {
    int[] kept =
        canvas.suspects.stream()
            .filter(i -> Kind.isUsable(canvas.kinds[i]) || canvas.kinds[i] == Kind.WILD)
            .toArray();
    if (kept.length > FRINGE * canvas.suspects.cardinality()) {
      String finding =
          "%d entries stand apart in lines, blocks or one value, and may be damage or data; the first is at %s"
              .formatted(kept.length, Arrays.toString(grid.indices(kept[0])));
      doubts.add(new Doubt(Doubt.Kind.TOO_MANY_OUTLIERS, finding));
    }
  }

  private void calibrate(double[] predictions) {
    float factor = (float) heldOut.calibration(predictions, heldOut.read(canvas.spread));
    for (int entry = 0; entry < grid.entries(); entry++) {
      canvas.spread[entry] *= holes.contain(entry) ? factor : 1;
      if (holes.isInEmptySlice(entry, false)) {
        canvas.spread[entry] =
            Math.max(canvas.spread[entry], (float) (UNKNOWN_SPREAD / canvas.span));
      }
    }
  }
}

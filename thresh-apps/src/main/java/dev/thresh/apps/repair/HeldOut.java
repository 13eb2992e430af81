package dev.thresh.apps.repair;

import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Known entries that are hidden for a while, in boxes shaped like the gaps and near them. They
 * weigh one fill against another, scale the uncertainty, and show whether the fills know anything.
 */
final class HeldOut {
  private static final double MAX_SHARE = 0.04;
  private static final int MAX_BOXES = 2048;

  /**
   * Hiding entries harms the fills beside them, so beyond enough they are this share of the gaps.
   */
  private static final double MAX_OF_GAPS = 0.1;

  private static final int ENOUGH = 256;

  /** A box lies within this distance of the gap that it imitates, beyond its own length. */
  private static final int REACH = 24;

  /** A share that is unknown has a mean of a half and this precision. */
  private static final double PRIOR_PRECISION = 10;

  /** Nine in ten normal errors are within this many deviations. */
  private static final double NINE_IN_TEN = 1.645;

  /** Fewer entries than this prove nothing. */
  private static final int MIN_ENTRIES = 20;

  /** An entry, what it held, and its weight: each box counts for one. */
  private record Entry(int index, float value, byte kind, double weight) {}

  private final Canvas canvas;
  private final Grid grid;
  private final List<Entry> entries = new ArrayList<>();

  /** Chooses the entries, none if there is no gap, and hides them. */
  HeldOut(Canvas canvas, Holes holes) {
    this.canvas = canvas;
    grid = canvas.grid;
    var random = new SplittableRandom(0);
    var taken = new BitSet();
    double missing = 1 - holes.knownShare();
    double room =
        Math.min(
            MAX_SHARE * holes.knownShare() * grid.entries(),
            Math.max(ENOUGH, MAX_OF_GAPS * missing * grid.entries()));
    for (int box = 0;
        box < MAX_BOXES && holes.exist() && room >= 1 && entries.size() < room;
        box++) {
      int gap = holes.any(random);
      int[] lengths = holes.extent(gap);
      double volume = 1.25 * MAX_SHARE * grid.entries();
      // A slice that was hidden whole would leave its own gaps with nothing to go on.
      for (int axis = 0; axis < grid.axes(); axis++) {
        volume = Math.min(volume, Math.max(1, 0.5 * grid.fibres(axis)) * lengths[axis + 1]);
      }
      Piece.halveUntil(lengths, volume);
      int[] members = {};
      // Where most is missing, most places hold nothing to hide.
      for (int tries = 0; tries * holes.knownShare() < 4; tries++) {
        members =
            grid.entries(place(gap, lengths, random))
                .filter(i -> Kind.isUsable(canvas.kinds[i]) && !taken.get(i))
                .toArray();
        if (members.length > 0) {
          break;
        }
      }
      for (int index : members) {
        taken.set(index);
        entries.add(
            new Entry(index, canvas.observed[index], canvas.kinds[index], 1.0 / members.length));
      }
    }
    hide();
  }

  private Box place(int gap, int[] lengths, SplittableRandom random) {
    int[] corner = new int[lengths.length];
    for (int mode = 0; mode < corner.length; mode++) {
      int length = grid.layout.length(mode);
      int at = (int) (gap / grid.layout.stride(mode) % length);
      int from = Math.max(0, at - 2 * lengths[mode] - REACH);
      int to = Math.min(length - lengths[mode], at + lengths[mode] + REACH);
      corner[mode] = random.nextInt(from, to + 1);
    }
    return Box.at(corner, Shape.of(lengths));
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  /** Makes the entries unknown, and gives up those that have been convicted meanwhile. */
  void hide() {
    entries.removeIf(entry -> !Kind.isUsable(canvas.kinds[entry.index]));
    for (Entry entry : entries) {
      canvas.forget(entry.index);
    }
  }

  /** Makes the entries known again. */
  void rejoin() {
    for (Entry entry : entries) {
      canvas.observed[entry.index] = entry.value;
      canvas.kinds[entry.index] = entry.kind;
    }
  }

  /** The places of the entries. */
  BitSet places() {
    var places = new BitSet();
    entries.forEach(entry -> places.set(entry.index));
    return places;
  }

  /** Puts back what {@link #read} gave, where an entry has not been convicted since. */
  void write(double[] values, float[] array) {
    for (int i = 0; i < values.length; i++) {
      int index = entries.get(i).index;
      array[index] = Kind.isUsable(canvas.kinds[index]) ? (float) values[i] : array[index];
    }
  }

  /** What a working array holds at the entries. */
  double[] read(float[] array) {
    double[] found = new double[entries.size()];
    Arrays.setAll(found, i -> array[entries.get(i).index]);
    return found;
  }

  /** The weighted mean of the absolute errors of predictions. */
  double error(double[] predictions) {
    double sum = 0;
    double weights = Double.MIN_NORMAL;
    for (int i = 0; i < predictions.length; i++) {
      sum += entries.get(i).weight * Math.abs(entries.get(i).value - predictions[i]);
      weights += entries.get(i).weight;
    }
    return sum / weights;
  }

  /** Whether predictions are no nearer than the data's median is. */
  boolean refute(double[] predictions) {
    return entries.size() >= MIN_ENTRIES
        && error(predictions) > 0.95 * error(new double[entries.size()]);
  }

  /**
   * The share of the way from one fill to another that predicts best: a regression with a weak
   * prior, whose weights bound the influence of held-out entries that are themselves damage.
   */
  double share(double[] one, double[] other) {
    double typical = Math.pow(2 * Math.min(error(one), error(other)), 2) + Float.MIN_NORMAL;
    double products = 0;
    double steps = Double.MIN_NORMAL;
    double errors = 0;
    double boxes = 0;
    for (int i = 0; i < one.length; i++) {
      double error = entries.get(i).value - one[i];
      double step = other[i] - one[i];
      double least = Math.min(error * error, (error - step) * (error - step));
      double weight = entries.get(i).weight / Math.sqrt(1 + least / typical);
      products += weight * error * step;
      steps += weight * step * step;
      errors += weight * error * error;
      // The entries of a box err together, so that n of them count for the fourth root of n.
      boxes += Math.pow(entries.get(i).weight, 0.75);
    }
    double left = Math.max(Float.MIN_NORMAL, errors - products * products / steps);
    double scale = Math.max(0, boxes - 1) / left;
    double share = (scale * products + PRIOR_PRECISION / 2) / (scale * steps + PRIOR_PRECISION);
    return Math.clamp(share, 0, 1);
  }

  /** The factor on deviations that makes nine in ten intervals hold. */
  double calibration(double[] predictions, double[] deviations) {
    double[] ratios = new double[entries.size()];
    Arrays.setAll(
        ratios,
        i -> Math.abs(entries.get(i).value - predictions[i]) / (deviations[i] + Float.MIN_NORMAL));
    return entries.size() < MIN_ENTRIES ? 1 : Ranks.quantile(ratios, 0.9) / NINE_IN_TEN;
  }
}

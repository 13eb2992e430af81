package dev.thresh.apps.repair;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.memory.Memory;
import dev.thresh.model.Doubt;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.util.List;
import java.util.function.DoubleConsumer;

/**
 * Finds the corrupted entries of a volume, picture, cube, video or table, and replaces them and the
 * missing ones. It has no parameter: the amount and kind of damage, the noise, and which modes have
 * a meaningful order are all read from the data.
 *
 * {@snippet :
 * Repaired repaired = Repair.defaults().repair(scan);
 * Tensor restored = repaired.tensor();
 * }
 *
 * <p>Immutable and thread-safe. The input is never changed, and the result does not depend on the
 * number of threads. Interrupting the calling thread ends a repair with a {@link
 * java.util.concurrent.CancellationException}.
 */
public final class Repair {
  private final Workers workers;
  private final DoubleConsumer listener;

  private Repair(Workers workers, DoubleConsumer listener) {
    this.workers = workers;
    this.listener = listener;
  }

  /** A repair on all processors. */
  public static Repair defaults() {
    return new Repair(Workers.all(), _ -> {});
  }

  /** The same on so many threads. */
  public Repair withThreads(int threads) {
    return new Repair(new Workers(threads), listener);
  }

  /** The same, telling a listener after each round about what share is done, from 0 to 1. */
  public Repair withListener(DoubleConsumer listener) {
    return new Repair(workers, listener);
  }

  /**
   * Repairs a tensor in which NaN is missing and an infinity is corrupted.
   *
   * @throws BadInputException if no entry is finite, if there are 2^31 or more, or if the working
   *     arrays, 19 bytes an entry, do not fit in memory
   */
  public Repaired repair(Tensor data) {
    requireRoom(data);
    return run(data, KnownDamage.NONE);
  }

  /**
   * The same, also replacing every entry at which {@code damage} is not zero. The marks may lack
   * modes, such as the colours or the frames, and then hold for all of those.
   *
   * @throws BadInputException also if the marks fit the data in no way, or in several
   */
  public Repaired repair(Tensor data, TensorSource damage) {
    requireRoom(data);
    return run(data, KnownDamage.of(damage, data.shape()));
  }

  private Repaired run(Tensor data, KnownDamage damage) {
    Units shared = Units.shared(data);
    var canvas = new Canvas(new Grid(data.shape()), workers);
    canvas.load(data, damage, shared);
    List<Integer> unordered = ModeOrder.classify(canvas);
    Units units = chooseUnits(data, shared, unordered);
    if (units != shared) {
      canvas.load(data, damage, units);
      unordered = ModeOrder.classify(canvas);
    }
    canvas.sparseContent = Drawing.sparseContent(canvas, units.overall.centre());
    DeadLines.erase(canvas, (float) units.step());
    StuckBlocks.erase(canvas, (float) units.step());
    ValueRange range = ValueRange.impose(canvas, units.step());
    Crowds.mark(canvas);
    FirstGuess.make(canvas);
    var rounds = new Rounds(canvas, range, listener);
    boolean settled = rounds.run();
    var patch = new Patch(data, canvas, units, range.span());
    return new Repaired(
        data,
        patch.result,
        patch.replaced.get(),
        patch.filled.get(),
        unordered,
        rounds.count(),
        settled,
        false,
        null,
        settled
            ? List.of()
            : List.of(new Doubt(Doubt.Kind.UNFINISHED, "the new values had not settled")));
  }

  private static void requireRoom(Tensor data) {
    Shape shape = data.shape();
    if (shape.size() > Buffer.MAX_LENGTH) {
      throw new BadInputException(
          "the data has %d entries and repair takes %d at most; repair it in parts"
              .formatted(shape.size(), Buffer.MAX_LENGTH));
    }
    double bytes = (double) shape.size() * (Canvas.BYTES_PER_ENTRY + data.type().bytes());
    Memory.require(bytes, "repairing a " + shape + " tensor");
  }

  /** Gives each slice its own units along the last list whose slices need them. */
  private static Units chooseUnits(Tensor data, Units shared, List<Integer> unordered) {
    Shape shape = data.shape();
    Units units = shared;
    for (int mode = shape.order() - 1; mode >= 0 && units == shared; mode--) {
      if (unordered.contains(mode) || ModeOrder.isColumns(shape, mode)) {
        units = shared.bySlice(data, mode);
      }
    }
    return units;
  }
}

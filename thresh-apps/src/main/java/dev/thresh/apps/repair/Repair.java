package dev.thresh.apps.repair;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.Masks;
import dev.thresh.io.calendar.Folding;
import dev.thresh.linalg.Buffer;
import dev.thresh.memory.Memory;
import dev.thresh.sweep.summary.Statistics;
import dev.thresh.tensor.Allocator;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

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
  /**
   * Besides the canvas: a first fit and its pyramid, a Tucker model's input, or denoised copies.
   */
  private static final int BYTES_PER_ENTRY = Canvas.BYTES_PER_ENTRY + 8 * Float.BYTES;

  private static final int MIN_PIECE = 1 << 12;

  private Workers workers = Workers.all();
  private DoubleConsumer listener = _ -> {};
  private boolean denoising;
  private boolean uncertain;
  private @Nullable Folding folding;
  private long memory = Long.MAX_VALUE;
  private Allocator allocator = Allocator.memory();

  private Repair() {}

  /** A repair on all processors. */
  public static Repair defaults() {
    return new Repair();
  }

  private Repair with(Consumer<Repair> change) {
    var copy = new Repair();
    copy.workers = workers;
    copy.listener = listener;
    copy.denoising = denoising;
    copy.uncertain = uncertain;
    copy.folding = folding;
    copy.memory = memory;
    copy.allocator = allocator;
    change.accept(copy);
    return copy;
  }

  /** The same on so many threads. */
  public Repair withThreads(int threads) {
    return with(copy -> copy.workers = new Workers(threads));
  }

  /** The same, telling a listener now and then about what share is done, from 0 to 1. */
  public Repair withListener(DoubleConsumer listener) {
    return with(copy -> copy.listener = listener);
  }

  /** The same, also removing dense noise and stripes, so that every entry may change. */
  public Repair withDenoising(boolean wanted) {
    return with(copy -> copy.denoising = wanted);
  }

  /** The same, also giving {@link Repaired#uncertainty}. */
  public Repair withUncertainty(boolean wanted) {
    return with(copy -> copy.uncertain = wanted);
  }

  /** The same for a table whose times fold like this, which is done if it has gaps to fill. */
  public Repair withFolding(Folding calendar) {
    return with(copy -> copy.folding = calendar);
  }

  /**
   * The same within so many bytes of working memory, or what the heap has if that is less. Data
   * that needs more is repaired in overlapping pieces, into tensors from the allocator.
   */
  public Repair withMemory(long bytes, Allocator results) {
    return with(copy -> {
      copy.memory = bytes;
      copy.allocator = results;
    });
  }

  /**
   * Repairs a tensor in which NaN is missing and an infinity is corrupted.
   *
   * @throws BadInputException if no entry is finite, or if the result does not fit in memory
   */
  public Repaired repair(Tensor data) {
    return run(data, null);
  }

  /**
   * The same, also replacing every entry at which {@code damage} is not zero. The marks may lack
   * modes, such as the colours or the frames, and then hold for all of those.
   *
   * @throws BadInputException also if the marks fit the data in no way, or in several
   */
  public Repaired repair(Tensor data, TensorSource damage) {
    return run(data, Masks.fit(damage, data.shape()));
  }

  private Repaired run(Tensor data, @Nullable TensorSource marks) {
    long room = room(data);
    if (folding != null
        && 2 * folding.shape().size() <= room
        && (marks != null || Statistics.of(data, workers).missingShare() > 0)) {
      return Seasonal.repair(data, marks, folding, with(copy -> copy.folding = null)::repair);
    }
    Box whole = Box.whole(data.shape());
    if (data.shape().size() <= room) {
      return restore(data, KnownDamage.of(marks, whole), List.of(), whole, listener);
    }
    double results =
        (double) data.shape().size() * (data.type().bytes() + (uncertain ? Float.BYTES : 0));
    allocator.require(results, "repairing a " + data.shape() + " tensor");
    List<Integer> ordered = orderedInTheMiddle(data, room / 2);
    return Pieces.repair(
        data,
        room / 2,
        allocator,
        (piece, index, count) ->
            restore(
                data.crop(piece.box()),
                KnownDamage.of(marks, piece.box()),
                ordered,
                piece.core(),
                share -> listener.accept((index + share) / count)));
  }

  /** How many entries can be repaired at once. */
  private long room(Tensor data) {
    double each = BYTES_PER_ENTRY + 2.0 * data.type().bytes() + (uncertain ? 2 * Float.BYTES : 0);
    double windows = (double) workers.threads() * WideWindows.MAX_VOLUME;
    double needed = each * (double) data.shape().size() + WideWindows.BYTES_PER_ENTRY * windows;
    double bytes =
        Math.min((double) memory, Memory.fits(needed) ? needed : (double) Memory.available());
    double small = bytes / (each + WideWindows.BYTES_PER_ENTRY);
    double large = (bytes - WideWindows.BYTES_PER_ENTRY * windows) / each;
    return Math.clamp(Math.round(Math.max(small, large)), MIN_PIECE, Buffer.MAX_LENGTH);
  }

  /** A piece may be all background, in which no order shows. The middle is likelier to show it. */
  private List<Integer> orderedInTheMiddle(Tensor data, long entries) {
    int[] lengths = data.shape().lengths();
    Piece.halveUntil(lengths, (double) entries);
    int[] corner = new int[lengths.length];
    Arrays.setAll(corner, mode -> (data.shape().length(mode) - lengths[mode]) / 2);
    Box middle = Box.at(corner, Shape.of(lengths));
    Grid grid = load(data.crop(middle), KnownDamage.of(null, middle)).grid;
    return IntStream.range(0, grid.axes()).filter(grid::isOrdered).mapToObj(grid::mode).toList();
  }

  private Canvas load(Tensor data, KnownDamage damage) {
    var canvas = new Canvas(new Grid(data.shape()), Units.shared(data), workers, uncertain);
    canvas.load(data, damage);
    boolean plain = ModeOrder.classify(canvas);
    canvas.units = chooseUnits(data, canvas.units, canvas.grid);
    if (!canvas.units.areShared()) {
      canvas.load(data, damage);
      plain = ModeOrder.classify(canvas);
    }
    if ((!plain || canvas.grid.orderedAxes() < 2) && data.shape().order() > 1) {
      canvas.blocks = Blocks.find(canvas);
    }
    // A block of damage would be taken for the only sign of order.
    if (!plain && !canvas.blocks.isEmpty()) {
      canvas.blocks.stream().flatMapToInt(canvas.grid::entries).forEach(canvas::forget);
      ModeOrder.classify(canvas);
      canvas.load(data, damage);
    }
    return canvas;
  }

  /** In a field, one common value that stands apart is its background. */
  private Canvas loadWithoutCodes(Tensor data, KnownDamage damage, boolean field) {
    Canvas first = load(data, damage);
    if (field || first.grid.orderedAxes() > 1) {
      return first;
    }
    var codes = new Codes(data);
    Canvas canvas = codes.sure.isEmpty() ? first : load(codes.removed(), damage);
    codes.possible.stream().map(canvas.grid::entry).forEach(canvas.suspects::set);
    return canvas;
  }

  private Repaired restore(
      Tensor data,
      KnownDamage damage,
      List<Integer> ordered,
      Box counted,
      DoubleConsumer progress) {
    Canvas canvas = loadWithoutCodes(data, damage, ordered.size() > 1);
    Grid grid = canvas.grid;
    for (int axis = 0; axis < grid.axes(); axis++) {
      grid.setOrdered(axis, grid.isOrdered(axis) || ordered.contains(grid.mode(axis)));
    }
    return new Restoration(data, canvas).run(counted, progress, denoising);
  }

  /** Gives each slice its own units along the last list whose slices need them. */
  private static Units chooseUnits(Tensor data, Units shared, Grid grid) {
    Shape shape = data.shape();
    Units units = shared;
    for (int mode = shape.order() - 1; mode >= 0 && units == shared; mode--) {
      if (grid.unorderedModes().contains(mode) || ModeOrder.isColumns(shape, mode)) {
        units = shared.bySlice(data, mode, grid.orderedAxes() > 1);
      }
    }
    return units;
  }
}

package dev.thresh.solve.convex;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.thresh.BadInputException;
import dev.thresh.fit.Run;
import dev.thresh.linalg.Buffer;
import dev.thresh.sweep.journal.CheckpointFile;
import dev.thresh.sweep.journal.StateKeeping;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Data whose solve can be resumed after a kill, to the same bits. Given this in place of the data,
 * {@link Rstd}, {@link Snn} and {@link Tsvd} save all their state now and then. It serves one
 * solve. Solvers that only sweep take a {@link dev.thresh.sweep.Checkpoint}, which costs far less.
 */
public final class Snapshots implements StateKeeping {
  /** A snapshot is several times the data's size, which a run of seconds should not pay for. */
  private static final Duration INTERVAL = Duration.ofSeconds(30);

  /** The solver then works this many times as long as the last save took: saving costs 5%. */
  private static final int WORK_PER_SAVE = 20;

  private final TensorSource data;
  private final CheckpointFile file;
  private final Plan plan;

  /** What views of the data share with it. */
  private static final class Plan {
    final Shape shape;
    final ElementType type;
    Duration interval = INTERVAL;
    boolean resuming;

    Plan(TensorSource data) {
      shape = data.shape();
      type = data.type();
    }
  }

  /**
   * Reads {@code data}, and keeps the latest snapshot in {@code file}.
   *
   * @param job gives, when it is needed, text that changes whenever the data or the settings do
   * @param warnings told if a snapshot cannot be saved; the solve goes on without
   */
  public Snapshots(TensorSource data, Path file, Supplier<String> job, Consumer<String> warnings) {
    this(data, new CheckpointFile(file, job, warnings), new Plan(data));
  }

  private Snapshots(TensorSource data, CheckpointFile file, Plan plan) {
    this.data = data;
    this.file = file;
    this.plan = plan;
  }

  /** Sets the least time before each snapshot, the first too; returns this. */
  public Snapshots savingAfter(Duration interval) {
    plan.interval = interval;
    return this;
  }

  /**
   * Makes the solve go on from what an earlier one saved, and returns whether there was one.
   *
   * @throws BadInputException if that was another job
   */
  public boolean resume() throws IOException {
    if (!Files.exists(file.path())) {
      return false;
    }
    byte[] expected = heading();
    try (InputStream in = Files.newInputStream(file.path())) {
      if (!Arrays.equals(in.readNBytes(expected.length), expected)) {
        throw file.ofAnotherJob();
      }
    }
    plan.resuming = true;
    return true;
  }

  /** Deletes a snapshot, and any half-written successor, once the results are safe. */
  public static void delete(Path file) throws IOException {
    Files.deleteIfExists(file);
    Files.deleteIfExists(draft(file));
  }

  @Override
  public Shape shape() {
    return data.shape();
  }

  @Override
  public ElementType type() {
    return data.type();
  }

  @Override
  public void read(long offset, Buffer into, int at, int count) {
    data.read(offset, into, at, count);
  }

  @Override
  public void read(Box box, Buffer into) {
    data.read(box, into);
  }

  @Override
  public Snapshots masked(TensorSource observed) {
    return new Snapshots(data.masked(observed), file, plan);
  }

  @Override
  public Snapshots scaled(double factor) {
    return new Snapshots(data.scaled(factor), file, plan);
  }

  /** Ends an iteration, as {@link Run#iterated} does. */
  @FunctionalInterface
  interface Iterations {
    void iterated(double change, int[] ranks);
  }

  /**
   * Called just before a solver's first iteration. If the data asks for it, this restores the
   * solver's state and the run's history, and the result saves them between iterations.
   */
  static Iterations of(TensorSource data, Run run, Consumer<State> solver) {
    if (!(data instanceof Snapshots snapshots)) {
      return run::iterated;
    }
    var keeper = snapshots.new Keeper(run, solver);
    if (snapshots.plan.resuming) {
      keeper.restore();
    }
    return keeper;
  }

  private byte[] heading() {
    return file.heading(plan.shape, plan.type);
  }

  private static Path draft(Path file) {
    return file.resolveSibling(String.valueOf(file.getFileName()).concat(".new"));
  }

  private final class Keeper implements Iterations {
    /** For each iteration, its change and then its ranks. */
    private final List<double[]> history = new ArrayList<>();

    private final Run run;
    private final Consumer<State> solver;
    private long due = System.nanoTime() + plan.interval.toNanos();
    private boolean failed;

    Keeper(Run run, Consumer<State> solver) {
      this.run = run;
      this.solver = solver;
    }

    @Override
    public void iterated(double change, int[] ranks) {
      double[] past = new double[1 + ranks.length];
      Arrays.setAll(past, i -> i == 0 ? change : ranks[i - 1]);
      history.add(past);
      run.iterated(change, ranks);
      long now = System.nanoTime();
      // A restored solver iterates at least once, so the last iteration is never saved.
      if (now - due >= 0 && !failed && change >= run.tolerance() && run.hasIterationsLeft()) {
        save();
        long end = System.nanoTime();
        due =
            plan.interval.isZero()
                ? end
                : end + Math.max(plan.interval.toNanos(), WORK_PER_SAVE * (end - now));
      }
    }

    private void save() {
      Path draft = draft(file.path());
      try {
        Files.deleteIfExists(draft);
        try (FileChannel out = FileChannel.open(draft, CREATE_NEW, WRITE)) {
          Channels.newOutputStream(out).write(heading());
          var state = new State(out, true);
          state.count(history.size());
          history.forEach(state::numbers);
          solver.accept(state);
          out.force(false);
        }
        Files.move(draft, file.path(), ATOMIC_MOVE);
      } catch (IOException | UncheckedIOException e) {
        var _ = draft.toFile().delete();
        failed = true;
        file.giveUp(e);
      }
    }

    void restore() {
      try (FileChannel in = FileChannel.open(file.path())) {
        var state = new State(in.position(heading().length), false);
        for (int left = state.count(0); left > 0; left--) {
          double[] past = state.numbers(new double[0]);
          history.add(past);
          int[] ranks = new int[past.length - 1];
          Arrays.setAll(ranks, i -> (int) past[i + 1]);
          run.iterated(past[0], ranks);
        }
        solver.accept(state);
        if (in.position() != in.size()) {
          throw new IOException("it is longer than the solver's state");
        }
      } catch (IOException | UncheckedIOException e) {
        throw file.unreadable(e);
      }
    }
  }
}

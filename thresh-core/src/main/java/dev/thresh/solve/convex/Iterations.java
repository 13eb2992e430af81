package dev.thresh.solve.convex;

import dev.thresh.fit.Run;
import dev.thresh.sweep.journal.StateFile;
import dev.thresh.sweep.journal.StateKeeping;
import dev.thresh.tensor.TensorSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts a solver's iterations, and saves its state between them if it has a checkpoint. */
final class Iterations {
  /** The solver works this many times as long as the last save took: saving costs 5%. */
  private static final int WORK_PER_SAVE = 20;

  /** For each iteration, its change and then its ranks. */
  private final List<double[]> history = new ArrayList<>();

  private final Run run;
  private final Consumer<State> solver;
  private @Nullable StateFile file;
  private long due;

  /** Called just before the first iteration. It restores the solver if that is being resumed. */
  Iterations(TensorSource data, Run run, Consumer<State> solver) {
    this.run = run;
    this.solver = solver;
    if (data instanceof StateKeeping keeping) {
      file = keeping.file();
      due = System.nanoTime() + file.interval().toNanos();
      file.restore(in -> restore(new State(in, false)));
    }
  }

  /** Ends an iteration, as {@link Run#iterated} does. */
  void iterated(double change, int[] ranks) {
    double[] past = new double[1 + ranks.length];
    Arrays.setAll(past, i -> i == 0 ? change : ranks[i - 1]);
    history.add(past);
    run.iterated(change, ranks);
    long now = System.nanoTime();
    // A restored solver iterates at least once, so the last iteration is never saved.
    if (file != null && now - due >= 0 && change >= run.tolerance() && run.hasIterationsLeft()) {
      long interval = file.interval().toNanos();
      file = file.save(out -> save(new State(out, true))) ? file : null;
      long end = System.nanoTime();
      due = interval == 0 ? end : end + Math.max(interval, WORK_PER_SAVE * (end - now));
    }
  }

  private void save(State state) {
    state.count(history.size());
    history.forEach(state::numbers);
    solver.accept(state);
  }

  private void restore(State state) {
    for (int left = state.count(0); left > 0; left--) {
      double[] past = state.numbers(new double[0]);
      history.add(past);
      run.iterated(past[0], Arrays.stream(past).skip(1).mapToInt(rank -> (int) rank).toArray());
    }
    solver.accept(state);
  }
}

package dev.thresh.fit;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Diagnostics;
import dev.thresh.model.Doubt;
import dev.thresh.model.Progress;
import dev.thresh.model.StopReason;
import dev.thresh.solve.Settings;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The bookkeeping of one solve: its settings made definite, its progress and its diagnostics. */
public final class Run {
  private final long started = System.nanoTime();
  private final String method;
  private final Settings settings;
  private final Precision precision;
  private final Map<String, Object> parameters = new LinkedHashMap<>();
  private final List<String> warnings = new ArrayList<>();
  private final List<Progress> history = new ArrayList<>();
  private double tolerance;
  private int maxIterations;
  private final List<Doubt> doubts = new ArrayList<>();

  public Run(String method, Settings settings, Shape shape, ElementType type) {
    if (shape.order() < 2) {
      throw new BadInputException(
          "a list of " + shape + " numbers has no low-rank part; give at least two modes");
    }
    this.method = method;
    this.settings = settings;
    precision = Objects.requireNonNullElse(settings.precision(), type.precision());
    parameter("precision", precision.name().toLowerCase(Locale.ROOT));
    parameter("seed", settings.seed());
  }

  /** Sets the method's own stopping rule, for whatever the user left open; returns this. */
  public Run stoppingAt(double defaultTolerance, int defaultMaxIterations) {
    tolerance = Objects.requireNonNullElse(settings.tolerance(), defaultTolerance);
    maxIterations = Objects.requireNonNullElse(settings.maxIterations(), defaultMaxIterations);
    parameter("tolerance", tolerance);
    parameter("max_iterations", maxIterations);
    return this;
  }

  public Settings settings() {
    return settings;
  }

  public Precision precision() {
    return precision;
  }

  public double tolerance() {
    return tolerance;
  }

  public int iterations() {
    return history.size();
  }

  public int iterationsLeft() {
    return maxIterations - history.size();
  }

  public boolean hasIterationsLeft() {
    return iterationsLeft() > 0;
  }

  /** Ends an iteration: records it, tells the listener and heeds an interrupt. */
  public void iterated(double change, int[] ranks) {
    history.add(new Progress(history.size() + 1, change, tolerance, boxed(ranks)));
    settings.listener().accept(history.getLast());
    Workers.checkCancelled();
  }

  /** Records a number, a string, a boolean or a list of them, under a snake_case name. */
  public void parameter(String name, Object value) {
    parameters.put(name, value);
  }

  public void warn(String warning) {
    warnings.add(warning);
  }

  /** Marks the result as not to be trusted. */
  public void doubt(Doubt.Kind kind, String finding) {
    doubts.add(new Doubt(kind, finding));
  }

  /** Ends a solve that another method did for it. */
  public Diagnostics finishAs(Diagnostics other) {
    doubts.addAll(other.doubts());
    history.addAll(other.history());
    return finish(
        other.stopReason(), other.outlierFraction(), other.noiseLevel(), other.heldOutError());
  }

  /** Ends a solve that held no entry out. */
  public Diagnostics finish(StopReason reason, double outlierFraction, double noiseLevel) {
    return finish(reason, outlierFraction, noiseLevel, Double.NaN);
  }

  public Diagnostics finish(
      StopReason reason, double outlierFraction, double noiseLevel, double heldOutError) {
    if (reason == StopReason.ITERATION_LIMIT) {
      warn("stopped at the limit of " + maxIterations + " iterations before converging");
    }
    double seconds = (double) (System.nanoTime() - started) * 1e-9;
    return new Diagnostics(
        method,
        reason,
        doubts,
        warnings,
        outlierFraction,
        noiseLevel,
        heldOutError,
        parameters,
        seconds,
        history);
  }

  /** Refuses given ranks unless there is one for each limit, from 1 up to it. */
  public static void checkRanks(int @Nullable [] ranks, int[] limits, Shape shape) {
    boolean fit = ranks == null || ranks.length == limits.length;
    for (int k = 0; fit && ranks != null && k < limits.length; k++) {
      fit = ranks[k] >= 1 && ranks[k] <= limits[k];
    }
    if (!fit) {
      throw new BadInputException(
          "ranks %s do not suit a %s tensor; give %d, from 1 up to %s"
              .formatted(Arrays.toString(ranks), shape, limits.length, Arrays.toString(limits)));
    }
  }

  public static List<Integer> boxed(int[] values) {
    List<Integer> list = new ArrayList<>();
    for (int value : values) {
      list.add(value);
    }
    return List.copyOf(list);
  }
}

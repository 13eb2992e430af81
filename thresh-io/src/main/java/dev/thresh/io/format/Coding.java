package dev.thresh.io.format;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Allocator;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * How stored numbers stand for values: one that is among {@code missing}, or lies outside {@code
 * low} to {@code high}, is NaN, and any other is {@code stored * slope + intercept}.
 *
 * @param precision that of the values, if they are scaled
 */
public record Coding(
    List<Double> missing,
    double low,
    double high,
    double slope,
    double intercept,
    Precision precision) {
  private static final int RUN = 1 << 12;

  /** Marks some numbers as missing, and leaves the others. */
  public static Coding missing(List<Double> missing) {
    return new Coding(
        missing, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, 1, 0, Precision.DOUBLE);
  }

  /** This with another scale. */
  public Coding scaled(double slope, double intercept, Precision precision) {
    return new Coding(missing, low, high, slope, intercept, precision);
  }

  /** This with another valid range. */
  public Coding within(double low, double high) {
    return new Coding(missing, low, high, slope, intercept, precision);
  }

  /** The values: the tensor itself if none differs, and otherwise a floating-point copy. */
  public Tensor decode(Tensor stored, Allocator allocator, Workers workers) {
    boolean scaled = slope != 1 || intercept != 0;
    if (!scaled && !marksAny(stored, workers)) {
      return stored;
    }
    ElementType type = ElementType.of(scaled ? precision : stored.type().precision());
    allocator.require((double) stored.shape().size() * type.bytes(), "reading it");
    Tensor values = allocator.zeros(stored.shape(), type);
    double[] marks = marks(stored.type());
    anyRun(
        stored,
        workers,
        (offset, run, count) -> {
          mark(run, count, marks, rounded(low, stored.type()), rounded(high, stored.type()));
          for (int i = 0; scaled && i < count; i++) {
            run[i] = run[i] * slope + intercept;
          }
          values.write(offset, Buffer.wrap(run), 0, count);
          return false;
        });
    return values;
  }

  /** Whether it makes any entry of a tensor missing. */
  public boolean marksAny(Tensor stored, Workers workers) {
    double[] marks = marks(stored.type());
    double least = rounded(low, stored.type());
    double most = rounded(high, stored.type());
    boolean unbounded = low == Double.NEGATIVE_INFINITY && high == Double.POSITIVE_INFINITY;
    return (marks.length > 0 || !unbounded)
        && anyRun(stored, workers, (_, run, count) -> mark(run, count, marks, least, most));
  }

  private double[] marks(ElementType type) {
    double[] marks = new double[missing.size()];
    int count = 0;
    for (double value : missing) {
      if (!Double.isNaN(value)) {
        marks[count++] = rounded(value, type);
      }
    }
    return Arrays.copyOf(marks, count);
  }

  /** A file of floats holds -999.9 as the nearest float. */
  private static double rounded(double value, ElementType type) {
    return switch (type) {
      case FLOAT32 -> (double) (float) value;
      case FLOAT16 -> (double) Float.float16ToFloat(Float.floatToFloat16((float) value));
      default -> value;
    };
  }

  private static boolean mark(double[] run, int count, double[] marks, double least, double most) {
    boolean any = false;
    for (int i = 0; i < count; i++) {
      boolean absent = run[i] < least || run[i] > most;
      for (double mark : marks) {
        absent |= run[i] == mark;
      }
      if (absent) {
        run[i] = Double.NaN;
        any = true;
      }
    }
    return any;
  }

  private interface Visit {
    boolean stopsAt(long offset, double[] run, int count);
  }

  private static boolean anyRun(Tensor tensor, Workers workers, Visit visit) {
    long size = tensor.shape().size();
    long share = Math.max(RUN, Math.ceilDiv(size, 4L * workers.threads()));
    var stopped = new AtomicBoolean();
    workers.forEach(
        (int) Math.ceilDiv(size, share),
        part -> {
          double[] run = new double[RUN];
          long end = Math.min(size, (part + 1) * share);
          for (long offset = part * share; offset < end && !stopped.get(); offset += RUN) {
            int count = (int) Math.min(RUN, end - offset);
            tensor.read(offset, Buffer.wrap(run), 0, count);
            if (visit.stopsAt(offset, run, count)) {
              stopped.set(true);
            }
          }
        });
    return stopped.get();
  }
}

package dev.thresh.solve.convex;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;

/**
 * Lends the lanes of a solve their buffers. New ones for each lane of each pass would be ten times
 * the data an iteration, and never in the cache.
 */
final class BufferPool {
  private final Deque<Loan> idle = new ArrayDeque<>();

  /** Runs a task with buffers that nobody else uses meanwhile. */
  <T> T lend(Function<Loan, T> task) {
    Loan loan = borrow();
    T result = task.apply(loan);
    giveBack(loan);
    return result;
  }

  private synchronized Loan borrow() {
    return idle.isEmpty() ? new Loan() : idle.pop();
  }

  private synchronized void giveBack(Loan loan) {
    loan.taken = 0;
    idle.push(loan);
  }

  /** The buffers of one task. */
  static final class Loan {
    private final List<Buffer> buffers = new ArrayList<>();
    private int taken;

    /** One more buffer of at least this length, which holds whatever was last put in it. */
    Buffer take(Precision precision, long length) {
      int best = -1;
      for (int i = taken; i < buffers.size(); i++) {
        Buffer buffer = buffers.get(i);
        boolean fits = buffer.precision() == precision && buffer.length() >= length;
        best = fits && (best < 0 || buffer.length() < buffers.get(best).length()) ? i : best;
      }
      Buffer buffer = best < 0 ? Buffer.zeros(precision, length) : buffers.remove(best);
      buffers.add(taken++, buffer);
      return buffer;
    }
  }
}

package dev.thresh.solve.convex;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import java.util.ArrayList;
import java.util.List;

/**
 * Buffers that go from one lane of a solve to the next. New ones for each lane of each pass would
 * be ten times the data an iteration, and never in the cache. Not thread-safe.
 */
final class LaneBuffers {
  /** Those that are taken come first. */
  private final List<Buffer> buffers = new ArrayList<>();

  private int taken;

  /** The shortest free buffer of at least this length, which holds whatever was last put in it. */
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

  void freeAll() {
    taken = 0;
  }
}

package dev.thresh.linalg.kernel;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import java.util.ArrayList;
import java.util.List;

/**
 * Buffers that go from one lane or block of a solve to the next. New ones for each would be several
 * times the data an iteration, and never in the cache. Not thread-safe.
 */
public final class LaneBuffers {
  /** Those that are taken come first. */
  private final List<Buffer> buffers = new ArrayList<>();

  private int taken;

  /** The shortest free buffer of at least this length, which holds whatever was last put in it. */
  public Buffer take(Precision precision, long length) {
    int best = -1;
    int outgrown = -1;
    for (int i = taken; i < buffers.size(); i++) {
      Buffer buffer = buffers.get(i);
      boolean fits = buffer.precision() == precision && buffer.length() >= length;
      best = fits && (best < 0 || buffer.length() < buffers.get(best).length()) ? i : best;
      outgrown = buffer.precision() == precision && !fits ? i : outgrown;
    }
    if (best < 0 && outgrown >= 0) {
      // The new buffer takes its place, so that growing ranks leave no pile of short ones.
      buffers.remove(outgrown);
    }
    Buffer buffer = best < 0 ? Buffer.zeros(precision, length) : buffers.remove(best);
    buffers.add(taken++, buffer);
    return buffer;
  }

  /** Makes every buffer free to be taken again. */
  public void freeAll() {
    taken = 0;
  }
}

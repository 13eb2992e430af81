package dev.thresh.apps.foreground;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Copies of a few packed frames, spread over the latest window's length of video. */
final class FrameSample {
  /** Enough to know each pixel's noise to a tenth; a larger sample gave no better masks. */
  static final int SIZE = 64;

  private final int window;
  private final SplittableRandom random;
  private final List<byte[]> frames = new ArrayList<>();

  FrameSample(int window, long seed) {
    this.window = window;
    random = new SplittableRandom(seed);
  }

  /** Takes in a window. A short one, the video's last, displaces only its share of the sample. */
  List<byte[]> update(List<byte[]> latest) {
    int length = latest.size();
    int wanted = Math.max(SIZE - frames.size(), Math.ceilDiv(SIZE * length, window));
    int count = Math.min(length, wanted);
    for (int i = 0; i < count; i++) {
      // A random frame from each stretch, since even spacing could miss half of a flicker.
      int drawn = random.nextInt(i * length / count, (i + 1) * length / count);
      // What lingers may be away only at the very start or end.
      byte[] chosen = latest.get(i == count - 1 ? length - 1 : i == 0 ? 0 : drawn);
      byte[] copy = frames.size() == SIZE ? frames.removeFirst() : new byte[chosen.length];
      System.arraycopy(chosen, 0, copy, 0, chosen.length);
      frames.add(copy);
    }
    // A mean and one principal component need two frames, even if they are the same.
    return frames.size() == 1 ? List.of(frames.getFirst(), frames.getFirst()) : frames;
  }
}

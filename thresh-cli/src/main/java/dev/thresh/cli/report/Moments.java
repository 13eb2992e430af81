package dev.thresh.cli.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The share of each frame that is foreground, and the peaks of the busiest spells so far. */
final class Moments {
  private static final int LISTED = 6;

  /** A peak below this part of the highest is not listed. */
  private static final double SLIGHT = 0.05;

  /** Two peaks are of one spell unless the share falls to this part of each between them. */
  private static final double LULL = 0.6;

  /** A lull of fewer frames is a flicker. */
  private static final int LULL_FRAMES = 5;

  private final List<Integer> busiest = new ArrayList<>();
  private float[] shares = new float[64];
  private int frames;
  private double sum;

  /** The peak of the spell in progress, or -1 between spells. */
  private int peak = -1;

  private int lulled;
  private double trough;

  void add(double share) {
    int frame = frames++;
    shares = frame < shares.length ? shares : Arrays.copyOf(shares, 2 * frame);
    shares[frame] = (float) share;
    sum += share;
    if (peak < 0 ? LULL * share > trough : shares[frame] > shares[peak]) {
      busiest.remove(Integer.valueOf(peak));
      peak = frame;
      int place = 0;
      while (place < busiest.size() && shares[busiest.get(place)] >= shares[frame]) {
        place++;
      }
      busiest.add(place, frame);
      while (busiest.size() > LISTED
          || shares[busiest.getLast()] < SLIGHT * shares[busiest.getFirst()]) {
        busiest.removeLast();
      }
    }
    if (peak >= 0) {
      lulled = share > LULL * shares[peak] ? 0 : lulled + 1;
      peak = lulled < LULL_FRAMES ? peak : -1;
    }
    trough = lulled == 0 ? share : Math.min(trough, share);
  }

  int frames() {
    return frames;
  }

  double share(int frame) {
    return shares[frame];
  }

  double mean() {
    return sum / frames;
  }

  /** The peaks, the highest first. A frame that is not among them when it is added never is. */
  List<Integer> busiest() {
    return busiest;
  }

  /** The first frame of the unbroken spell around a peak. */
  int start(int around) {
    int start = around;
    while (start > 0 && shares[start - 1] > LULL * shares[around]) {
      start--;
    }
    return start;
  }

  /** One past its last frame. */
  int end(int around) {
    int end = around + 1;
    while (end < frames && shares[end] > LULL * shares[around]) {
      end++;
    }
    return end;
  }
}

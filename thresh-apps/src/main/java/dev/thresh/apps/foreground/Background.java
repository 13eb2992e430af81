package dev.thresh.apps.foreground;

import java.util.List;
import java.util.function.Consumer;

/** What has been learned of the scene from one window of frames. Thread-safe. */
interface Background {
  /** Fills in and measures the residual of the window's frame at {@code position}. */
  View explain(byte[] packed, int position, Residual residual);

  /**
   * The background of one frame, small enough to keep.
   *
   * @param pose how the frame differs from the scene's coordinates and brightness
   * @param painter draws the background there
   */
  record View(Pose pose, Consumer<Picture> painter) {}

  /** Learns from one window after another, on one thread at a time. */
  interface Learner {
    /**
     * The frames are packed, and stay unchanged only until each has been explained.
     *
     * @param later a few frames from beyond the window, or none
     */
    Background learn(List<byte[]> window, List<byte[]> later);
  }
}

package dev.thresh.apps.foreground;

import java.util.Arrays;
import java.util.List;

/**
 * A first guess at the empty scene: a {@link Montage} of registered frames, and the last window's
 * model where objects hid the scene. The low-rank fit starts from it, as it would otherwise learn
 * what lingers.
 */
final class StillScene {
  /** Enough frames to see past traffic, for a guess that the fit will refine. */
  private static final int FRAMES = 32;

  /** How many frames from beyond the first window join them. */
  static final int LATER_FRAMES = 8;

  /** The frames whose montage the others are registered against. */
  private static final int ROUGH_FRAMES = 16;

  /** Above the 1.25 of normal noise, since a montage averages the frames that are most alike. */
  private static final float NOISE_PER_SPREAD = 1.5f;

  /**
   * The frames that are tested against the earlier model. Where over a third have an object, it is
   * kept.
   */
  private static final int TEST_FRAMES = 12;

  /** An object that stays this many frames, two minutes at 25 a second, becomes background. */
  static final int ABSORPTION_FRAMES = 3000;

  final Picture picture;
  final Picture noise;
  private final ResidualPool workspaces;
  private final Squares cells;
  private final Picture[] registered;

  /** For how many frames each pixel has been hidden by a standing object. */
  private final int[] hiddenFor;

  StillScene(ResidualPool workspaces) {
    this.workspaces = workspaces;
    picture = new Picture(workspaces.grid);
    noise = new Picture(workspaces.grid);
    cells = new Squares(workspaces.grid);
    registered = Picture.array(workspaces.grid, FRAMES + LATER_FRAMES);
    hiddenFor = new int[workspaces.grid.pixels];
  }

  /** Starts afresh from a sample of a window's packed frames, and a few later ones, if any. */
  void estimate(List<byte[]> sample, List<byte[]> later) {
    int count = Math.min(sample.size(), FRAMES);
    int few = Math.min(count, ROUGH_FRAMES);
    workspaces.workers.forEach(
        few, t -> Pose.UNCHANGED.undo(evenly(sample, t, few), picture, registered[t]));
    montage(few).sketch(picture, noise);
    var stabiliser = new Stabiliser(picture);
    workspaces.workers.forEach(
        count, t -> stabiliser.align(evenly(sample, t, count), registered[t]));
    int all = later.isEmpty() ? count : register(later, stabiliser, count);
    montage(all).draw(count, picture, noise);
    BackgroundNoise.steady(noise, NOISE_PER_SPREAD, picture);
  }

  /** Appends those frames that show this scene, and returns how many there then are. */
  private int register(List<byte[]> later, Stabiliser stabiliser, int count) {
    BackgroundNoise.steady(noise, NOISE_PER_SPREAD, picture);
    var residual = new Residual(workspaces.grid);
    residual.background.copyFrom(picture);
    int all = count;
    for (byte[] packed : later) {
      stabiliser.align(packed, residual.frame);
      residual.measure(noise);
      if (!residual.isAnotherScene()) {
        registered[all++].copyFrom(residual.frame);
      }
    }
    return all;
  }

  private Montage montage(int count) {
    return new Montage(Arrays.copyOf(registered, count), cells, workspaces.workers);
  }

  private static byte[] evenly(List<byte[]> sample, int index, int count) {
    return sample.get(index * (sample.size() - 1) / (count - 1));
  }

  /** Keeps an earlier model where it sees objects in much of the sample. */
  void recall(Background earlier, List<byte[]> sample, int framesSince) {
    PixelSet[] objects = new PixelSet[Math.min(sample.size(), TEST_FRAMES)];
    workspaces.forEach(
        objects.length,
        (residual, t) -> {
          earlier.explain(evenly(sample, t, objects.length), 0, residual);
          objects[t] =
              residual.isAnotherScene()
                  ? new PixelSet(workspaces.grid)
                  : residual.objects(Outlines.CLEARLY_OWN).withRim();
        });
    PixelSet standing =
        PixelSet.above(workspaces.grid, PixelSet.count(objects), objects.length / 3f);
    workspaces.forEach(
        1,
        (residual, _) -> {
          Pose pose = earlier.explain(Resampler.pack(picture), 0, residual).pose();
          restore(standing, residual, pose, framesSince);
        });
  }

  private void restore(PixelSet standing, Residual earlier, Pose pose, int framesSince) {
    PixelGrid grid = workspaces.grid;
    for (int pixel = 0; pixel < grid.pixels; pixel++) {
      int before = pose.scenePixel(grid, pixel % grid.width, pixel / grid.width);
      hiddenFor[pixel] = standing.has(before) ? hiddenFor[pixel] + framesSince : 0;
      if (hiddenFor[pixel] > 0 && hiddenFor[pixel] <= ABSORPTION_FRAMES) {
        for (int c = 0; c < grid.channels; c++) {
          picture.planes[c][pixel] = pose.gain() * earlier.background.planes[c][before];
          noise.planes[c][pixel] = earlier.noise(c, before);
        }
      }
    }
  }
}

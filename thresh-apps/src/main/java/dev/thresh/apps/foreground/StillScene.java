package dev.thresh.apps.foreground;

import dev.thresh.apps.foreground.Outlines.Kind;
import java.util.List;

/**
 * A first guess at the empty scene: the median of steadied frames, put right where an object stood
 * for most of the time. The low-rank fit starts from it, as it would otherwise learn such objects.
 */
final class StillScene {
  /** Enough frames to see past traffic, for a guess that the fit will refine. */
  private static final int FRAMES = 32;

  /** The frames whose median the others are steadied against. */
  private static final int ROUGH_FRAMES = 7;

  /** A place must look vacated in so many sampled frames; one may be a camouflaged object. */
  private static final int WITNESSES = 2;

  /** An object that stays this many frames, two minutes at 25 a second, has become scenery. */
  static final int PATIENCE = 3000;

  final Picture picture;
  final Picture noise;
  private final Workspaces workspaces;
  private final Picture spare;
  private final Picture[] steadied;

  /** For how many frames each pixel has been hidden by a standing object. */
  private final int[] hiddenFor;

  StillScene(Workspaces workspaces) {
    this.workspaces = workspaces;
    picture = new Picture(workspaces.grid);
    noise = new Picture(workspaces.grid);
    spare = new Picture(workspaces.grid);
    steadied = Picture.array(workspaces.grid, FRAMES);
    hiddenFor = new int[workspaces.grid.pixels];
  }

  /** Starts afresh from a sample of packed frames. */
  void estimate(List<byte[]> sample) {
    int count = Math.min(sample.size(), FRAMES);
    int few = Math.min(count, ROUGH_FRAMES);
    for (int i = 0; i < few; i++) {
      Pose.UNCHANGED.undo(evenly(sample, i, few), spare, steadied[i]);
    }
    Quantiles.median(steadied, few, spare, workspaces.workers);
    var stabiliser = new Stabiliser(spare);
    workspaces.workers.forEach(count, t -> stabiliser.align(evenly(sample, t, count), steadied[t]));
    Quantiles.median(steadied, count, picture, workspaces.workers);
    Noise.estimate(steadied, count, picture, picture, noise, workspaces.workers);
    uncover(count);
  }

  private static byte[] evenly(List<byte[]> sample, int index, int count) {
    return sample.get((2 * index + 1) * sample.size() / (2 * count));
  }

  /** Where frames show that something has left, takes the scene from those frames. */
  private void uncover(int count) {
    Region[] vacated = new Region[count];
    workspaces.forEach(
        count,
        (residual, t) -> {
          residual.frame.copyFrom(steadied[t]);
          residual.background.copyFrom(picture);
          residual.measure(noise);
          vacated[t] = Outlines.find(Kind.VACATED, residual).grown(1);
        });
    int[] witnesses = new int[workspaces.grid.pixels];
    var uncovered = new Region(workspaces.grid);
    for (int t = 0; t < count; t++) {
      for (int pixel : vacated[t].pixels()) {
        witnesses[pixel]++;
        for (int c = 0; c < spare.planes.length; c++) {
          float mean = witnesses[pixel] == 1 ? 0 : spare.planes[c][pixel];
          spare.planes[c][pixel] =
              mean + (steadied[t].planes[c][pixel] - mean) / (float) witnesses[pixel];
        }
        if (witnesses[pixel] == WITNESSES) {
          uncovered.add(pixel);
        }
      }
    }
    picture.copyFrom(spare, uncovered.pixels());
  }

  /** Where the median shows an object that an earlier model did not have, keeps that model. */
  void recall(Background earlier, int framesSince) {
    workspaces.forEach(
        1,
        (residual, _) -> {
          Pose pose = earlier.explain(Scaler.pack(picture), 0, residual).pose();
          restore(Outlines.find(Kind.OBJECT, residual).grown(2), residual, pose, framesSince);
        });
  }

  private void restore(Region standing, Residual earlier, Pose pose, int framesSince) {
    Grid grid = workspaces.grid;
    for (int pixel = 0; pixel < grid.pixels; pixel++) {
      int before = pose.scenePixel(grid, pixel % grid.width, pixel / grid.width);
      hiddenFor[pixel] = standing.has(before) ? hiddenFor[pixel] + framesSince : 0;
      if (hiddenFor[pixel] > 0 && hiddenFor[pixel] <= PATIENCE) {
        for (int c = 0; c < grid.channels; c++) {
          picture.planes[c][pixel] = pose.gain() * earlier.background.planes[c][before];
          noise.planes[c][pixel] = earlier.noise(c, before);
        }
      }
    }
  }
}

package dev.thresh.apps.foreground;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.linalg.blas.Lapack;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The default method. Objects in a sample of frames are inpainted with the background; the leading
 * singular vectors of the result are the time factor; and projecting every pixel onto them gives
 * the basis.
 */
final class SubspaceLearner implements Background.Learner {
  /** Light, sway and sub-pixel shake need a few components; more begin to fit objects. */
  private static final int RANK = 8;

  /** Fewer frames for each component, and the fit would reproduce them, objects and all. */
  private static final int FRAMES_PER_RANK = 5;

  /** Shade within this part of the picture's height of an object is its shadow, and not learned. */
  private static final int SHADOW_DIVISOR = 10;

  /** The standard deviation of normal noise over its mean magnitude. */
  private static final float NORMAL_SPREAD = 1.2533f;

  /** The earlier estimate of a pixel's noise counts as this many frames. */
  private static final float PRIOR_FRAMES = 4;

  private final ResidualPool workspaces;
  private final FrameSample sample;
  private final StillScene scene;
  private final Stack frames;
  private final PixelSet[] objects = new PixelSet[FrameSample.SIZE];
  private @Nullable Subspace latest;

  SubspaceLearner(ResidualPool workspaces, int window, long seed) {
    this.workspaces = workspaces;
    sample = new FrameSample(window, seed);
    scene = new StillScene(workspaces);
    frames = new Stack(workspaces.grid, FrameSample.SIZE);
  }

  @Override
  public Background learn(List<byte[]> window, List<byte[]> later) {
    List<byte[]> packed = sample.update(window);
    int count = packed.size();
    scene.estimate(packed, later);
    if (latest != null) {
      scene.recall(latest, packed, window.size());
    }
    var stabiliser = new Stabiliser(scene.picture);
    Pose[] poses = new Pose[count];
    workspaces.workers.forEach(count, t -> poses[t] = stabiliser.pose(packed.get(t)));
    var noise = new Picture(workspaces.grid);
    noise.copyFrom(scene.noise);
    ObjIntConsumer<Picture> still = (picture, _) -> picture.copyFrom(scene.picture);
    Matrix time = timeFactor(inpaintObjects(packed, poses, still, noise));
    var basis = new Stack(workspaces.grid, time.columns());
    ObjIntConsumer<Picture> fit = (picture, t) -> basis.combine(weights(time, t), picture);
    refit(time, basis);
    // Changes of light and sway hid some objects, which would swell the noise if it were taken now.
    inpaintObjects(packed, poses, fit, noise);
    refit(time, basis);
    measureNoise(count, fit, time.columns(), noise);
    latest = new Subspace(basis, time.columns(), noise);
    return latest;
  }

  /** Fills in the registered frames, with the fit in place of objects; returns them as probed. */
  private Matrix inpaintObjects(
      List<byte[]> packed, Pose[] poses, ObjIntConsumer<Picture> fit, Picture noise) {
    var probe = new Probe(noise);
    int shadowReach = Math.ceilDiv(workspaces.grid.height, SHADOW_DIVISOR);
    Matrix probed = probe.rows(packed.size());
    workspaces.forEach(
        packed.size(),
        (residual, t) -> {
          poses[t].undo(packed.get(t), scene.picture, residual.frame);
          fit.accept(residual.background, t);
          residual.measure(noise);
          // A shake blurs edges away, and the model should learn that.
          PixelSet found =
              poses[t].isShifted() ? residual.objects(Outlines.OWN) : residual.objects();
          PixelSet shadows = residual.dimmed().within(found.grown(shadowReach));
          objects[t] = found.with(shadows).withRim();
          residual.frame.copyFrom(residual.background, objects[t].pixels());
          frames.set(t, residual.frame);
          probe.read(residual.frame, scene.picture, probed, t);
        });
    return probed;
  }

  /** Orthonormal columns, a row for each frame; the first is constant. */
  private Matrix timeFactor(Matrix probed) {
    int count = probed.rows();
    int rank = Math.clamp(count / FRAMES_PER_RANK, 1, Math.min(RANK, probed.columns()));
    Matrix gram = Matrix.zeros(Precision.DOUBLE, count, count);
    Blas.syrk(1, probed.copy(Precision.DOUBLE), 0, gram);
    Matrix found = Lapack.eigen(gram).vectors().columns(0, rank);
    Matrix columns = Matrix.zeros(Precision.DOUBLE, count, 1 + found.columns());
    for (int t = 0; t < count; t++) {
      columns.set(t, 0, 1);
    }
    found.copyTo(columns.columns(1, 1 + found.columns()));
    return Lapack.qr(columns).q();
  }

  /** Projects every pixel onto the time factor, scaled so that the first picture is the mean. */
  private void refit(Matrix time, Stack basis) {
    Matrix scaled = time.copy();
    scaled.buffer().scale(time.get(0, 0), time.rows() * time.columns());
    frames.combine(scaled.transpose(), basis);
  }

  private static float[] weights(Matrix time, int frame) {
    float[] weights = new float[time.columns()];
    for (int k = 0; k < weights.length; k++) {
      weights[k] = (float) (time.get(frame, k) / time.get(0, 0));
    }
    return weights;
  }

  /** Updates the noise to the mean error of the fit where no object hides it. Spoils the frames. */
  private void measureNoise(int count, ObjIntConsumer<Picture> fit, int fitted, Picture noise) {
    workspaces.forEach(
        count,
        (residual, t) -> {
          frames.get(t, residual.frame);
          fit.accept(residual.background, t);
          residual.frame.copyFrom(residual.background, objects[t].pixels());
          residual.frame.distanceFrom(residual.background);
          frames.set(t, residual.frame);
        });
    float[] hidden = PixelSet.count(Arrays.copyOf(objects, count));
    // A fit is closer to its own frames than to others, by the degrees of freedom that it used.
    float[] weights = new float[count];
    Arrays.fill(
        weights, NORMAL_SPREAD * (float) Math.sqrt((double) count / Math.max(1, count - fitted)));
    var errors = new Picture(workspaces.grid);
    frames.combine(weights, errors);
    for (int c = 0; c < noise.planes.length; c++) {
      average(errors.planes[c], (float) count, hidden, noise.planes[c]);
    }
    BackgroundNoise.steady(noise, 1, scene.picture);
  }

  private static void average(float[] errors, float frames, float[] hidden, float[] noise) {
    for (int i = 0; i < noise.length; i++) {
      noise[i] = (errors[i] + PRIOR_FRAMES * noise[i]) / (frames - hidden[i] + PRIOR_FRAMES);
    }
  }
}

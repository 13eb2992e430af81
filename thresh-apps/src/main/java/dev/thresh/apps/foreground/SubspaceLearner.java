package dev.thresh.apps.foreground;

import dev.thresh.apps.foreground.Outlines.Kind;
import dev.thresh.linalg.Lapack;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.solve.RobustTucker;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The default method. Objects are painted out of a sample of frames; {@link RobustTucker} finds how
 * what remains varies in time; and projecting every pixel onto that factor gives the basis.
 */
final class SubspaceLearner implements Background.Learner {
  /** Light, sway and sub-pixel shake need a few components; more begin to fit objects. */
  private static final int RANK = 8;

  /** Fewer frames for each component, and the fit would reproduce them, objects and all. */
  private static final int FRAMES_PER_RANK = 5;

  /** The second round finds the fainter objects, which the first one's rough noise hid. */
  private static final int ROUNDS = 2;

  /** With the objects painted out, the solver has few outliers left to settle. */
  private static final int ITERATIONS = 3;

  /** A frame that is mostly "objects" shows another state of the scene, and is learned whole. */
  private static final double CROWDED = 0.6;

  /** The standard deviation of normal noise over its mean magnitude. */
  private static final float NORMAL_SPREAD = 1.2533f;

  /** The earlier estimate of a pixel's noise counts as this many frames. */
  private static final float PRIOR_FRAMES = 2;

  private final Scratch scratch;
  private final long seed;
  private final FrameSample sample;
  private final StillScene scene;
  private final Picture[] frames;
  private final Region[] objects = new Region[FrameSample.SIZE];
  private @Nullable Subspace latest;

  SubspaceLearner(Scratch scratch, int window, long seed) {
    this.scratch = scratch;
    this.seed = seed;
    sample = new FrameSample(window, seed);
    scene = new StillScene(scratch);
    frames = Picture.array(scratch.grid, FrameSample.SIZE);
  }

  @Override
  public Background learn(List<byte[]> window) {
    List<byte[]> packed = sample.update(window);
    int count = packed.size();
    Pose[] poses = scene.estimate(packed, frames);
    scene.uncover(frames, count);
    if (latest != null) {
      scene.recall(latest, window.size());
    }
    var noise = new Picture(scratch.grid);
    noise.copyFrom(scene.noise);
    Picture[] basis = {};
    ObjIntConsumer<Picture> fit = (picture, _) -> picture.copyFrom(scene.picture);
    for (int round = 0; round < ROUNDS; round++) {
      paintOutObjects(packed, poses, fit, noise);
      Matrix time = timeFactor(count, noise);
      basis = Picture.array(scratch.grid, time.columns());
      fit = fit(time, basis);
      measureNoise(count, fit, basis.length, noise);
    }
    latest = new Subspace(basis, noise);
    return latest;
  }

  private void paintOutObjects(
      List<byte[]> packed, Pose[] poses, ObjIntConsumer<Picture> fit, Picture noise) {
    scratch.forEach(
        packed.size(),
        (residual, t) -> {
          poses[t].undo(packed.get(t), scene.picture, frames[t]);
          residual.frame.copyFrom(frames[t]);
          fit.accept(residual.background, t);
          residual.measure(noise);
          Region found = Outlines.find(Kind.OBJECT, residual);
          boolean crowded = found.area() > CROWDED * scratch.grid.pixels;
          objects[t] = crowded ? new Region(scratch.grid) : found.grown(2);
          frames[t].copyFrom(residual.background, objects[t].pixels());
        });
  }

  /** Orthonormal columns, a row for each frame; the first is constant. */
  private Matrix timeFactor(int count, Picture noise) {
    int rank = Math.clamp(count / FRAMES_PER_RANK, 1, RANK);
    Matrix found =
        RobustTucker.defaults()
            .withRanks(rank, rank)
            .withMaxIterations(ITERATIONS)
            .withSeed(seed)
            .withThreads(1)
            .decompose(Tensor.copyOf(new Probe(noise).read(frames, count, scene.picture)))
            .model()
            .factor(0);
    Matrix columns = Matrix.zeros(Precision.DOUBLE, count, 1 + found.columns());
    for (int t = 0; t < count; t++) {
      columns.set(t, 0, 1);
    }
    found.copyTo(columns.columns(1, 1 + found.columns()));
    return Lapack.qr(columns).q();
  }

  /** Fills in the basis, scaled so that its first picture is the mean; returns each frame's fit. */
  private ObjIntConsumer<Picture> fit(Matrix time, Picture[] basis) {
    double unit = time.get(0, 0);
    scratch.workers.forEach(
        time.columns(), k -> basis[k].combine(frames, row(time.transpose(), k, unit)));
    return (picture, t) -> picture.combine(basis, row(time, t, 1 / unit));
  }

  private static double[] row(Matrix matrix, int row, double factor) {
    double[] values = new double[matrix.columns()];
    for (int i = 0; i < values.length; i++) {
      values[i] = factor * matrix.get(row, i);
    }
    return values;
  }

  /** Updates the noise to the mean error of the fit where no object hides it. Spoils the frames. */
  private void measureNoise(int count, ObjIntConsumer<Picture> fit, int fitted, Picture noise) {
    scratch.forEach(
        count,
        (residual, t) -> {
          fit.accept(residual.background, t);
          frames[t].copyFrom(residual.background, objects[t].pixels());
          frames[t].distanceFrom(residual.background);
        });
    float[] seen = new float[scratch.grid.pixels];
    Arrays.fill(seen, (float) count);
    for (int t = 0; t < count; t++) {
      for (int pixel : objects[t].pixels()) {
        seen[pixel]--;
      }
    }
    // A fit is closer to its own frames than to others, by the degrees of freedom that it used.
    double[] weights = new double[count];
    Arrays.fill(weights, NORMAL_SPREAD * Math.sqrt((double) count / Math.max(1, count - fitted)));
    var errors = new Picture(scratch.grid);
    errors.combine(frames, weights);
    for (int c = 0; c < noise.planes.length; c++) {
      average(errors.planes[c], seen, noise.planes[c]);
    }
    Noise.steady(noise, 1, scene.picture);
  }

  private static void average(float[] errors, float[] seen, float[] noise) {
    for (int i = 0; i < noise.length; i++) {
      noise[i] = (errors[i] + PRIOR_FRAMES * noise[i]) / (seen[i] + PRIOR_FRAMES);
    }
  }
}

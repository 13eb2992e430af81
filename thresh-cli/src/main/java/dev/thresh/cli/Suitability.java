package dev.thresh.cli;

import dev.thresh.io.Layout;
import dev.thresh.io.Metadata;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Diagnostics;
import dev.thresh.model.Doubt;
import dev.thresh.model.Model;
import dev.thresh.sweep.summary.Magnitudes;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.Shape;
import java.util.Arrays;

/** Doubts the split of an input that, by its format, another command serves better. */
final class Suitability {
  /** A picture whose sparse part holds more than this share is not near any low rank. */
  private static final double MOST_OUTLIERS = 0.2;

  /**
   * Nor is one that takes this share of its side as its rank, and still leaves so many outliers.
   */
  private static final double MOST_RANK = 0.12;

  private static final double EDGES = 0.04;

  /** Nor is one whose held-out error is more than this share of its contrast. */
  private static final double MOST_ERROR = 0.2;

  private Suitability() {}

  static <M extends Model> Decomposition<M> judged(Decomposition<M> result, Metadata metadata) {
    Diagnostics diagnostics = result.diagnostics();
    if (Double.isNaN(diagnostics.heldOutError())) {
      return result;
    }
    if (isClip(result.data().shape(), metadata)) {
      return doubted(
          result,
          "this is a clip, and the low-rank part may have learnt what moves, which 'thresh foreground' finds");
    }
    if (metadata.layout() == Layout.PICTURE && isPhotograph(result)) {
      return doubted(
          result,
          "this picture is not of low rank, so its edges pass for outliers; 'thresh repair' mends photographs");
    }
    return result;
  }

  /** Only its file tells a grey picture from a table. What moves in a clip is a patch too. */
  static boolean hasPatches(Shape shape, Metadata metadata) {
    return metadata.layout() == Layout.PICTURE || isClip(shape, metadata);
  }

  private static boolean isClip(Shape shape, Metadata metadata) {
    return metadata.layout() == Layout.FRAMES && (shape.order() == 4 || metadata.frameRate() > 0);
  }

  private static boolean isPhotograph(Decomposition<?> result) {
    Survey survey = Survey.of(result.data());
    var contrast = new Magnitudes();
    Arrays.stream(survey.sample().values()).forEach(value -> contrast.add(value - survey.median()));
    int[] ranks = result.model().ranks();
    Shape shape = result.data().shape();
    boolean detailed = ranks[0] > MOST_RANK * Math.min(shape.length(0), shape.length(1));
    return result.diagnostics().outlierFraction() > (detailed ? EDGES : MOST_OUTLIERS)
        || result.diagnostics().heldOutError() > MOST_ERROR * contrast.quantile(0.5);
  }

  private static <M extends Model> Decomposition<M> doubted(
      Decomposition<M> result, String finding) {
    Diagnostics doubtful =
        result.diagnostics().doubting(new Doubt(Doubt.Kind.WRONG_METHOD, finding));
    return new Decomposition<>(result.model(), doubtful, result.data(), result.split());
  }
}

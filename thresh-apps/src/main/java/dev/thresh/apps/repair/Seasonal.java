package dev.thresh.apps.repair;

import dev.thresh.io.calendar.Folding;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Doubt;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Repairs a timestamped table with its calendar folded, so that other weeks predict a lost day. */
final class Seasonal {
  private Seasonal() {}

  /**
   * Folds, repairs and unfolds.
   *
   * @param marks known damage, of the data's shape
   */
  static Repaired repair(
      Tensor data,
      @Nullable TensorSource marks,
      Folding folding,
      Function<Tensor, Repaired> repair) {
    double[] given = data.toArray();
    double[] usable = given.clone();
    KnownDamage damage = KnownDamage.of(marks, Box.whole(data.shape()));
    Arrays.setAll(
        usable, i -> damage.covers(i) || Double.isInfinite(given[i]) ? Double.NaN : given[i]);
    Tensor folded = folding.fold(Tensor.wrap(usable, data.shape().lengths()));
    Repaired inner = repair.apply(folded);
    // Times may share a place, as when summer time ends, and only the first was judged there.
    double[] judged = folding.unfold(folded).toArray();
    double[] found = folding.unfold(inner.tensor()).toArray();
    Tensor all = inner.uncertainty();
    Tensor uncertainty = all == null ? null : folding.unfold(all);
    Tensor result = data.crop(Box.whole(data.shape()));
    Buffer value = Buffer.zeros(Precision.DOUBLE, 1);
    long replaced = 0;
    long filled = 0;
    for (int i = 0; i < given.length; i++) {
      boolean changes = (Double.isNaN(usable[i]) || judged[i] == given[i]) && found[i] != given[i];
      value.set(0, changes ? found[i] : 0);
      if (changes) {
        result.write(i, value, 0, 1);
        filled += Double.isNaN(given[i]) ? 1 : 0;
        replaced += Double.isNaN(given[i]) ? 0 : 1;
      } else if (uncertainty != null) {
        uncertainty.write(i, value, 0, 1);
      }
    }
    List<Doubt> doubts =
        inner.doubts().stream()
            .map(doubt ->
                new Doubt(doubt.kind(), "with time as " + folding + ", " + doubt.finding()))
            .toList();
    List<Integer> unordered =
        inner.unorderedModes().stream()
            .filter(
                mode -> mode < folding.mode() || mode > folding.mode() + folding.cycles().size())
            .map(mode -> mode < folding.mode() ? mode : mode - folding.cycles().size())
            .toList();
    return new Repaired(
        data,
        result,
        inner.denoised() ? inner.replaced() : replaced,
        filled,
        unordered,
        inner.rounds(),
        inner.settled(),
        inner.denoised(),
        uncertainty,
        doubts);
  }
}

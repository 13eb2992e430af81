package dev.thresh.apps.repair;

import dev.thresh.model.Doubt;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a {@link Repair}.
 *
 * @param input the tensor that was given, unchanged
 * @param tensor a new tensor of the input's shape and type, with no missing or infinite entry; all
 *     the entries that were not replaced or filled have the input's bits
 * @param replaced how many entries were corrupted or marked as damaged, and have a new value
 * @param filled how many entries were missing
 * @param unorderedModes the modes along which neighbours were found to be unrelated
 * @param rounds how often the data was predicted and judged
 * @param settled false if the estimate was still moving when the rounds ran out
 * @param denoised whether dense noise was removed too, so that any entry may have changed
 * @param uncertainty if it was asked for, the standard deviation of each new value in the data's
 *     units, and 0 where an entry was kept
 * @param doubts the reasons not to trust the result
 */
public record Repaired(
    Tensor input,
    Tensor tensor,
    long replaced,
    long filled,
    List<Integer> unorderedModes,
    int rounds,
    boolean settled,
    boolean denoised,
    @Nullable Tensor uncertainty,
    List<Doubt> doubts) {
  /** Copies the lists. */
  public Repaired {
    unorderedModes = List.copyOf(unorderedModes);
    doubts = List.copyOf(doubts);
  }

  /** A view of the input less the result: 0 where nothing changed, and NaN where it was missing. */
  public TensorSource outliers() {
    return new Changes(input, tensor, false);
  }

  /** A view, in unsigned bytes, that is 255 where an entry changed and 0 elsewhere. */
  public TensorSource changed() {
    return new Changes(input, tensor, true);
  }
}

package dev.thresh.model.split;

import dev.thresh.noise.Noise;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a model knows of the data that it was fitted to, and passes on to what is projected on it.
 *
 * @param noise the noise about the model, if its method estimates one for each entry
 * @param doubts the findings that put the model in doubt
 */
public record Calibration(@Nullable Noise noise, List<String> doubts) implements Serializable {
  /** That of a model which was put together by hand. */
  public static final Calibration NONE = new Calibration(null, List.of());

  /** Copies the list. */
  public Calibration {
    doubts = List.copyOf(doubts);
  }
}

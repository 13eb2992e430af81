package dev.thresh.apps.faces;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A face to learn from.
 *
 * @param person who it is
 * @param factors how it was taken, such as "pose" to "left"; the same names for every face
 */
public record LabelledFace(FaceImage image, String person, Map<String, String> factors) {
  /** Copies the factors, in their order. */
  public LabelledFace {
    factors = Collections.unmodifiableMap(new LinkedHashMap<>(factors));
  }
}

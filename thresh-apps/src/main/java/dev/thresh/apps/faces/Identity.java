package dev.thresh.apps.faces;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Who a face is most like, among the people that a model knows.
 *
 * @param score the likeness, from 0 to 1; a stranger gets a name too, with a low score
 * @param factors the likeliest level of each of the model's factors
 */
public record Identity(String person, double score, Map<String, String> factors) {
  /** Copies the factors, in their order. */
  public Identity {
    factors = Collections.unmodifiableMap(new LinkedHashMap<>(factors));
  }
}

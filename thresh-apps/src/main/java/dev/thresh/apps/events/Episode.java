package dev.thresh.apps.events;

import java.util.List;

/**
 * Surprises that belong together.
 *
 * @param parts one for each series, strongest first
 * @param everywhere whether those stand for all the series
 */
record Episode(List<Surprise> parts, boolean everywhere, double score) {
  int from() {
    return parts.stream().mapToInt(Surprise::from).min().orElseThrow();
  }

  int to() {
    return parts.stream().mapToInt(Surprise::to).max().orElseThrow();
  }
}

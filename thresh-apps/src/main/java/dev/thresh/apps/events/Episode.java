package dev.thresh.apps.events;

import java.util.List;

/**
 * Anomalies that belong together.
 *
 * @param parts one for each series, strongest first
 * @param everywhere whether those stand for all the series
 */
record Episode(List<Anomaly> parts, boolean everywhere, double score) {
  int from() {
    return parts.stream().mapToInt(Anomaly::from).min().orElseThrow();
  }

  int to() {
    return parts.stream().mapToInt(Anomaly::to).max().orElseThrow();
  }
}

package dev.thresh.apps.events;

import java.time.LocalDateTime;
import java.util.List;

/**
 * Something that happened: a stretch of time in which some series were not as expected.
 *
 * @param start its first timestamp, on the table's own clock
 * @param end its last
 * @param series their names, the most surprising first
 * @param everywhere whether those are all the series, and there are several
 * @param observed the sum of its values
 * @param expected the sum of what they would have been without it
 * @param score the normal deviate that is as rare, without its sign
 */
public record Event(
    LocalDateTime start,
    LocalDateTime end,
    List<String> series,
    boolean everywhere,
    double observed,
    double expected,
    double score) {
  /** Copies the list. */
  public Event {
    series = List.copyOf(series);
  }

  /** The series' names between semicolons, or "all". */
  public String where() {
    return everywhere ? "all" : String.join("; ", series);
  }
}

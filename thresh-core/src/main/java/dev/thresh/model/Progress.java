package dev.thresh.model;

import java.util.List;

/**
 * The state of a solver after one iteration.
 *
 * @param iteration counted from 1
 * @param change the relative quantity that must fall below the tolerance
 * @param tolerance where {@code change} must get to
 * @param ranks the ranks so far
 */
public record Progress(int iteration, double change, double tolerance, List<Integer> ranks) {
  /** Copies the ranks. */
  public Progress {
    ranks = List.copyOf(ranks);
  }
}

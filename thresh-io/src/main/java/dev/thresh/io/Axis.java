package dev.thresh.io;

import java.util.List;

/**
 * The name of a mode and a label for each of its indices: an index column of a table, or the file
 * names of a folder.
 */
public record Axis(String name, List<String> labels) {
  /** Copies the labels. */
  public Axis {
    labels = List.copyOf(labels);
  }
}

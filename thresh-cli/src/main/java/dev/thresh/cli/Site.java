package dev.thresh.cli;

import dev.thresh.io.Metadata;
import dev.thresh.io.TensorWriter;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Where a decomposition runs: on this machine or on a cluster. */
sealed interface Site extends Closeable permits LocalSite, ClusterSite {
  /** The input. */
  Sweeper data();

  /** What the results should keep of the input. */
  Metadata metadata();

  /** The input's entries, for a solver that needs more than sweeps. */
  TensorSource tensor();

  /** Text that changes whenever the file does. */
  String stamp(Location file) throws IOException;

  /** The folder on this machine to commit the results to. */
  Path folder();

  /** Starts one of the two parts, which is to become this staged file. */
  TensorWriter create(Path staged, Shape shape, ElementType type) throws IOException;

  /** What to add to the summary. */
  Map<String, Object> summary();

  /** Takes the committed results wherever they must go from there. */
  void deliver() throws IOException;
}

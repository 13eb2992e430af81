package dev.thresh.io;

import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Tensor;
import java.util.Optional;

/**
 * What was read from a file.
 *
 * @param tensor read-only if it is a mapping of the file
 * @param endedEarly for a damaged video, why only its first frames are here
 */
public record TensorFile(Tensor tensor, Metadata metadata, Optional<String> endedEarly) {
  /** The attribute of the metadata that holds {@link #readAs()}. */
  public static final String READ_AS = "read_as";

  static final String STORED_TYPE = "stored.type";

  /** A file that was read to its end. */
  public TensorFile(Tensor tensor, Metadata metadata) {
    this(tensor, metadata, Optional.empty());
  }

  /** For a table, a line that says where its header, labels and values were found. */
  public Optional<String> readAs() {
    return Optional.ofNullable(metadata.attributes().get(READ_AS));
  }

  /** The type that the tensor would have had without {@link ReadOptions#missing}. */
  public ElementType storedType() {
    return ElementType.valueOf(
        metadata.attributes().getOrDefault(STORED_TYPE, tensor.type().name()));
  }
}

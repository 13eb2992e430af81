package dev.thresh.io;

import dev.thresh.BadInputException;
import dev.thresh.io.format.Draft;
import dev.thresh.io.format.Extension;
import dev.thresh.io.format.Format;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Path;

/** A file to be written: decides which type it stores, and refuses to lose data unasked. */
final class Destination {
  private static final String REMEDY =
      "; write .npy, .tif or .nii instead, or add --lossy to accept that";

  private final Path file;
  private final WriteOptions options;
  private final Format format;

  Destination(Path file, WriteOptions options) {
    this.file = file;
    this.options = options;
    try {
      format = Formats.of(Extension.of(file));
    } catch (BadInputException unknown) {
      throw refusal(String.valueOf(unknown.getMessage()));
    }
  }

  /** Refuses what no tensor could put right. */
  void checkFormat() {
    if (format.types().isEmpty()) {
      throw refusal("Thresh only reads this format; write .avi or .mkv (lossless), .mp4 or .gif");
    }
    if (format.isLossy() && !options.lossy()) {
      throw refusal("this format's compression alters the values" + REMEDY);
    }
  }

  /** Refuses what no values could put right. */
  void checkRoom(Shape shape, ElementType type) {
    checkFormat();
    try {
      format.checkRoom(shape, type, options.metadata());
    } catch (BadInputException noRoom) {
      throw refusal(String.valueOf(noRoom.getMessage()));
    }
  }

  /** Refuses unless all tensors of a shape and type can be written. */
  void checkAnyValues(Shape shape, ElementType type) {
    checkRoom(shape, type);
    if (!options.lossy() && Narrowing.holdingAll(type, format.types()).isEmpty()) {
      throw wouldAlter(type);
    }
  }

  void write(Tensor tensor) throws IOException {
    checkRoom(tensor.shape(), tensor.type());
    Tensor stored =
        Narrowing.convert(tensor, format, options).orElseThrow(() -> wouldAlter(tensor.type()));
    try (var draft = new Draft(file)) {
      format.write(draft.path(), stored, options);
      draft.publish();
    }
  }

  private BadInputException wouldAlter(ElementType type) {
    return refusal(
        "this format holds " + format.types() + ", which would alter " + type + " values" + REMEDY);
  }

  /** Leaves out the folder, which for a command is a temporary one. */
  private BadInputException refusal(String reason) {
    return new BadInputException(file.getFileName() + ": " + reason);
  }
}

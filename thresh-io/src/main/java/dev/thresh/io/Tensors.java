package dev.thresh.io;

import dev.thresh.BadInputException;
import dev.thresh.io.format.Coding;
import dev.thresh.io.format.Draft;
import dev.thresh.io.format.Extension;
import dev.thresh.io.format.Reading;
import dev.thresh.io.numpy.NpyWriter;
import dev.thresh.io.table.Revision;
import dev.thresh.io.table.TableFolder;
import dev.thresh.io.table.TableFormat;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Reads and writes tensors; the extension chooses the format. Modes come in the order of the
 * format's usual Python reader, and entries keep the type that they have in the file.
 *
 * <p>A file that is damaged, unsupported or too large for memory, and a write that would alter the
 * values, are refused with a {@link BadInputException} that names the file and the remedy. A file
 * appears whole or not at all, and replaces any of the same name.
 */
public final class Tensors {
  private Tensors() {}

  /**
   * Reads a file, or a folder of images or tables. A row-major {@code .npy} is mapped, not copied:
   * its tensor is read-only, and may be larger than memory.
   */
  public static Tensor read(Path file) throws IOException {
    TensorFile read = read(file, ReadOptions.defaults());
    if (read.endedEarly().isPresent()) {
      throw new BadInputException(read.endedEarly().get());
    }
    return read.tensor();
  }

  /** The same, with what the file says about its entries, and the frames left in a cut video. */
  public static TensorFile read(Path file, ReadOptions options) throws IOException {
    String extension = Files.isDirectory(file) ? "" : Extension.of(file);
    return Reading.of(
        file,
        () -> {
          TensorFile read = Formats.toRead(file).read(file, options);
          Tensor values =
              Coding.missing(options.missing())
                  .decode(read.tensor(), options.allocator(), options.workers());
          Metadata metadata = read.metadata().withExtension(extension);
          if (values.type() != read.tensor().type()) {
            metadata = metadata.withAttribute(TensorFile.STORED_TYPE, read.tensor().type().name());
          }
          return new TensorFile(values, metadata, read.endedEarly());
        });
  }

  /** Writes a tensor exactly. */
  public static void write(Path file, TensorSource tensor) throws IOException {
    write(file, tensor, WriteOptions.defaults());
  }

  /**
   * Writes a tensor. A format that lacks its type stores it in another that holds the same values,
   * and alters them only if the options allow.
   */
  public static void write(Path file, TensorSource source, WriteOptions options)
      throws IOException {
    if (source instanceof Tensor tensor) {
      new Destination(file, options).write(tensor);
      return;
    }
    try (TensorWriter writer = create(file, source.shape(), source.type(), options)) {
      Tensor.copy(source, writer, options.workers());
      writer.finish();
    }
  }

  /** Whether both are tables, or a folder of tables and a new folder, as {@link #revise} needs. */
  public static boolean canRevise(Path source, Path target) throws IOException {
    return Files.isDirectory(source)
        ? Extension.of(target).isEmpty() && Formats.toRead(source) instanceof TableFolder
        : TableFormat.EXTENSIONS.containsAll(List.of(Extension.of(source), Extension.of(target)));
  }

  /**
   * Copies a table, with the values of a tensor in place of those that these options read from it.
   * Every other cell keeps its text and its place.
   */
  public static void revise(Path source, ReadOptions options, Tensor tensor, Path target)
      throws IOException {
    if (!canRevise(source, target)) {
      throw new BadInputException(source + " and " + target + " are not both tables");
    }
    try (var draft = new Draft(target)) {
      if (Formats.toRead(source) instanceof TableFolder tables) {
        Revision.write(tables, options, tensor, draft.path());
      } else {
        Revision.write(source, options, tensor, draft.path());
      }
      draft.publish();
    }
  }

  /**
   * Starts a file that is filled piece by piece. A {@code .npy} goes straight to the disk; other
   * formats are gathered by the options' allocator.
   */
  public static TensorWriter create(Path file, Shape shape, ElementType type, WriteOptions options)
      throws IOException {
    if (Extension.of(file).equals(".npy")) {
      return new NpyWriter(file, shape, type);
    }
    var destination = new Destination(file, options);
    destination.checkRoom(shape, type);
    return new GatheringWriter(destination, options.allocator().zeros(shape, type));
  }

  /** Refuses now, before anything is read, a name under which no tensor could be written. */
  public static void checkFormat(Path file, boolean lossy) {
    new Destination(file, WriteOptions.defaults().withLossy(lossy)).checkFormat();
  }

  /** Refuses now, before any work, a file that could not hold every such tensor as asked. */
  public static void checkWritable(Path file, Shape shape, ElementType type, WriteOptions options) {
    new Destination(file, options).checkAnyValues(shape, type);
  }

  /** Whether the format that gave this metadata holds every such tensor exactly. */
  public static boolean holds(Metadata like, Shape shape, ElementType type) {
    try {
      Path file = Path.of("any" + like.extension());
      checkWritable(file, shape, type, WriteOptions.like(like));
      return Extension.of(file).equalsIgnoreCase(like.extension());
    } catch (BadInputException refused) {
      return false;
    }
  }
}

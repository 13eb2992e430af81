package dev.thresh.io;

import dev.thresh.BadInputException;
import dev.thresh.io.format.Draft;
import dev.thresh.io.format.Reading;
import dev.thresh.io.model.Cropping;
import dev.thresh.io.model.ModelArrays;
import dev.thresh.io.model.ModelMetadata;
import dev.thresh.io.model.NoiseArrays;
import dev.thresh.io.numpy.NpzReader;
import dev.thresh.io.numpy.NpzWriter;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Model;
import dev.thresh.model.split.Calibration;
import dev.thresh.tensor.Box;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The content of a {@code model.npz}, which {@code numpy.load} opens too. Every later release reads
 * what this one writes.
 *
 * @param model the low-rank tensor in factored form
 * @param provenance how it was made
 * @param metadata the geometry, labels and frame rate of the data that it was fitted to
 */
public record ModelFile(Model model, Provenance provenance, Metadata metadata) {
  /** The version written, and the newest that is read. It rises when an array changes meaning. */
  public static final int FORMAT_VERSION = 1;

  private static final String VERSION = "format_version";

  /** Writes an application's own arrays beside the model's. */
  @FunctionalInterface
  public interface Appendix {
    /** Adds arrays, whose names should start with the application's. */
    void writeTo(NpzWriter npz) throws IOException;
  }

  /** Reads an application's own arrays. What it throws becomes a refusal that names the file. */
  @FunctionalInterface
  public interface AppendixReader<T> {
    /** Builds the application's model from the file's model and arrays. */
    T readFrom(ModelFile saved, NpzReader npz) throws IOException;
  }

  /** A result's model, with what its input said about itself. */
  public static ModelFile of(Decomposition<?> result, Metadata metadata) {
    return new ModelFile(result.model(), Provenance.of(result), metadata);
  }

  /** The metadata of a box of the model's tensor: its own labels and its own place in space. */
  public Metadata metadataOf(Box box) {
    return Cropping.of(metadata, box);
  }

  /** Saves a result's model. */
  public static void write(Path file, Decomposition<?> result) throws IOException {
    of(result, Metadata.NONE).write(file);
  }

  /** Saves this, whole or not at all, replacing any file of that name. */
  public void write(Path file) throws IOException {
    write(file, _ -> {});
  }

  /** The same, with more arrays. */
  public void write(Path file, Appendix appendix) throws IOException {
    try (var draft = new Draft(file)) {
      try (var npz = new NpzWriter(draft.path())) {
        npz.put(VERSION, FORMAT_VERSION);
        ModelArrays.write(model, npz);
        NoiseArrays.write(model.calibration().noise(), npz);
        provenance.writeTo(npz);
        ModelMetadata.write(metadata, model.shape(), npz);
        appendix.writeTo(npz);
      }
      draft.publish();
    }
  }

  /**
   * Loads a model file, or the {@code model.npz} in a folder of results.
   *
   * @throws BadInputException if it is no model, is damaged, or is of a newer format
   */
  public static ModelFile read(Path file) throws IOException {
    return read(file, (saved, _) -> saved);
  }

  /** The same, with more arrays. */
  public static <T> T read(Path fileOrFolder, AppendixReader<T> appendix) throws IOException {
    Path file = locate(fileOrFolder);
    return Reading.of(
        file,
        () -> {
          try (var npz = open(file)) {
            return read(npz, appendix);
          }
        });
  }

  private static <T> T read(NpzReader npz, AppendixReader<T> appendix) throws IOException {
    checkVersion(npz);
    Model bare = ModelArrays.read(npz);
    Provenance provenance = Provenance.readFrom(npz);
    List<String> doubts = provenance.doubtful() ? provenance.warnings() : List.of();
    Model model = bare.calibrated(new Calibration(NoiseArrays.read(npz, bare.shape()), doubts));
    var saved = new ModelFile(model, provenance, ModelMetadata.read(npz, model.shape()));
    return Reading.byLibrary(() -> appendix.readFrom(saved, npz));
  }

  /** The file that {@link #read} would open. */
  public static Path locate(Path fileOrFolder) {
    return Files.isDirectory(fileOrFolder) ? fileOrFolder.resolve("model.npz") : fileOrFolder;
  }

  private static NpzReader open(Path file) throws IOException {
    try {
      return new NpzReader(file);
    } catch (BadInputException notAnArchive) {
      throw new BadInputException(
          "not a model, or a damaged or truncated one; give the model.npz of 'thresh decompose'",
          notAnArchive);
    }
  }

  private static void checkVersion(NpzReader npz) throws IOException {
    if (!npz.names().contains(VERSION)) {
      throw new BadInputException(
          "not a model, since it has no '" + VERSION + "'; 'thresh decompose' writes one");
    }
    double version = npz.tensor(VERSION).get(0);
    if (version > FORMAT_VERSION) {
      throw new BadInputException(
          "the model has format version %d, newer than this release's %d; upgrade Thresh"
              .formatted((long) version, FORMAT_VERSION));
    }
    if (version != FORMAT_VERSION) {
      throw Reading.damaged("its format version is " + version);
    }
  }
}

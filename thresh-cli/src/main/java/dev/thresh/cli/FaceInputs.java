package dev.thresh.cli;

import dev.thresh.Workers;
import dev.thresh.apps.faces.FaceImage;
import dev.thresh.apps.faces.FaceList;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The arguments of the commands that apply a model to a list of faces. */
final class FaceInputs {
  /** Faces in memory at once: enough that most people have several, which are fitted together. */
  private static final int PORTION = 2048;

  @Parameters(index = "0", paramLabel = "MODEL", description = "From 'thresh faces train'.")
  Path model;

  @Parameters(
      index = "1",
      paramLabel = "LIST",
      description = "A picture, a folder of pictures, or a CSV file with the column file.")
  Path list;

  @Mixin EncodingOption text;
  @Mixin MissingOption missing;

  /** Reads a list, and says how. */
  static FaceList read(Path file, EncodingOption text, MissingOption missing, Console console)
      throws IOException {
    FaceList list = FaceList.read(file, text.encoding());
    console.say(file + ": " + list.readAs());
    return list.withMissing(missing.values);
  }

  /** Receives the faces of consecutive rows. */
  interface Portion {
    void accept(int firstRow, List<FaceImage> faces) throws IOException;
  }

  /** Reads a list of any length a portion at a time. */
  static void forEachPortion(FaceList list, Workers workers, Console console, Portion portion)
      throws IOException {
    int count = list.paths().size();
    for (int from = 0; from < count; from += PORTION) {
      console.progress((double) from / count, from + " of " + count + " faces");
      portion.accept(from, list.images(from, Math.min(count, from + PORTION), workers));
    }
  }
}

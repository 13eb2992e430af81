package dev.thresh.apps.foreground;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.Frame;
import dev.thresh.io.Videos;
import dev.thresh.io.picture.Pictures;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The frames of a video file or of a folder of pictures, one at a time. For one thread. */
public sealed interface Footage extends Closeable permits FolderFootage, VideoFootage {
  /** Opens a video or a folder, whose pictures are decoded ahead on all processors. */
  static Footage open(Path path) throws IOException {
    return open(path, Workers.all());
  }

  /**
   * Opens a video or a folder, whose pictures are taken in natural order of their names.
   *
   * @throws BadInputException if it is neither, or holds no frame
   */
  static Footage open(Path path, Workers workers) throws IOException {
    if (Files.isDirectory(path)) {
      return new FolderFootage(Pictures.list(path), workers.threads());
    }
    if (!Files.exists(path)) {
      throw new NoSuchFileException(path.toString());
    }
    if (!Videos.isVideo(path)) {
      throw new BadInputException(
          path + " is not a video; give a video file, such as .mp4 or .avi, or a folder of frames");
    }
    return new VideoFootage(path);
  }

  /**
   * The next frame, grey or in colour as the first is, and valid until the next call; null after
   * the last that decodes.
   *
   * @throws BadInputException if the first frame is damaged, or a later one has another size
   */
  @Nullable Frame next() throws IOException;

  /**
   * A frame that is still to come, without disturbing {@link #next}; null if it cannot be had. It
   * is valid until the next call, which must ask for a later one.
   */
  @Nullable Frame peek(long index);

  /** Frames a second; NaN if that is not known. */
  double frameRate();

  /** How many frames to expect; -1 if that is not known. */
  long frameCount();

  /** The name of the file that holds a frame; empty in a video file. */
  String nameOf(long index);

  /** After the last frame: if damage cut the footage short, a message that says where. */
  Optional<String> endedEarly();

  @Override
  void close();
}

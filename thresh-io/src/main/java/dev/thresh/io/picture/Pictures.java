package dev.thresh.io.picture;

import dev.thresh.BadInputException;
import dev.thresh.io.Frame;
import dev.thresh.io.PictureReader;
import dev.thresh.io.format.Extension;
import dev.thresh.io.format.NaturalOrder;
import dev.thresh.io.format.Unsupported;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Lists and writes single pictures; a {@link PictureReader} reads them. Thread-safe. */
public final class Pictures {
  /** The extensions of pictures. */
  public static final Set<String> EXTENSIONS =
      Set.of(".png", ".jpg", ".jpeg", ".bmp", ".gif", ".pgm", ".ppm", ".pnm", ".tif", ".tiff");

  private Pictures() {}

  /**
   * The images of a folder in natural order ({@code 2.png} before {@code 10.png}), without hidden
   * files, other files and subfolders.
   *
   * @throws BadInputException if there are none
   */
  public static List<Path> list(Path folder) throws IOException {
    List<String> names = new ArrayList<>();
    String example = "";
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        String name = String.valueOf(file.getFileName());
        if (name.startsWith(".") || Files.isDirectory(file)) {
          continue;
        }
        if (EXTENSIONS.contains(Extension.of(file))) {
          names.add(name);
        } else if (Unsupported.converter(Extension.of(example)).isEmpty()) {
          example = name;
        }
      }
    }
    if (names.isEmpty()) {
      throw Unsupported.folder(folder, example);
    }
    names.sort(NaturalOrder::compare);
    List<Path> pictures = new ArrayList<>();
    for (String name : names) {
      pictures.add(folder.resolve(name));
    }
    return pictures;
  }

  /** A frame as the bytes of a PNG file. */
  public static byte[] png(Frame frame) {
    return Png.encode(frame.pixels(), frame.width(), frame.height(), frame.channels(), Byte.SIZE);
  }

  /** Writes a PNG file straight to its name, replacing any that is there. */
  public static void writePng(Path file, Frame frame) throws IOException {
    Files.write(file, png(frame));
  }
}

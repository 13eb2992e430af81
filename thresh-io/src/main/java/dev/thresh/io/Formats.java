package dev.thresh.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Chooses a format by extension, and loads no class or library of any other. */
final class Formats {
  private Formats() {}

  /** In lower case with its dot, taking in the one before ".gz"; empty if there is none. */
  static String extension(Path file) {
    return extension(String.valueOf(file.getFileName()));
  }

  static String extension(String fileName) {
    String name = fileName.toLowerCase(Locale.ROOT);
    int dot = name.lastIndexOf('.');
    int before = name.endsWith(".gz") ? name.lastIndexOf('.', dot - 1) : -1;
    return dot < 0 ? "" : name.substring(before < 0 ? dot : before);
  }

  /** The format of a file or folder that exists. */
  static Format toRead(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      return of("");
    }
    Format format = extension(file).isEmpty() ? null : find(extension(file));
    if (format == null) {
      throw Unsupported.file(file);
    }
    return format;
  }

  /** The format of an extension; that of none is a folder. */
  static Format of(String extension) {
    Format format = find(extension);
    if (format == null) {
      throw Unsupported.extension(extension);
    }
    return format;
  }

  private static @Nullable Format find(String extension) {
    return switch (extension) {
      case ".npy" -> new NpyFormat();
      case ".npz" -> new NpzFormat();
      case ".nii", ".nii.gz" -> new NiftiFormat(false);
      case ".hdr", ".img", ".hdr.gz", ".img.gz" -> new NiftiFormat(true);
      case ".mat" -> new MatFormat();
      case ".h5", ".hdf5", ".hdf", ".he5" -> new Hdf5Format(false);
      case ".tif", ".tiff", ".btf" -> new TiffFormat();
      case ".csv" -> new CsvFormat(',');
      case ".tsv", ".txt" -> new CsvFormat('\t');
      case ".png" -> PictureFormat.PNG;
      case ".jpg", ".jpeg" -> PictureFormat.JPEG;
      case ".bmp" -> PictureFormat.BMP;
      case ".pgm", ".ppm", ".pnm" -> PictureFormat.NETPBM;
      case "" -> new FolderFormat();
      default -> Videos.EXTENSIONS.contains(extension) ? new VideoFormat(extension) : null;
    };
  }
}

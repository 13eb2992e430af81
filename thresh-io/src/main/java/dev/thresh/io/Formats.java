package dev.thresh.io;

import dev.thresh.io.format.Extension;
import dev.thresh.io.format.Format;
import dev.thresh.io.format.Unsupported;
import dev.thresh.io.matlab.MatFormat;
import dev.thresh.io.netcdf.NetcdfFormat;
import dev.thresh.io.nifti.NiftiFormat;
import dev.thresh.io.numpy.NpyFormat;
import dev.thresh.io.numpy.NpzFormat;
import dev.thresh.io.picture.FolderFormat;
import dev.thresh.io.picture.PictureFormat;
import dev.thresh.io.picture.Pictures;
import dev.thresh.io.table.TableFolder;
import dev.thresh.io.table.TableFormat;
import dev.thresh.io.tiff.TiffFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Chooses a format by extension, and loads no class or library of any other. */
final class Formats {
  private Formats() {}

  /** The format of a file or folder that exists. */
  static Format toRead(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      TableFolder tables = TableFolder.of(file, Pictures.EXTENSIONS);
      return tables.files().isEmpty() ? of("") : tables;
    }
    Format format = Extension.of(file).isEmpty() ? null : find(Extension.of(file));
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
    if (TableFormat.EXTENSIONS.contains(extension)) {
      return new TableFormat(extension);
    }
    return switch (extension) {
      case ".npy" -> new NpyFormat();
      case ".npz" -> new NpzFormat();
      case ".nii", ".nii.gz" -> new NiftiFormat(false);
      case ".hdr", ".img", ".hdr.gz", ".img.gz" -> new NiftiFormat(true);
      case ".mat" -> new MatFormat();
      case ".h5", ".hdf5", ".hdf", ".he5" -> new NetcdfFormat(true);
      case ".nc", ".nc4", ".cdf" -> new NetcdfFormat(false);
      case ".tif", ".tiff", ".btf" -> new TiffFormat();
      case ".png" -> PictureFormat.PNG;
      case ".jpg", ".jpeg" -> PictureFormat.JPEG;
      case ".bmp" -> PictureFormat.BMP;
      case ".pgm", ".ppm", ".pnm" -> PictureFormat.NETPBM;
      case "" -> new FolderFormat();
      default -> Videos.EXTENSIONS.contains(extension) ? new VideoFormat(extension) : null;
    };
  }
}

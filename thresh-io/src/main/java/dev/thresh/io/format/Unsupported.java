package dev.thresh.io.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.thresh.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Refusals of data that Thresh does not read, each saying what to convert it with. */
public final class Unsupported {
  private static final String SUPPORTED =
      ".npy, .npz, .mat, .h5, .nc, .nii, .nii.gz, .tif, .png, .jpg, .bmp, .pgm, .ppm, .mp4, .avi,"
          + " .gif, .csv, .xlsx or a folder of images or tables";

  /** DICOM files often have no extension, but always have "DICM" here. */
  private static final int DICOM_MAGIC_AT = 128;

  private static final byte HDF4_FIRST_BYTE = 0x0e;

  private Unsupported() {}

  public static BadInputException complex(String magnitude) {
    return new BadInputException(
        "complex data is not supported; save its magnitude ("
            + magnitude
            + "), or its real and imaginary parts as one more mode");
  }

  public static BadInputException tiff(String feature) {
    return new BadInputException(
        "TIFF with " + feature + " is not supported; save it again with tifffile or Fiji");
  }

  public static BadInputException hdf5(String feature) {
    return new BadInputException(
        "HDF5 with " + feature + " is not supported; copy the array to a new file with h5py");
  }

  public static BadInputException notHdf5(MemorySegment file) {
    boolean older = file.get(JAVA_BYTE, 0) == HDF4_FIRST_BYTE;
    return new BadInputException(
        older
            ? "HDF4 is not supported; convert it with h4toh5 or gdal_translate"
            : "neither HDF5 nor netCDF; check that its extension matches its content");
  }

  public static BadInputException extension(String extension) {
    return new BadInputException("the extension '" + extension + "' is unknown; use " + SUPPORTED);
  }

  /** The refusal of a file that no format claims. */
  public static BadInputException file(Path file) throws IOException {
    return new BadInputException(
        advice(file).orElse("its format is unknown; convert or rename it to " + SUPPORTED));
  }

  /** The refusal of a folder without images, which holds a file of this name unless it is empty. */
  public static BadInputException folder(Path folder, String example) throws IOException {
    Path file = folder.resolve(example);
    Optional<String> advice = Files.isRegularFile(file) ? advice(file) : Optional.empty();
    return new BadInputException(
        folder
            + ": the folder holds no PNG, JPEG, BMP, GIF, PGM, PPM or TIFF image; "
            + advice.orElse("name the folder that holds the frames themselves"));
  }

  /** How to convert the files that have an extension, if it is a well-known one. */
  public static Optional<String> converter(String extension) {
    return Optional.ofNullable(
        switch (extension) {
          case ".dcm", ".dicom", ".ima" -> "DICOM is not supported; convert it with dcm2niix";
          case ".mgz", ".mgh", ".mnc", ".par", ".rec" -> with("nibabel's nib-convert", "NIfTI");
          case ".nrrd", ".nhdr", ".mha", ".mhd" -> with("SimpleITK or 3D Slicer", "NIfTI");
          case ".czi", ".nd2", ".lif", ".oib" -> with("Fiji or bfconvert", "TIFF");
          case ".webp", ".heic", ".avif", ".jp2", ".psd", ".pbm" -> with("ImageMagick", "PNG");
          case ".xls", ".xlsb", ".xlsm", ".ods", ".numbers" ->
              with("your spreadsheet's Save As", ".xlsx or CSV");
          case ".parquet", ".feather", ".json" -> with("pandas", "CSV");
          case ".grib", ".grb", ".grib2", ".grb2" -> with("cdo or xarray", "netCDF");
          case ".pt", ".pth", ".pkl", ".pickle", ".fits", ".zarr" -> with("numpy.save", ".npy");
          case ".zip", ".tar", ".7z", ".bz2", ".xz", ".zst" -> "unpack the archive first";
          default -> extension.endsWith(".gz") ? "unpack it with gunzip first" : null;
        });
  }

  private static Optional<String> advice(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      String start = new String(in.readNBytes(DICOM_MAGIC_AT + Integer.BYTES), ISO_8859_1);
      return converter(start.startsWith("DICM", DICOM_MAGIC_AT) ? ".dcm" : Extension.of(file));
    }
  }

  private static String with(String tool, String format) {
    return "this format is not supported; convert it to " + format + " with " + tool;
  }
}

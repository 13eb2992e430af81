package dev.thresh.io;

import java.util.List;

/**
 * Where a volume lies in space and time. The fields are those of the NIfTI header.
 *
 * @param version 1 or 2: the header that held them
 * @param pixdim the handedness, then the spacing along each of seven modes
 * @param units {@code xyzt_units}
 * @param timeOffset {@code toffset}
 * @param qformCode what the quaternion maps to; 0 if it is unused
 * @param sformCode what the affine matrix maps to; 0 if it is unused
 * @param transforms 18 numbers: the quaternion's b, c and d, its offset, then the three rows of the
 *     affine matrix
 */
public record NiftiGeometry(
    int version,
    List<Double> pixdim,
    int units,
    double timeOffset,
    int qformCode,
    int sformCode,
    List<Double> transforms) {

  /** Copies the lists. */
  public NiftiGeometry {
    pixdim = List.copyOf(pixdim);
    transforms = List.copyOf(transforms);
  }
}

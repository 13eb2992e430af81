package dev.thresh.io.nifti;

import dev.thresh.BadInputException;
import dev.thresh.io.NiftiGeometry;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.Tensors;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where an Analyze volume lies. The format has no room for that, so SPM found some. */
final class SpmPlacement {
  /** Analyze's "originator", in which SPM keeps the voxel at the origin, counting from 1. */
  private static final int ORIGIN_AT = 253;

  private static final int SPACE = 3;
  private static final int MILLIMETRES = 2;
  private static final int ALIGNED = 2;

  /** The transforms start with a quaternion and its offset, which are not used. */
  private static final int AFFINE = 6;

  private SpmPlacement() {}

  /** By the matrix in a {@code .mat} of the volume's name, or else by the header's origin. */
  static NiftiGeometry of(NiftiHeader header, Path matFile) throws IOException {
    NiftiGeometry spacing = header.geometry();
    double[] affine = Files.isRegularFile(matFile) ? saved(matFile) : null;
    affine = affine == null ? byOrigin(header, spacing.pixdim()) : affine;
    if (affine == null) {
      return spacing;
    }
    List<Double> transforms = new ArrayList<>(Collections.nCopies(AFFINE, 0.0));
    for (int row = 0; row < SPACE * (SPACE + 1); row += SPACE + 1) {
      // NIfTI counts voxels from 0.
      affine[row + SPACE] += affine[row] + affine[row + 1] + affine[row + 2];
      Arrays.stream(affine, row, row + SPACE + 1).forEach(transforms::add);
    }
    return new NiftiGeometry(1, spacing.pixdim(), MILLIMETRES, 0, 0, ALIGNED, transforms);
  }

  /** SPM2's "mat", or SPM99's "M", which leaves out the flip from left to right. */
  private static double @Nullable [] saved(Path file) throws IOException {
    for (String name : List.of("mat", "M")) {
      Tensor matrix;
      try {
        matrix = Tensors.read(file, ReadOptions.defaults().withVariable(name)).tensor();
      } catch (BadInputException notSpms) {
        continue;
      }
      if (matrix.shape().order() > 1
          && matrix.shape().length(0) == 4
          && matrix.shape().length(1) == 4) {
        // A series has a matrix for each volume, of which NIfTI holds the first.
        double[] all = matrix.toArray();
        double[] affine = new double[16];
        Arrays.setAll(
            affine, i -> (i < 4 && name.equals("M") ? -1 : 1) * all[i * (all.length / 16)]);
        return affine;
      }
    }
    return null;
  }

  /** The first mode runs from right to left. An origin far outside is other programs' text. */
  private static double @Nullable [] byOrigin(NiftiHeader header, List<Double> pixdim) {
    Shape shape = header.array().shape();
    double[] affine = new double[16];
    boolean given = false;
    for (int mode = 0; mode < SPACE; mode++) {
      int origin = header.bytes().getShort(ORIGIN_AT + mode * Short.BYTES);
      int length = mode < shape.order() ? shape.length(mode) : 1;
      if (origin <= -length || origin >= 2 * length) {
        return null;
      }
      given |= origin != 0;
      double step = (mode == 0 ? -1 : 1) * pixdim.get(mode + 1);
      affine[mode * (SPACE + 2)] = step;
      affine[mode * (SPACE + 1) + SPACE] = -origin * step;
    }
    return given ? affine : null;
  }
}

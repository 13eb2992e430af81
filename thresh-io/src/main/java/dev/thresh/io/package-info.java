/**
 * Reads and writes tensors in the files that users have. Start at {@link dev.thresh.io.Tensors}, or
 * at {@link dev.thresh.io.ModelFile} for a saved model.
 *
 * <p>Inside, {@code Formats} chooses a {@code Format} by extension, and each format's classes start
 * with its name: Csv, Hdf5, Mat, Nifti, Npy, Npz, Picture, Tiff and Video. They share {@code
 * Reading}, {@code RawArray} and {@code Streams}, and are one package so that those stay private.
 */
@NullMarked
package dev.thresh.io;

import org.jspecify.annotations.NullMarked;

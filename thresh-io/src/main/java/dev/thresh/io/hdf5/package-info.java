/**
 * The HDF5 File Format Specification, as far as arrays need it. What the arrays mean is left to
 * {@code netcdf} and {@code matlab}. Internal: it may change in any release.
 */
@NullMarked
package dev.thresh.io.hdf5;

import org.jspecify.annotations.NullMarked;

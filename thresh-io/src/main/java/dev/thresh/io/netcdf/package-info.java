/**
 * netCDF 3 and 4, with the CF conventions. A plain HDF5 file is read as netCDF 4 whose dimensions
 * have no names. Internal: it may change in any release.
 */
@NullMarked
package dev.thresh.io.netcdf;

import org.jspecify.annotations.NullMarked;

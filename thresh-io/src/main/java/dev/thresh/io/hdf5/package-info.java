/** HDF5. Internal: it may change in any release. */
@NullMarked
package dev.thresh.io.hdf5;

import org.jspecify.annotations.NullMarked;

/**
 * TIFF and BigTIFF, with the conventions of ImageJ, OME and GDAL. Internal: it may change in any
 * release.
 */
@NullMarked
package dev.thresh.io.tiff;

import org.jspecify.annotations.NullMarked;

/** NIfTI and Analyze. Internal: it may change in any release. */
@NullMarked
package dev.thresh.io.nifti;

import org.jspecify.annotations.NullMarked;

/** The arrays of a {@link dev.thresh.io.ModelFile}. Internal: it may change in any release. */
@NullMarked
package dev.thresh.io.model;

import org.jspecify.annotations.NullMarked;

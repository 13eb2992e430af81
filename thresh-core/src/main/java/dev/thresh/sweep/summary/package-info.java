/** Mergeable summaries that several solvers take of the data. */
@NullMarked
package dev.thresh.sweep.summary;

import org.jspecify.annotations.NullMarked;

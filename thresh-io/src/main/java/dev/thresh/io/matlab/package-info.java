/** MATLAB's files. Internal: it may change in any release. */
@NullMarked
package dev.thresh.io.matlab;

import org.jspecify.annotations.NullMarked;

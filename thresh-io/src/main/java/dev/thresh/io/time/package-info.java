/** Timestamps as numbers, and the regular step between them. */
@NullMarked
package dev.thresh.io.time;

import org.jspecify.annotations.NullMarked;

/** Timestamps: reading them, finding their step, and folding them into calendar modes. */
@NullMarked
package dev.thresh.io.calendar;

import org.jspecify.annotations.NullMarked;

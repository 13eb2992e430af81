/** The commands. */
@NullMarked
package dev.thresh.cli;

import org.jspecify.annotations.NullMarked;

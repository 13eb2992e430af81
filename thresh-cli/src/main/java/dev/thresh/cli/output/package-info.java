/** The files that the commands write, and how they come to appear whole or not at all. */
@NullMarked
package dev.thresh.cli.output;

import org.jspecify.annotations.NullMarked;

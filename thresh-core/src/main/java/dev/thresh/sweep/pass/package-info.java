/** The work of one sweep, and the blocks that it visits. */
@NullMarked
package dev.thresh.sweep.pass;

import org.jspecify.annotations.NullMarked;

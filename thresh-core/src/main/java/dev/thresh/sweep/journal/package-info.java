/** The files behind checkpoints. */
@NullMarked
package dev.thresh.sweep.journal;

import org.jspecify.annotations.NullMarked;

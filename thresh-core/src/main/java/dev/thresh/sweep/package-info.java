/** Passes over a tensor's blocks, wherever those live. */
@NullMarked
package dev.thresh.sweep;

import org.jspecify.annotations.NullMarked;

/** A tensor by its modes: unfoldings, and products of one vector a mode. */
@NullMarked
package dev.thresh.tensor.modes;

import org.jspecify.annotations.NullMarked;

/** Tensors, their tiles and their algebra. */
@NullMarked
package dev.thresh.tensor;

import org.jspecify.annotations.NullMarked;

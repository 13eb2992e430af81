/** Robust CP, and the RTD algorithm for symmetric tensors. */
@NullMarked
package dev.thresh.solve.cp;

import org.jspecify.annotations.NullMarked;

/** Robust regression of new samples on the fixed factors of a model. */
@NullMarked
package dev.thresh.solve.projection;

import org.jspecify.annotations.NullMarked;

/** The rule by which a result computes its parts, and the noise that a model keeps. */
@NullMarked
package dev.thresh.model.split;

import org.jspecify.annotations.NullMarked;

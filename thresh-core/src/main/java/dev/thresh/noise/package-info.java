/**
 * The noise model: each entry's variance and weight, what an outlier is, and how both are
 * estimated.
 */
@NullMarked
package dev.thresh.noise;

import org.jspecify.annotations.NullMarked;

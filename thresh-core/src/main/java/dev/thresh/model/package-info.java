/** The values that solvers return. */
@NullMarked
package dev.thresh.model;

import org.jspecify.annotations.NullMarked;

/**
 * The driver under {@code tucker} and {@code cp}: the objective, held-out entries, the choice of
 * ranks, stopping and doubts.
 */
@NullMarked
package dev.thresh.fit;

import org.jspecify.annotations.NullMarked;

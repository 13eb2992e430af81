/** The convex methods: RSTD, the sum of nuclear norms, and the tubal nuclear norm. */
@NullMarked
package dev.thresh.solve.convex;

import org.jspecify.annotations.NullMarked;

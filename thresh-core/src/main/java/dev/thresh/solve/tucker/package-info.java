/** Robust Tucker, the default method, and classical Tucker. */
@NullMarked
package dev.thresh.solve.tucker;

import org.jspecify.annotations.NullMarked;

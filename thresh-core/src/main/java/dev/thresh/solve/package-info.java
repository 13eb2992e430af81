/** One class a method, and what they share. */
@NullMarked
package dev.thresh.solve;

import org.jspecify.annotations.NullMarked;

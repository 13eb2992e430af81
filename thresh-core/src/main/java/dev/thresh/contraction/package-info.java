/** Products of Tucker and CP factors with one tile at a time. */
@NullMarked
package dev.thresh.contraction;

import org.jspecify.annotations.NullMarked;

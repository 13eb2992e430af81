/**
 * Reads and writes tensors in the files that users have. Start at {@link dev.thresh.io.Tensors}.
 */
@NullMarked
package dev.thresh.io;

import org.jspecify.annotations.NullMarked;

/** Element-wise loops, each written once for both precisions, and their buffers. */
@NullMarked
package dev.thresh.linalg.kernel;

import org.jspecify.annotations.NullMarked;

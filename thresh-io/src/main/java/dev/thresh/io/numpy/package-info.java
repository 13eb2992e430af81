/** NumPy's {@code .npy} and {@code .npz}. Internal: it may change in any release. */
@NullMarked
package dev.thresh.io.numpy;

import org.jspecify.annotations.NullMarked;

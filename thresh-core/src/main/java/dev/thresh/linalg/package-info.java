/** BLAS, LAPACK and element-wise kernels: the only native code, and all that knows precisions. */
@NullMarked
package dev.thresh.linalg;

import org.jspecify.annotations.NullMarked;

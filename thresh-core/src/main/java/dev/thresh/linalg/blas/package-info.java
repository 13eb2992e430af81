/** BLAS and LAPACK on OpenBLAS: the only native code. */
@NullMarked
package dev.thresh.linalg.blas;

import org.jspecify.annotations.NullMarked;

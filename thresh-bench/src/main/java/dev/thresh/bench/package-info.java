/** Benchmarks and the papers' experiments. */
@NullMarked
package dev.thresh.bench;

import org.jspecify.annotations.NullMarked;

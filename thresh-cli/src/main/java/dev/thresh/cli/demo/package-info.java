/** The data that the demo generates, and the picture that it makes of its results. */
@NullMarked
package dev.thresh.cli.demo;

import org.jspecify.annotations.NullMarked;

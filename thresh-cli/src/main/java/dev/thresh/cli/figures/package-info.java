/** The pictures and charts of the report, made from a bounded sample of a tensor of any size. */
@NullMarked
package dev.thresh.cli.figures;

import org.jspecify.annotations.NullMarked;

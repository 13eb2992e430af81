/** The HTML report, drawn from a bounded sample of a tensor of any size. */
@NullMarked
package dev.thresh.cli.report;

import org.jspecify.annotations.NullMarked;

/** What every layer shares: refusals, threads and the memory budget. */
@NullMarked
package dev.thresh;

import org.jspecify.annotations.NullMarked;

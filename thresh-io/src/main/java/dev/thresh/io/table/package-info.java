/** Tables of text. Internal: it may change in any release. */
@NullMarked
package dev.thresh.io.table;

import org.jspecify.annotations.NullMarked;

/** What the families of formats share. Internal: it may change in any release. */
@NullMarked
package dev.thresh.io.format;

import org.jspecify.annotations.NullMarked;

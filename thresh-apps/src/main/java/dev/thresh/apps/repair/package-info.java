/** Finds corrupted entries and replaces them, and missing ones: start at {@link Repair}. */
@NullMarked
package dev.thresh.apps.repair;

import org.jspecify.annotations.NullMarked;

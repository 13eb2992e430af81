/** Checks that a job fits in the heap, and reuse of workspaces. */
@NullMarked
package dev.thresh.memory;

import org.jspecify.annotations.NullMarked;

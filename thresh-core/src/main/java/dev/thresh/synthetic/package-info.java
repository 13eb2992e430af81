/** Problems with a known answer, for trying, testing and timing. */
@NullMarked
package dev.thresh.synthetic;

import org.jspecify.annotations.NullMarked;

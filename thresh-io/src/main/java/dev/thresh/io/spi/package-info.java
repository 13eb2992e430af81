/** The services that thresh-video and thresh-spark provide. */
@NullMarked
package dev.thresh.io.spi;

import org.jspecify.annotations.NullMarked;

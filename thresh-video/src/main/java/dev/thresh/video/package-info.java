/** Provides {@link dev.thresh.io.Videos} with FFmpeg. */
@NullMarked
package dev.thresh.video;

import org.jspecify.annotations.NullMarked;

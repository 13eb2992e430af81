/**
 * Background subtraction: what moves in a video of any length. Start at {@link
 * dev.thresh.apps.foreground.Foreground}.
 */
@NullMarked
package dev.thresh.apps.foreground;

import org.jspecify.annotations.NullMarked;

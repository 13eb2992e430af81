/**
 * Reads and writes tensors in the files that users have. Start at {@link dev.thresh.io.Tensors}, or
 * at {@link dev.thresh.io.ModelFile} for a saved model.
 *
 * <p>{@code Formats} chooses a {@code Format} by extension. Each family of formats has an internal
 * package below this one, and {@code format} holds what they share.
 */
@NullMarked
package dev.thresh.io;

import org.jspecify.annotations.NullMarked;

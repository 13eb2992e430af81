/** Face recognition and cleaning with a robust Tucker model: start at {@link FaceTrainer}. */
@NullMarked
package dev.thresh.apps.faces;

import org.jspecify.annotations.NullMarked;

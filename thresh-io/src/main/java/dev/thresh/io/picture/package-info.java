/** PNG, JPEG, BMP and Netpbm, and folders of pictures. Internal: it may change in any release. */
@NullMarked
package dev.thresh.io.picture;

import org.jspecify.annotations.NullMarked;

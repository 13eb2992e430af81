/**
 * The Java side of the Python package, and no API for anything else. Python owns every large array
 * and passes its address; what goes back is numbers, text, lists and maps.
 */
@NullMarked
package dev.thresh.cli.python;

import org.jspecify.annotations.NullMarked;

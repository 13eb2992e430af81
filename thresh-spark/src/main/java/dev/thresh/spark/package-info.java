/** Sweeps on Apache Spark, over files that Hadoop's file API can read. */
@NullMarked
package dev.thresh.spark;

import org.jspecify.annotations.NullMarked;

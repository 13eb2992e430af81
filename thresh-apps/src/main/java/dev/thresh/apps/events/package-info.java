/**
 * From a table with timestamps to a ranked list of what happened; start at {@link
 * dev.thresh.apps.events.Events}. {@code Panel} lays the rows out, {@code BaselineFit} learns what
 * is usual for each series, {@code Detector} scans the departures from it, and {@code Joining}
 * makes events of what it finds.
 */
@NullMarked
package dev.thresh.apps.events;

import org.jspecify.annotations.NullMarked;

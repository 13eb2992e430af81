/**
 * Tables of text, and spreadsheets. {@code Rows} gives the cells, {@code Head} finds the header and
 * what each column holds, {@code Body} reads the columns, {@code Roles} chooses those that are
 * modes, and {@code Pivot} lays the values out. Internal: it may change in any release.
 */
@NullMarked
package dev.thresh.io.table;

import org.jspecify.annotations.NullMarked;

package dev.thresh.cli.report;

import java.util.List;

/**
 * A titled table for a report, which shows its first 300 rows.
 *
 * @param note a sentence on how to read it; may be empty
 * @param rows of text and numbers; a fraction is rounded, and NaN is left blank
 */
public record DataTable(
    String title, String note, List<String> columns, List<? extends List<?>> rows) {}

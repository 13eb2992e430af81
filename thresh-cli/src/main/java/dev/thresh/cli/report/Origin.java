package dev.thresh.cli.report;

import java.nio.file.Path;

/**
 * Where a report comes from.
 *
 * @param input the file that it is about
 * @param command the line that reproduces it
 * @param version the program and its release
 * @param warnings those of the run, which go on growing until the report is written
 */
public record Origin(Path input, String command, String version, Warnings warnings) {}

package dev.thresh.cli.report;

import java.nio.file.Path;

/**
 * Where a report comes from.
 *
 * @param input the file that it is about
 * @param command the line that reproduces it
 * @param version the program and its release
 */
public record Origin(Path input, String command, String version) {}

package dev.thresh.cli;

import picocli.CommandLine.Option;

/** The option of the commands that write a report unasked. */
class NoReportOption {
  @Option(names = "--no-report", description = "Skip report.html.")
  boolean noReport;
}

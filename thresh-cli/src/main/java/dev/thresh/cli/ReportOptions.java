package dev.thresh.cli;

import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of the commands that illustrate a folder of results. */
final class ReportOptions {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(names = "--no-report", description = "Skip report.html.")
  boolean noReport;

  @Option(names = "--no-previews", description = "Skip the preview pictures and videos.")
  boolean noPreviews;
}

package dev.thresh.cli;

import dev.thresh.cli.output.ResultFolder;
import dev.thresh.cli.report.Origin;
import java.io.IOException;
import picocli.CommandLine.Option;

/** The options of the commands that illustrate a folder of results. */
final class ReportOptions extends NoReportOption {
  @Option(names = "--no-previews", description = "Skip the preview pictures and videos.")
  boolean noPreviews;

  void illustrate(ResultFolder folder, Origin origin) throws IOException {
    if (!noReport) {
      folder.addReport(origin);
    }
    if (!noPreviews) {
      folder.addPreviews();
    }
  }
}

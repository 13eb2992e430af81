package dev.thresh.cli;

import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The option of the commands that write a folder of results. */
final class FolderOption {
  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "DIR",
      description = "The folder for the results.")
  Path path;
}

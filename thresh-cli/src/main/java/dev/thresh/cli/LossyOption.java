package dev.thresh.cli;

import picocli.CommandLine.Option;

/** The option of the commands that write a tensor in a format of the user's choice. */
final class LossyOption {
  @Option(names = "--lossy", description = "Allow a format that alters the values, such as JPEG.")
  boolean allowed;
}

package dev.thresh.cli;

import picocli.CommandLine.Command;

@Command(name = "foreground", hidden = true)
final class ForegroundCommand {}

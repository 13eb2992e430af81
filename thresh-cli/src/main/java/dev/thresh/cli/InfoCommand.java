package dev.thresh.cli;

import picocli.CommandLine.Command;

@Command(name = "info", hidden = true)
final class InfoCommand {}

package dev.thresh.cli;

import picocli.CommandLine.Command;

@Command(name = "repair", hidden = true)
final class RepairCommand {}

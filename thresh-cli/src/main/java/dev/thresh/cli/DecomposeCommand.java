package dev.thresh.cli;

import picocli.CommandLine.Command;

@Command(name = "decompose", hidden = true)
final class DecomposeCommand {}

package dev.thresh.cli;

import picocli.CommandLine.Command;

@Command(name = "reconstruct", hidden = true)
final class ReconstructCommand {}

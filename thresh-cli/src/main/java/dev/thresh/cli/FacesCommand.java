package dev.thresh.cli;

import picocli.CommandLine.Command;

@Command(name = "faces", hidden = true)
final class FacesCommand {}

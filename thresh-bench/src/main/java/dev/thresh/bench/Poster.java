package dev.thresh.bench;

import picocli.CommandLine.Command;

@Command(name = "poster")
final class Poster {}

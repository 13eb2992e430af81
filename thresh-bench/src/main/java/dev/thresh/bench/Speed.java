package dev.thresh.bench;

import picocli.CommandLine.Command;

@Command(name = "speed")
final class Speed {}

package dev.thresh.bench;

import picocli.CommandLine.Command;

@Command(name = "recovery")
final class Recovery {}

package dev.thresh.bench;

import picocli.CommandLine.Command;

@Command(name = "curtain")
final class Curtain {}

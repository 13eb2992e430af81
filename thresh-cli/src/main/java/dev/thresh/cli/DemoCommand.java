package dev.thresh.cli;

import picocli.CommandLine.Command;

@Command(name = "demo", hidden = true)
final class DemoCommand {}

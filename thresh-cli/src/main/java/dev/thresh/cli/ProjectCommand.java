package dev.thresh.cli;

import picocli.CommandLine.Command;

@Command(name = "project", hidden = true)
final class ProjectCommand {}

package dev.thresh.bench;

import picocli.CommandLine.Command;

@Command(name = "table1")
final class Table1 {}

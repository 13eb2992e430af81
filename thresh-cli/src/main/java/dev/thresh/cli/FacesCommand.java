package dev.thresh.cli;

import picocli.CommandLine.Command;

@Command(
    name = "faces",
    description = "Learns faces under varying pose and light, names them and removes shadows.",
    subcommands = {FacesTrainCommand.class, FacesIdentifyCommand.class, FacesCleanCommand.class},
    footer = {
      "",
      "Example:",
      "  thresh faces train known.csv -o faces.npz",
      "  thresh faces identify faces.npz new.csv -o names.csv"
    })
final class FacesCommand {}

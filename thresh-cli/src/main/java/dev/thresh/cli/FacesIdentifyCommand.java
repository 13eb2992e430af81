package dev.thresh.cli;

import dev.thresh.apps.faces.FaceList;
import dev.thresh.apps.faces.FaceModel;
import dev.thresh.apps.faces.Identity;
import dev.thresh.cli.output.Outputs;
import dev.thresh.io.table.CsvWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "identify",
    description = {
      "Names the person and the factors of each face in a list.",
      "If the list has a column person, also says how many answers agree with it."
    },
    footer = {"", "Example:", "  thresh faces identify faces.npz new.csv -o names.csv"})
final class FacesIdentifyCommand implements Callable<Integer> {
  @Mixin FaceInputs in;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "OUT",
      description = "The CSV file to write: file, person, score and the factors.")
  Path out;

  @Option(
      names = "--plain",
      description = "Use the paper's plain multilinear projection, which is far less accurate.")
  boolean plain;

  @Mixin CommonOptions common;

  private int labelled;
  private int agreeing;

  @Override
  public Integer call() throws IOException {
    FaceList list = FaceInputs.read(in.list, in.text, in.missing, common.console());
    List<Path> inputs = new ArrayList<>(list.paths());
    inputs.addAll(List.of(in.list, in.model));
    try (Console console = common.console();
        Outputs outputs = common.outputs(inputs)) {
      Path file = outputs.file(out);
      FaceModel model = FaceModel.read(in.model, common.workers());
      try (var csv = new CsvWriter(file)) {
        List<String> header = new ArrayList<>(List.of("file", "person", "score"));
        model.factors().forEach(factor -> header.add(factor.name()));
        csv.row(header);
        FaceInputs.forEachPortion(
            list,
            common.workers(),
            console,
            (first, faces) ->
                write(
                    csv,
                    list,
                    first,
                    plain ? model.identifyPlainly(faces) : model.identify(faces)));
      }
      outputs.commit();
      console.say("named " + list.paths().size() + " faces in " + out + agreement());
      return Exit.OK;
    }
  }

  private void write(CsvWriter csv, FaceList list, int first, List<Identity> identities) {
    int row = first;
    for (Identity identity : identities) {
      List<Object> cells =
          new ArrayList<>(List.of(list.file(row), identity.person(), (float) identity.score()));
      cells.addAll(identity.factors().values());
      csv.row(cells);
      labelled += list.person(row).isEmpty() ? 0 : 1;
      agreeing += list.person(row).equalsIgnoreCase(identity.person()) ? 1 : 0;
      row++;
    }
  }

  private String agreement() {
    return labelled == 0
        ? ""
        : String.format(
            Locale.ROOT,
            "; %d of %d (%.1f%%) agree with the list",
            agreeing,
            labelled,
            100.0 * agreeing / labelled);
  }
}

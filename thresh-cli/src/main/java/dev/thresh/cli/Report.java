package dev.thresh.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.thresh.cli.figures.Chart;
import dev.thresh.cli.figures.Figures;
import dev.thresh.cli.figures.Ranking;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Model.CommandSpec;

/**
 * A page that needs no other file and no network. Its words are written here, escaped; its script
 * draws the figures from this record as JSON, and puts their labels in as text.
 *
 * @param finding a sentence or two on what was found
 * @param facts short figures by their names
 * @param parts what to call the input and its two parts
 * @param course charts of how the run went
 */
record Report(
    String finding,
    List<String> warnings,
    Map<String, String> facts,
    List<String> parts,
    Figures figures,
    List<Chart> course,
    List<Ranking> rankings) {
  private static final String SLOT_START = "{{";
  private static final String SLOT_END = "}}";

  /** Writes the page about {@code input}, which {@code command} has just processed. */
  void write(Path file, Path input, CommandSpec command) throws IOException {
    Path name = input.toAbsolutePath().normalize().getFileName();
    String template = resource("report.html");
    try (Writer out = Files.newBufferedWriter(file)) {
      int done = 0;
      for (int start; (start = template.indexOf(SLOT_START, done)) >= 0; ) {
        int end = template.indexOf(SLOT_END, start);
        out.write(template, done, start - done);
        switch (template.substring(start + SLOT_START.length(), end)) {
          case "name" -> out.write(escape(Objects.toString(name, input.toString())));
          case "finding" -> out.write(escape(finding));
          case "command" -> out.write(escape(commandLine(command)));
          case "version" -> out.write(escape(Main.version()));
          case "data" -> Json.embed(out, this);
          case String asset -> out.write(resource(asset));
        }
        done = end + SLOT_END.length();
      }
      out.write(template, done, template.length() - done);
    }
  }

  /** A share, with more digits where one decimal would round it to nothing. */
  static String percent(double share) {
    double percent = 100 * share;
    return percent > 0 && percent < 0.1
        ? String.format(Locale.ROOT, "%.1g%%", percent)
        : Math.round(10 * percent) / 10.0 + "%";
  }

  /** A quantity to three significant digits. */
  static String number(double value) {
    return value == 0 ? "0" : String.format(Locale.ROOT, "%.3g", value);
  }

  /** The command as typed, and forced because its results now exist. */
  private static String commandLine(CommandSpec command) {
    var typed = new Invocation(command.root().commandLine().getParseResult().originalArgs());
    return typed
        .with(typed.words().contains("--force") ? List.of() : List.of("--force"))
        .toString();
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&#39;");
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = Objects.requireNonNull(Report.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}

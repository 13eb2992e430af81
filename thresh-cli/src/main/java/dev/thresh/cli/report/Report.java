package dev.thresh.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * A page that needs no other file and no network. Its words are written here, escaped; its script
 * draws the figures from this record as JSON, and puts their labels in as text.
 *
 * @param finding a sentence or two on what was found
 * @param facts short figures by their names
 * @param parts what to call the input and its two parts
 * @param masked whether the last part is a mask, not a difference
 * @param course charts of how the run went
 */
record Report(
    String finding,
    List<String> warnings,
    Map<String, String> facts,
    List<String> parts,
    boolean masked,
    Figures figures,
    List<Chart> course,
    List<Ranking> rankings) {
  private static final String SLOT_START = "{{";
  private static final String SLOT_END = "}}";

  void write(Path file, Origin origin) throws IOException {
    Path input = origin.input();
    Path name = input.toAbsolutePath().normalize().getFileName();
    String template = resource("report.html");
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      int done = 0;
      for (int start; (start = template.indexOf(SLOT_START, done)) >= 0; ) {
        int end = template.indexOf(SLOT_END, start);
        write(out, template.substring(done, start));
        String slot = template.substring(start + SLOT_START.length(), end);
        switch (slot) {
          case "name" -> write(out, escape(Objects.toString(name, input.toString())));
          case "finding" -> write(out, escape(finding));
          case "command" -> write(out, escape(origin.command()));
          case "version" -> write(out, escape(origin.version()));
          case "data" -> Json.embed(out, this);
          default -> write(out, resource(slot));
        }
        done = end + SLOT_END.length();
      }
      write(out, template.substring(done));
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

  private static void write(OutputStream out, String text) throws IOException {
    out.write(text.getBytes(UTF_8));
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

package dev.thresh.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.thresh.model.Doubt;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A page that needs no other file and no network. Its script draws it from this record as JSON, and
 * puts all text in as text.
 *
 * @param finding a sentence or two on what was found
 * @param facts short figures by their names
 * @param findings what comes before the pictures
 * @param details what comes after them
 */
record Report(
    String finding,
    Map<String, String> facts,
    List<Section> findings,
    @Nullable Viewer viewer,
    List<Section> details) {
  private static final String SLOT_START = "{{";
  private static final String SLOT_END = "}}";

  /** A reason for care: a doubt has a next step, and a note has none. */
  record Warning(String finding, String nextStep) {}

  /** All that the script is given. */
  record Content(Report report, List<Warning> warnings, List<ModeLabels> modes) {}

  /** {@code names} may be null if nothing on the page runs along a mode. */
  void write(Path file, Origin origin, @Nullable Names names) throws IOException {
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
          case "data" -> Json.embed(out, content(origin.warnings(), names));
          default -> write(out, resource(slot));
        }
        done = end + SLOT_END.length();
      }
      write(out, template.substring(done));
    }
  }

  private Content content(Warnings run, @Nullable Names names) {
    List<Warning> warnings = new ArrayList<>();
    for (Doubt doubt : run.doubts()) {
      warnings.add(new Warning(doubt.finding(), doubt.nextStep()));
    }
    for (String note : run.notes()) {
      warnings.add(new Warning(note, ""));
    }
    List<Chart> charts = new ArrayList<>();
    for (List<Section> sections : List.of(findings, details)) {
      for (Section section : sections) {
        charts.addAll(section.charts());
      }
    }
    List<Excerpt> excerpts = viewer == null ? List.of() : viewer.excerpts();
    return new Content(
        this, warnings, names == null ? List.of() : ModeLabels.of(names, excerpts, charts));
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

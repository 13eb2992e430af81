package dev.thresh.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown page of the manual, named by its path from the project's root. */
record Page(String name, String text) {
  /** Maven runs tests in their module's folder, and other runners in the root. */
  static final Path ROOT = Path.of(Files.exists(Path.of("thresh-cli")) ? "." : "..");

  private static final Pattern WORD = Pattern.compile("'([^']*)'|\"([^\"]*)\"|(\\S+)");

  static Page read(String name) throws IOException {
    return new Page(name, Files.readString(ROOT.resolve(name)));
  }

  static List<Page> all() throws IOException {
    List<Page> pages = new ArrayList<>();
    try (Stream<Path> top = Files.list(ROOT);
        Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
      Stream<Path> files = Stream.concat(top, docs);
      for (Path file : files.filter(each -> each.toString().endsWith(".md")).sorted().toList()) {
        pages.add(read(ROOT.relativize(file).toString()));
      }
    }
    return pages;
  }

  List<String> blocks(String language) {
    return firstGroups("(?ms)^```" + language + "$(.*?)^```", text);
  }

  /** The calls of thresh in its shell blocks, up to any comment, pipe or redirection. */
  List<Invocation> commands() {
    String script = String.join("\n", blocks("sh")).replace("\\\n", " ");
    return firstGroups("(?m)^(?:\\./)?thresh ([^#|>&\\n]*)", script).stream()
        .map(Page::words)
        .toList();
  }

  static Invocation words(String line) {
    return new Invocation(
        WORD.matcher(line).results().map(word -> word.group().replaceAll("['\"]", "")).toList());
  }

  /** The targets of its links and pictures that are within the project. */
  List<String> links() {
    return firstGroups("]\\((?!https?:)([^)\\s]+)\\)", text.replaceAll("(?s)```.*?```|`.*?`", ""));
  }

  /** What may follow # in a link to this page. */
  List<String> anchors() {
    return firstGroups("(?m)^#+ (.*)", text).stream()
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static List<String> firstGroups(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }

  @Override
  public String toString() {
    return name;
  }
}

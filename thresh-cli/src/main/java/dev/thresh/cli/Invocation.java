package dev.thresh.cli;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The words that follow {@code thresh} on a command line. */
record Invocation(List<String> words) {
  /** Splits a command at its spaces; a word that starts with @ names a file in the folder. */
  static Invocation in(Path folder, String command) {
    List<String> words = new ArrayList<>();
    for (String word : command.split(" ", -1)) {
      words.add(word.startsWith("@") ? folder.resolve(word.substring(1)).toString() : word);
    }
    return new Invocation(words);
  }

  /** This with more options, which go before any "--". */
  Invocation with(List<String> options) {
    List<String> longer = new ArrayList<>(words);
    longer.addAll(words.contains("--") ? words.indexOf("--") : words.size(), options);
    return new Invocation(longer);
  }

  /** Runs it in this process, and returns its exit status. */
  int run(PrintWriter out, PrintWriter err) {
    return Main.run(out, err, words.toArray(new String[0]));
  }

  /** The whole command, quoted for a POSIX shell. */
  @Override
  public String toString() {
    var line = new StringJoiner(" ").add("thresh");
    for (String word : words) {
      line.add(word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'");
    }
    return line.toString();
  }
}

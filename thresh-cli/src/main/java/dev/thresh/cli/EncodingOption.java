package dev.thresh.cli;

import dev.thresh.BadInputException;
import java.nio.charset.Charset;
import picocli.CommandLine.Option;

/** The option of every command that reads a table or a list. */
final class EncodingOption {
  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "That of a table that is not UTF-8, such as windows-1252.")
  String name = "UTF-8";

  Charset encoding() {
    try {
      return Charset.forName(name.replaceFirst("(?i)^latin-", "latin"));
    } catch (IllegalArgumentException unknown) {
      throw new BadInputException(
          "--encoding '%s' is unknown; use a name such as windows-1252, Shift_JIS or UTF-16LE"
              .formatted(name),
          unknown);
    }
  }
}

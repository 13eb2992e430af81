package dev.thresh.cli;

import dev.thresh.BadInputException;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;

/** A file named on the command line: one of this machine's, or a URI that only a cluster reads. */
record Location(String text, @Nullable Path local) {
  static final class Converter implements ITypeConverter<Location> {
    @Override
    public Location convert(String text) {
      if (!text.contains("://")) {
        return new Location(text, Path.of(text));
      }
      URI uri = URI.create(text);
      return new Location(text, "file".equals(uri.getScheme()) ? Path.of(uri) : null);
    }
  }

  Path path() {
    if (local == null) {
      throw new BadInputException(text + ": a URI needs --spark; or copy the file to this machine");
    }
    return local;
  }

  URI uri() {
    return local == null ? URI.create(text) : local.toAbsolutePath().toUri();
  }

  /** What to call it in a report. */
  Path name() {
    return local == null ? Path.of(uri().getPath()) : local;
  }

  @Override
  public String toString() {
    return text;
  }
}

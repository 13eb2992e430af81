package dev.thresh.cli;

import dev.thresh.BadInputException;
import dev.thresh.cli.output.Outputs;
import dev.thresh.tensor.Allocator;
import dev.thresh.tensor.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that works on tensors larger than memory. */
final class MemoryOptions {
  /** What the launcher's scale-options accepts too: it is there that the JVM gets its limits. */
  private static final String SIZE = "(\\d{1,6}(?:\\.\\d{1,3})?) ?([mgt])i?b?";

  /** Java and OpenBLAS take half of this before any data is read. */
  private static final double LEAST_BYTES = 200e6;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      description = "A cap on the process's own memory, such as 500m or 8g; the rest goes to disk.")
  @Nullable String memory;

  @Option(
      names = "--scratch",
      paramLabel = "DIR",
      description = "Where to keep what does not fit in memory. Default: the output's disk.")
  @Nullable Path scratch;

  /** Allocates in memory while there is room, and then on the disk of an output file or folder. */
  Allocator allocator(Path output) {
    Scratch allocator = Scratch.in(scratchFolder(output));
    return memory == null ? allocator : allocator.withMemory((long) (bytes(memory) / 2));
  }

  /** Not the system's temporary folder, which is often small or itself in memory. */
  private Path scratchFolder(Path output) {
    if (scratch == null) {
      Path near = Outputs.nearestExisting(output);
      return Files.isDirectory(near) ? near : near.resolveSibling("");
    }
    if (!Files.isDirectory(scratch) || !Files.isWritable(scratch)) {
      throw new BadInputException("--scratch " + scratch + ": name a folder that can be written");
    }
    return scratch;
  }

  private static double bytes(String size) {
    Matcher parts = Pattern.compile(SIZE).matcher(size.toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new BadInputException("--memory " + size + ": give a size such as 500m or 8g");
    }
    double unit = 1e6 * Math.pow(1000, "mgt".indexOf(parts.group(2)));
    double bytes = Double.parseDouble(parts.group(1)) * unit;
    if (bytes < LEAST_BYTES) {
      throw new BadInputException(
          "--memory " + size + " is too little to run in; give 200m or more");
    }
    return bytes;
  }
}

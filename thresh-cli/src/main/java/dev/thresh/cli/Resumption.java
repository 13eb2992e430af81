package dev.thresh.cli;

import dev.thresh.sweep.Checkpoint;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Where a command's checkpoint lies, and what ties it to its input and options. */
record Resumption(DecomposeFiles files, Site site, CommandSpec command) {
  private static final String PREFIX = ".thresh-checkpoint-";
  private static final String GRACE_PROPERTY = "thresh.checkpoint.after";

  /** What may differ in a resumed run: options that change no sweep, and names that are stamped. */
  private static final Set<String> FREE_OPTIONS =
      Set.of(
          "--resume",
          "--force",
          "--quiet",
          "--debug",
          "--threads",
          "--memory",
          "--scratch",
          "--spark",
          "--no-report",
          "--no-previews",
          "--output",
          "--mask");

  Checkpoint open(boolean resume, Console console) throws IOException {
    Path file = file();
    var checkpoint = new Checkpoint(site.data(), file, this::job, console::warn);
    Integer grace = Integer.getInteger(GRACE_PROPERTY);
    if (grace != null) {
      checkpoint.savingAfter(Duration.ofSeconds(grace));
    }
    if (resume) {
      console.say(
          checkpoint.resume()
              ? "resuming from " + file
              : "found no checkpoint; starting from the beginning");
    } else if (Files.exists(file)) {
      console.say("starting from the beginning; --resume would go on from " + file);
    }
    return checkpoint;
  }

  /**
   * The output folder must not appear before its results, so this lies in the nearest folder that
   * exists, or in the one that was nearest when an earlier run began.
   */
  private Path file() {
    Path workplace = files.workplace().toAbsolutePath().normalize();
    String output = files.out.local() == null ? files.out.text() : workplace.toString();
    String name = PREFIX.concat(Integer.toHexString(output.hashCode()));
    for (Path folder = workplace; folder != null; folder = folder.getParent()) {
      if (Files.exists(folder.resolve(name))) {
        return folder.resolve(name);
      }
    }
    return Outputs.nearestExisting(workplace).resolve(name);
  }

  private String job() {
    Set<String> job = new TreeSet<>();
    job.add("version " + Main.class.getPackage().getImplementationVersion());
    for (OptionSpec option : command.commandLine().getParseResult().matchedOptions()) {
      if (!FREE_OPTIONS.contains(option.longestName())) {
        job.add(option.longestName() + option.stringValues());
      }
    }
    try {
      job.add("input " + site.stamp(files.in));
      job.add(files.mask == null ? "" : "mask " + site.stamp(files.mask));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return job.toString();
  }
}

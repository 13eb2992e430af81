package dev.thresh.cli;

import dev.thresh.cli.output.Outputs;
import dev.thresh.model.Decomposition;
import dev.thresh.solve.Solver;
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

/** Solves with a checkpoint: where that lies, and what ties it to the input and the options. */
record Resumption(DecomposeFiles files, Site site, CommandSpec command, Console console) {
  private static final String PREFIX = ".thresh-checkpoint-";

  /** Seconds before the first save, for those who know that their runs are killed early. */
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

  Decomposition<?> solve(Solver<?, ?> solver, boolean resume) throws IOException {
    Integer grace = Integer.getInteger(GRACE_PROPERTY);
    Path file = file();
    try (var checkpoint = new Checkpoint(site.data(), file, this::job, console::warn)) {
      if (grace != null) {
        checkpoint.savingAfter(Duration.ofSeconds(grace));
      }
      announce(file, resume, resume && checkpoint.resume());
      return solver.decompose(checkpoint);
    }
  }

  /** Deletes what was saved for this output, once the results are safe. */
  void forget() throws IOException {
    Checkpoint.delete(file());
  }

  private void announce(Path file, boolean asked, boolean found) {
    if (found) {
      console.say("resuming from " + file);
    } else if (asked) {
      console.say("found no checkpoint; starting from the beginning");
    } else if (Files.exists(file)) {
      console.say("starting from the beginning; --resume would go on from " + file);
    }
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

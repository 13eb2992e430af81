package dev.thresh.cli;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The command in a process of its own, which can be killed or given limits. */
final class Child {
  private final List<String> limits = new ArrayList<>();
  private final List<String> options = new ArrayList<>();
  private final ProcessBuilder builder = new ProcessBuilder().redirectErrorStream(true);

  record Ended(int status, String said) {
    static Ended of(Process process) throws IOException, InterruptedException {
      String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      return new Ended(process.waitFor(), said);
    }
  }

  Child(Path folder) {
    builder.directory(folder.toFile());
    builder.environment().putAll(Map.of("OPENBLAS_NUM_THREADS", "1", "LC_ALL", "C"));
  }

  Child withOption(String jvmOption) {
    options.add(jvmOption);
    return this;
  }

  Child withCache(Path cache) {
    builder.environment().put("XDG_CACHE_HOME", cache.toString());
    return this;
  }

  /** Writes fail past this size in any file, as they do on a full disk. */
  Child withLargestFile(int kibibytes) {
    limits.addAll(List.of("bash", "-c", "ulimit -f " + kibibytes + " && exec \"$@\"", "bash"));
    return this;
  }

  Process start(String arguments) throws IOException {
    List<String> command = new ArrayList<>(limits);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "--enable-native-access=ALL-UNNAMED",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData"));
    command.addAll(options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(arguments.split(" ", -1)));
    return builder.command(command).start();
  }

  Ended run(String arguments) throws IOException, InterruptedException {
    return Ended.of(start(arguments));
  }
}

package dev.thresh.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * What a command took, from its start to its exit.
 *
 * @param peakBytes its own memory, without mapped files; 0 where there is no {@code /proc}
 */
record Timing(double seconds, long peakBytes) {
  static Timing of(List<String> command) throws IOException, InterruptedException {
    long start = System.nanoTime();
    Process process =
        new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    long peak = 0;
    while (!process.waitFor(20, TimeUnit.MILLISECONDS)) {
      peak = Math.max(peak, ownBytes(process));
    }
    // 3 says that the results were written but the solver had not converged.
    if (process.exitValue() != 0 && process.exitValue() != 3) {
      throw new IOException(command + " exited with " + process.exitValue());
    }
    return new Timing((double) (System.nanoTime() - start) * 1e-9, peak);
  }

  private static long ownBytes(Process process) {
    try {
      for (String line : Files.readAllLines(Path.of("/proc/" + process.pid() + "/status"))) {
        if (line.startsWith("RssAnon:")) {
          return 1024 * Long.parseLong(line.replaceAll("\\D", ""));
        }
      }
    } catch (IOException gone) {
      // It has just exited, or this is not Linux.
    }
    return 0;
  }
}

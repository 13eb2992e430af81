package dev.thresh.io.format;

import dev.thresh.Workers;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A numbered task that reads or writes a file. */
@FunctionalInterface
public interface Task {
  void run(int number) throws IOException;

  /** As {@link Workers#forEach}, passing on a task's exception as it was. */
  static void forEach(Workers workers, int count, Task task) throws IOException {
    try {
      workers.forEach(
          count,
          number -> {
            try {
              task.run(number);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }
}

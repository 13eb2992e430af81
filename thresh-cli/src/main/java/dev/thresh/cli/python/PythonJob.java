package dev.thresh.cli.python;

import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Work on a thread of its own. Python handles a signal only between its own statements, so it waits
 * in short steps, and may cancel.
 */
public final class PythonJob {
  /** What is to be done; it may tell the job how far it is. */
  @FunctionalInterface
  interface Work {
    Object run(PythonJob job) throws Exception;
  }

  private final CountDownLatch done = new CountDownLatch(1);
  private final Thread thread;
  private volatile String status = "";
  private @Nullable Object result;
  private @Nullable Throwable failure;

  PythonJob(Work work) {
    thread = Thread.ofPlatform().daemon().name("thresh-job").unstarted(() -> run(work));
  }

  private void run(Work work) {
    try {
      result = work.run(this);
    } catch (Throwable thrown) {
      failure = thrown;
    } finally {
      done.countDown();
    }
  }

  /** Separate from making the job, so that no work begins before Python can cancel it. */
  public void start() {
    thread.start();
  }

  /** Whether the work has ended, or never began, after waiting so long at most. */
  public boolean hasEnded(long milliseconds) throws InterruptedException {
    return thread.getState() == Thread.State.NEW || done.await(milliseconds, TimeUnit.MILLISECONDS);
  }

  /** Asks the work to end. It may use its arrays until it has. */
  public void cancel() {
    thread.interrupt();
  }

  /** How far the work is, in words. */
  public String status() {
    return status;
  }

  /** What the work returned or threw, once it has ended. */
  public Object result() throws Throwable {
    if (failure != null) {
      throw failure;
    }
    return Objects.requireNonNull(result);
  }

  void report(String status) {
    this.status = status;
  }

  void reportShare(double share) {
    report(String.format(Locale.ROOT, "%.0f%%", 100 * share));
  }
}

package dev.thresh;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs numbered tasks on several threads, the caller's among them. Calls may be nested or
 * concurrent. Interrupting the caller interrupts every task and ends the call with a {@link
 * CancellationException}, and no task is still running when a call returns or throws.
 *
 * @param threads how many tasks run at once, at most
 */
public record Workers(int threads) {
  private static final Executor POOL =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().name("thresh-", 1).factory());

  /** Refuses fewer than one thread. */
  public Workers {
    if (threads < 1) {
      throw new BadInputException("threads must be at least 1, not " + threads);
    }
  }

  /** One thread for each processor. */
  public static Workers all() {
    return new Workers(Runtime.getRuntime().availableProcessors());
  }

  /** Throws {@link CancellationException} if this thread is interrupted, and leaves it so. */
  public static void checkCancelled() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("interrupted");
    }
  }

  /** Runs tasks 0 to {@code count - 1}; the first failure stops the rest and is rethrown. */
  public void forEach(int count, IntConsumer task) {
    var next = new AtomicInteger();
    var failure = new AtomicReference<@Nullable Throwable>();
    Runnable drain =
        () -> {
          try {
            for (int i; failure.get() == null && (i = next.getAndIncrement()) < count; ) {
              checkCancelled();
              task.accept(i);
            }
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          }
        };
    var crew = new Crew(Math.max(0, Math.min(threads, count) - 1));
    crew.start(drain);
    drain.run();
    crew.await();
    // First, since an interrupt may surface in a task as a closed channel.
    checkCancelled();
    if (failure.get() instanceof RuntimeException e) {
      throw e;
    }
    if (failure.get() instanceof Error e) {
      throw e;
    }
  }

  /** Runs tasks 0 to {@code count - 1}, and returns their results in that order. */
  public <S> List<S> map(int count, IntFunction<S> task) {
    List<S> results = new ArrayList<>(Collections.nCopies(count, null));
    forEach(count, i -> results.set(i, task.apply(i)));
    return results;
  }

  /**
   * Runs at least one task and merges the results strictly in task order, so that rounding does not
   * depend on the number of threads. {@code merge} may change and return its first argument.
   */
  public <S> S reduce(int count, IntFunction<S> task, BinaryOperator<S> merge) {
    var ordered = new OrderedMerge<S>(merge);
    forEach(count, i -> ordered.add(i, task.apply(i)));
    return ordered.total();
  }

  /** The pool's threads that work for one call. */
  private static final class Crew {
    private final Set<Thread> working = new HashSet<>();
    private int unfinished;
    private boolean cancelled;

    Crew(int size) {
      unfinished = size;
    }

    void start(Runnable work) {
      for (int left = unfinished; left > 0; left--) {
        POOL.execute(() -> {
          enter();
          try {
            work.run();
          } finally {
            leave();
          }
        });
      }
    }

    private synchronized void enter() {
      working.add(Thread.currentThread());
      if (cancelled) {
        Thread.currentThread().interrupt();
      }
    }

    /** The pool clears a thread's interrupt before its next task. */
    private synchronized void leave() {
      working.remove(Thread.currentThread());
      unfinished--;
      notifyAll();
    }

    /** Waits for all of them, and passes on an interrupt of the caller, who keeps it too. */
    synchronized void await() {
      while (unfinished > 0) {
        try {
          wait();
        } catch (InterruptedException _) {
          cancelled = true;
          working.forEach(Thread::interrupt);
        }
      }
      if (cancelled) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Merges each result as soon as its turn comes, so that few are alive at once. */
  private static final class OrderedMerge<S> {
    private final BinaryOperator<S> merge;
    private final Map<Integer, S> waiting = new HashMap<>();
    private int turn;
    private @Nullable S total;

    OrderedMerge(BinaryOperator<S> merge) {
      this.merge = merge;
    }

    synchronized void add(int task, S result) {
      waiting.put(task, result);
      for (S ready; (ready = waiting.remove(turn)) != null; turn++) {
        total = total == null ? ready : merge.apply(total, ready);
      }
    }

    synchronized S total() {
      return Objects.requireNonNull(total, "no task was run");
    }
  }
}

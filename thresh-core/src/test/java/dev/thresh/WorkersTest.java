package dev.thresh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CancellationException;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class WorkersTest {
  private final Workers workers = new Workers(5);

  @Test
  void resultsMergeInTaskOrder() {
    assertThat(workers.reduce(200, task -> task + ",", String::concat))
        .isEqualTo(
            IntStream.range(0, 200).mapToObj(task -> task + ",").collect(Collectors.joining()));
  }

  @Test
  void callsMayNest() {
    var count = new AtomicInteger();
    workers.forEach(20, _ -> workers.forEach(20, _ -> count.incrementAndGet()));
    assertThat(count).hasValue(400);
  }

  @Test
  void aFailureOnAnyThreadReachesTheCallerAsItIs() {
    var failure = new BadInputException("task 7");
    assertThatThrownBy(() ->
            workers.forEach(
                100,
                task -> {
                  if (task == 7) {
                    throw failure;
                  }
                }))
        .isSameAs(failure);
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void interruptingTheCallerInterruptsTheOtherThreads() {
    Thread caller = Thread.currentThread();
    var running = new Phaser(3);
    var interrupted = new AtomicInteger();
    assertThatThrownBy(() ->
            workers.forEach(
                3,
                _ -> {
                  if (running.arriveAndAwaitAdvance() > 0
                      && caller.equals(Thread.currentThread())) {
                    caller.interrupt();
                  }
                  while (!Thread.currentThread().isInterrupted()) {
                    LockSupport.park();
                  }
                  interrupted.incrementAndGet();
                }))
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(interrupted).hasValue(3);
    assertThat(workers.map(50, task -> task)).hasSize(50);
  }
}

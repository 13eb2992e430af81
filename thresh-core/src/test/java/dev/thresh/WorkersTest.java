package dev.thresh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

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
}

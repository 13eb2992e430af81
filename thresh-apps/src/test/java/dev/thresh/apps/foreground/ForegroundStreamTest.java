package dev.thresh.apps.foreground;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.thresh.BadInputException;
import dev.thresh.io.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class ForegroundStreamTest {
  private static final int WINDOW = 32;

  private final Clip clip = new Clip();
  private final Foreground foreground = Foreground.defaults().withWindow(WINDOW).withThreads(3);

  @Test
  void givesTheSameResultsInOrderOnAnyNumberOfThreads() {
    List<Separation> one = clip.separate(foreground.withThreads(1));
    List<Separation> many = clip.separate(foreground);
    assertThat(many).hasSize(clip.frames);
    for (int t = 0; t < clip.frames; t++) {
      assertThat(many.get(t).index()).isEqualTo(t);
      assertThat(many.get(t).mask().pixels()).isEqualTo(one.get(t).mask().pixels());
      assertThat(many.get(t).background().pixels()).isEqualTo(one.get(t).background().pixels());
    }
  }

  @Test
  void neverFallsMoreThanTwoWindowsBehind() {
    var answered = new AtomicInteger();
    Frame frame = clip.frame(0);
    try (ForegroundStream stream = foreground.open(_ -> answered.incrementAndGet())) {
      for (int pushed = 1; pushed <= 10 * WINDOW; pushed++) {
        stream.push(frame);
        assertThat(pushed - answered.get()).isLessThan(2 * WINDOW);
      }
    }
    assertThat(answered).hasValue(10 * WINDOW);
  }

  @Test
  void passesOnTheConsumersFailureAndGivesNothingAfterIt() {
    List<Long> seen = new ArrayList<>();
    ForegroundStream stream =
        foreground.open(result -> {
          seen.add(result.index());
          throw new ArithmeticException("disk full");
        });
    assertThatThrownBy(
            () -> {
              for (int t = 0; t < 3 * WINDOW; t++) {
                stream.push(clip.frame(t));
              }
            })
        .hasMessage("disk full");
    stream.close();
    assertThat(seen).containsExactly(0L);
  }

  @Test
  void isCancelledByAnInterrupt() {
    ForegroundStream stream = foreground.open(_ -> {});
    stream.push(clip.frame(0));
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> stream.push(clip.frame(1))).isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThatThrownBy(() -> stream.push(clip.frame(1))).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void refusesAFrameOfAnotherSize() {
    try (ForegroundStream stream = foreground.open(_ -> {})) {
      stream.push(clip.frame(0));
      assertThatThrownBy(() -> stream.push(new Frame(2, 2, 1, new byte[4])))
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("frame 1 is 2 x 2");
    }
  }

  @Test
  void refusesAWindowThatCannotFitBeforeAllocatingIt() {
    try (ForegroundStream stream = foreground.withWindow(100_000).open(_ -> {})) {
      var strip = new Frame(2_000_000, 1, 3, new byte[6_000_000]);
      assertThatThrownBy(() -> stream.push(strip)).hasMessageContaining("memory");
    }
  }
}

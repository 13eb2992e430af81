package dev.thresh.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MomentsTest {
  private final Moments moments = new Moments();

  @Test
  void eachSpellOfMovementIsListedOnceThroughFlickerAndJitter() {
    for (int frame = 0; frame < 600; frame++) {
      double spells =
          bump(frame, 100, 0.2)
              + bump(frame, 300, 0.5)
              + bump(frame, 450, 0.05)
              + bump(frame, 550, 0.001);
      moments.add(frame == 305 ? 0 : spells * (frame % 2 == 0 ? 1 : 0.9));
    }
    assertThat(moments.busiest()).containsExactly(300, 100, 450);
    assertThat(moments.start(100)).isBetween(80, 90);
    assertThat(moments.end(100)).isBetween(110, 120);
  }

  @Test
  void aStillVideoHasNone() {
    for (int frame = 0; frame < 20; frame++) {
      moments.add(0);
    }
    assertThat(moments.busiest()).isEmpty();
  }

  private static double bump(int frame, int peak, double height) {
    return height * Math.max(0, 1 - Math.abs(frame - peak) / 40.0);
  }
}

package dev.thresh.apps.foreground;

import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.io.Frame;
import dev.thresh.model.Diagnostics;
import dev.thresh.solve.Solver;
import dev.thresh.solve.convex.Rstd;
import dev.thresh.solve.cp.RobustCp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What counts as foreground. */
class ForegroundTest {
  private static final double GOOD = 0.93;

  private final Clip clip = new Clip();

  private double score() {
    return clip.score(clip.separate(Foreground.defaults()));
  }

  private CleanPlate plateOf(List<Separation> results) {
    var plate = new CleanPlate(clip.frame(0));
    results.forEach(result -> plate.add(clip.frame((int) result.index()), result));
    return plate;
  }

  @ParameterizedTest
  @CsvSource({"72, 54, 3, 100", "72, 54, 1, 100", "245, 171, 3, 50"})
  void findsAPassingObject(int width, int height, int channels, int frames) {
    clip.width = width;
    clip.height = height;
    clip.channels = channels;
    clip.frames = frames;
    assertThat(score()).isGreaterThan(GOOD);
  }

  @Test
  void findsAnObjectThatDiffersOnlyInColour() {
    clip.colour = new int[] {90, 160, 150};
    assertThat(score()).isGreaterThan(GOOD);
  }

  @Test
  void findsAnObjectThatStandsFromTheStartForMostOfTheClip() {
    clip.left = t -> 20 + 4 * Math.max(0, t - 70);
    assertThat(score()).isGreaterThan(GOOD);
  }

  @Test
  void findsAnObjectThatLingersAndIsNeverFarFromItsPlace() {
    clip.left = t -> t < 85 ? 30 + t * 7 % 5 : 44;
    assertThat(score()).isGreaterThan(GOOD);
  }

  @Test
  void findsACrowdThatHidesEveryPlaceForMostOfTheTime() {
    clip.width = 144;
    clip.height = 108;
    clip.spacing = 40;
    clip.left = t -> t;
    assertThat(score()).isGreaterThan(GOOD);
  }

  @Test
  void drawsThePlateBehindACrowdThatHidesNearlyHalfOfEachFrame() {
    clip.width = 144;
    clip.height = 108;
    clip.spacing = 44;
    clip.left = t -> t;
    CleanPlate plate = plateOf(clip.separate(Foreground.defaults()));
    assertThat(clip.errorFromWall(plate.picture())).isLessThan(clip.noise);
  }

  @Test
  void findsAnObjectThatDiffersOnlyInTexture() {
    clip.texture = 0;
    clip.light = (t, x, y) -> clip.isBlock(t, x, y) ? 0.85 + 0.3 * (x / 2 % 2) : 1;
    clip.colour = new int[] {144, 129, 114};
    assertThat(score()).isGreaterThan(0.8);
  }

  @Test
  void findsAPlainObjectOfTheColourOfAPatternedScene() {
    clip.texture = 2;
    clip.colour = new int[] {144, 129, 114};
    assertThat(score()).isGreaterThan(GOOD);
  }

  @Test
  void findsAnObjectThatIsAwayInOnlyTheLastFewFrames() {
    clip.left = t -> t < 94 ? 30 + t * 7 % 3 : Clip.AWAY;
    assertThat(score()).isGreaterThan(GOOD);
  }

  @Test
  void looksAheadForAnObjectThatLingersThroughTheFirstWindows() {
    clip.frames = 130;
    clip.left = t -> t < 90 ? 30 + t * 7 % 3 : Clip.AWAY;
    assertThat(clip.score(clip.separate(Foreground.defaults().withWindow(40)))).isGreaterThan(GOOD);
  }

  @Test
  void takesWhatIsParkedThroughTheFirstWindowForScene() {
    clip.left = t -> t < 60 ? 30 : Clip.AWAY;
    List<Separation> results = clip.separate(Foreground.defaults().withWindow(40));
    assertThat(results.get(20).foregroundShare()).isZero();
    assertThat(results.getLast().foregroundShare()).isZero();
  }

  @Test
  void marksThePlateBehindAnObjectThatNeverQuiteLeaves() {
    clip.frames = 60;
    clip.left = t -> 30 + t / 8;
    clip.light = (t, x, y) -> clip.isBlock(t, x, y) ? 1 + (x - t / 8) / 4 % 2 : 1;
    CleanPlate plate = plateOf(clip.separate(Foreground.defaults()));
    byte[] unseen = plate.unseen().pixels();
    int row = 3 * clip.side() / 2 * clip.width;
    assertThat(Arrays.copyOfRange(unseen, row + 37, row + 43)).containsOnly(255);
    assertThat(Arrays.copyOfRange(unseen, 3 * clip.side() * clip.width, unseen.length))
        .containsOnly(0);
  }

  @Test
  void ignoresASoftShadowOnAPlainFloor() {
    clip.texture = 0;
    clip.light =
        (t, x, y) -> {
          double distance = Math.hypot(x - clip.left.applyAsInt(t) - 6, y - 2 * clip.side() - 4);
          return 1 - 0.25 * Math.exp(-distance * distance / 80);
        };
    assertThat(score()).isGreaterThan(GOOD);
  }

  @Test
  void saysWhereNoFrameShowedTheScene() {
    clip.left = t -> Math.min(t, 50) - clip.side();
    List<Separation> results = clip.separate(Foreground.defaults());
    assertThat(plateOf(results).unseen().pixels()).containsOnly(0);
    CleanPlate late = plateOf(results.subList(60, 100));
    byte[] unseen = late.unseen().pixels();
    for (int i = 0; i < unseen.length; i++) {
      int x = i % clip.width;
      int y = i / clip.width;
      if (clip.isBlock(60, x, y) || Math.abs(x - 43) > 9 || Math.abs(y - 19) > 9) {
        assertThat(unseen[i] != 0).isEqualTo(clip.isBlock(60, x, y));
      }
    }
    assertThat(clip.errorFromWall(late.picture())).isLessThan(clip.noise);
  }

  @Test
  void keepsAnObjectThatPausesForSeveralWindows() {
    clip.frames = 200;
    clip.left = t -> Math.min(30, 2 * t - 70);
    assertThat(clip.score(clip.separate(Foreground.defaults().withWindow(40)))).isGreaterThan(GOOD);
  }

  @Test
  void acceptsAnObjectThatStaysForGood() {
    clip.width = 32;
    clip.height = 32;
    clip.frames = StillScene.ABSORPTION_FRAMES + 3 * Foreground.DEFAULT_WINDOW;
    clip.left = t -> t < 400 ? Clip.AWAY : 10;
    List<Separation> results = clip.separate(Foreground.defaults());
    assertThat(clip.score(results.subList(0, StillScene.ABSORPTION_FRAMES))).isGreaterThan(GOOD);
    assertThat(results.getLast().foregroundShare()).isZero();
  }

  @Test
  void ignoresLightThatDriftsSwitchesAndFlashes() {
    clip.light =
        (t, x, _) -> t == 30 ? 1.2 : (1 + 0.002 * x * Math.sin(t / 9.0)) * (t > 65 ? 0.5 : 1);
    assertThat(score()).isGreaterThan(GOOD);
  }

  @Test
  void ignoresAShakingCamera() {
    clip.sway = (t, _, _) -> new SplittableRandom(t).nextDouble(-3, 3);
    assertThat(score()).isGreaterThan(GOOD);
  }

  @Test
  void ignoresAWavingCurtain() {
    clip.sway = (t, x, y) -> x > 30 ? 0.05 * y * Math.sin(0.4 * t) : 0;
    assertThat(score()).isGreaterThan(GOOD);
  }

  @ParameterizedTest
  @CsvSource({"1", "3"})
  void ignoresShadowsUnlessRaw(int channels) {
    clip.channels = channels;
    clip.light = (t, x, y) -> clip.isBlock(t, x, y - clip.side()) ? 0.6 : 1;
    assertThat(score()).isGreaterThan(GOOD);
    // Shade more than a tenth of the picture from the object may be learned as a change of light.
    byte[] raw = clip.separate(Foreground.defaults().withRawMasks(true)).get(25).mask().pixels();
    for (int y = clip.side(); y < 2 * clip.side() + clip.height / 10; y++) {
      int from = y * clip.width + clip.left.applyAsInt(25);
      assertThat(Arrays.copyOfRange(raw, from, from + clip.side())).containsOnly(255);
    }
  }

  @ParameterizedTest
  @CsvSource({"512", "100", "65"})
  void startsAgainAfterACutAndDrawsTheLongestShot(int window) {
    clip.frames = 200;
    clip.sway = (t, _, y) -> t < 130 ? 0 : 500 + 3 * y;
    List<Separation> results = clip.separate(Foreground.defaults().withWindow(window));
    assertThat(results).extracting(Separation::index).isSorted().hasSize(clip.frames);
    assertThat(clip.score(results)).isGreaterThan(GOOD);
    assertThat(clip.errorFromWall(plateOf(results).picture())).isLessThan(clip.noise);
  }

  @Test
  void ignoresALampThatLightsPartOfTheScene() {
    clip.texture = 0.2;
    clip.light = (t, x, y) -> t >= 55 && x + y < 60 ? 0.35 : 1;
    assertThat(score()).isGreaterThan(GOOD);
  }

  @ParameterizedTest
  @CsvSource({
    "72, 54, 40, 0",
    "72, 54, 40, 8",
    "72, 54, 1, 2",
    "72, 54, 2, 2",
    "1, 1, 20, 2",
    "3, 90, 7, 2"
  })
  void findsNothingInAnEmptyScene(int width, int height, int frames, double noise) {
    clip.width = width;
    clip.height = height;
    clip.frames = frames;
    clip.noise = noise;
    clip.left = _ -> Clip.AWAY;
    assertThat(clip.separate(Foreground.defaults()))
        .hasSize(frames)
        .allSatisfy(result -> assertThat(result.mask().pixels()).containsOnly(0));
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0, 255, 72",
    "255, 0, 0, 72",
    "255, 255, 0, 72",
    "255, 255, 255, 72",
    "0, 0, 255, 4000",
    "255, 0, 0, 60000"
  })
  void keepsPureColours(int red, int green, int blue, int width) {
    int[] colour = {red, green, blue};
    byte[] pixels = new byte[width * 12 * 3];
    for (int i = 0; i < pixels.length; i++) {
      pixels[i] = (byte) colour[i % 3];
    }
    List<Separation> results = new ArrayList<>();
    try (ForegroundStream stream = Foreground.defaults().withWindow(16).open(results::add)) {
      stream.push(new Frame(width, 12, 3, pixels));
    }
    byte[] drawn = results.getFirst().background().pixels();
    for (int c = 0; c < 3; c++) {
      assertThat(drawn[c] & 0xff).isBetween(colour[c] - 2, colour[c] + 2);
    }
  }

  @Test
  void survivesBlackFrames() {
    clip.light = (t, _, _) -> t < 10 ? 0 : 1;
    assertThat(clip.score(clip.separate(Foreground.defaults()).subList(10, 100)))
        .isGreaterThan(GOOD);
  }

  @Test
  void drawsTheBackgroundWithoutTheObject() {
    List<Separation> results = clip.separate(Foreground.defaults());
    assertThat(clip.errorFromWall(clip.frame(25))).isGreaterThan(15);
    assertThat(clip.errorFromWall(results.get(25).background())).isLessThan(clip.noise);
    assertThat(clip.errorFromWall(results.get(25).background(clip.frame(25))))
        .isLessThan(1.1 * clip.noise);
    assertThat(clip.errorFromWall(plateOf(results).picture())).isLessThan(0.5);
  }

  @Test
  void runsThePapersSolversAndTopsUpAShortLastWindow() {
    clip.width = 48;
    clip.height = 32;
    clip.frames = 52;
    clip.left = t -> (t + 20) % 50 * 56 / 50 - 8;
    for (Solver<?, ?> solver :
        List.<Solver<?, ?>>of(Rstd.defaults(), RobustCp.defaults().withRank(1))) {
      List<Diagnostics> solves = new ArrayList<>();
      Foreground papers = Foreground.defaults().withSolver(solver.withTolerance(1e-3), solves::add);
      List<Separation> results = clip.separate(papers.withWindow(50));
      assertThat(solves).hasSize(2);
      assertThat(clip.score(results)).isGreaterThan(0.9);
      assertThat(clip.score(results.subList(50, 52))).isGreaterThan(0.9);
    }
  }
}

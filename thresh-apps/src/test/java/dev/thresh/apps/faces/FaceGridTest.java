package dev.thresh.apps.faces;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.io.Axis;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FaceGridTest {
  /** Face {@code i} is of one shade, {@code i}. */
  private static FaceGrid grid(
      int count, IntFunction<String> person, IntFunction<Map<String, String>> factors) {
    return new FaceGrid(
        IntStream.range(0, count)
            .mapToObj(i -> new LabelledFace(flat(i), person.apply(i), factors.apply(i)))
            .toList());
  }

  private static FaceImage flat(double shade) {
    double[] pixels = new double[10 * 8];
    Arrays.fill(pixels, shade);
    return FaceImage.of(Tensor.wrap(pixels, 10, 8));
  }

  @Test
  void absentCombinationIsMissing() {
    Tensor tensor = grid(8, i -> "p" + i / 3, i -> Map.of("light", "l" + i % 3)).tensor();
    StandIns.fill(tensor).withdrawIfFew();
    assertThat(tensor.shape()).isEqualTo(Shape.of(3, 3, 10, 8));
    assertThat(tensor.get(2, 1, 4, 4)).isEqualTo(5);
    assertThat(tensor.get(2, 2, 4, 4)).isNaN();
  }

  @Test
  void repeatedShotsGetModeWhichOneBusyPersonDoesNotStretch() {
    Tensor tensor = grid(100, i -> "p" + Math.min(i / 2, 4), _ -> Map.of()).tensor();
    assertThat(tensor.shape()).isEqualTo(Shape.of(3, 5, 10, 8));
    assertThat(tensor.get(1, 3, 0, 0)).isEqualTo(7);
  }

  @Test
  void serialNumberIsNoFactor() {
    FaceGrid grid = grid(12, i -> "p" + i / 4, i -> Map.of("id", "#" + i, "light", "l" + i % 4));
    assertThat(grid.factors()).extracting(Axis::name).containsExactly("light");
    assertThat(grid.warnings()).singleElement().asString().contains("'id'");
  }

  @Test
  void onePersonIsRefused() {
    assertThatThrownBy(() -> grid(3, _ -> "only", _ -> Map.of()))
        .hasMessageContaining("two people");
  }

  @Test
  void mostlyAbsentFacesAreGuessedFromTheirLightAndPerson() {
    List<LabelledFace> faces = new ArrayList<>();
    for (int cell = 0; cell < 36; cell++) {
      int person = cell / 6;
      int light = cell % 6;
      if ((person + light) % 3 > 0) {
        FaceImage image = flat((10 + person) * (5 + 2 * light));
        faces.add(new LabelledFace(image, "p" + person, Map.of("light", "l" + light)));
      }
    }
    Tensor tensor = new FaceGrid(faces).tensor();
    StandIns.fill(tensor).withdrawIfFew();
    // Light 1 is listed first, and person 2 has no face under it.
    assertThat(tensor.get(0, 2, 3, 3)).isCloseTo(12 * 7, within(1.0));
  }
}

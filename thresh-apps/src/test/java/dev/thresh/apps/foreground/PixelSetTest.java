package dev.thresh.apps.foreground;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** The bit-parallel operations against pixel-by-pixel definitions. */
class PixelSetTest {
  private static PixelSet random(int width, int height, double share, long seed) {
    var grid = new PixelGrid(width, height, 1);
    var random = new SplittableRandom(seed);
    float[] values = new float[grid.pixels];
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextFloat();
    }
    PixelSet region = PixelSet.above(grid, values, (float) (1 - share));
    assertThat(region.pixels())
        .isEqualTo(
            IntStream.range(0, grid.pixels).filter(i -> values[i] > (float) (1 - share)).toArray());
    return region;
  }

  private static IntStream around(PixelGrid grid, int pixel) {
    return IntStream.range(0, 9)
        .map(k -> grid.nearest(pixel % grid.width + k % 3 - 1, pixel / grid.width + k / 3 - 1));
  }

  @Property(tries = 60, seed = "1")
  void growsAndShrinksByASquare(
      @ForAll @IntRange(min = 1, max = 140) int width,
      @ForAll @IntRange(min = 1, max = 6) int height,
      @ForAll long seed) {
    PixelSet sparse = random(width, height, 0.1, seed);
    PixelSet dense = random(width, height, 0.9, seed);
    PixelGrid grid = sparse.grid;
    assertThat(sparse.grown(1).pixels())
        .isEqualTo(
            IntStream.range(0, grid.pixels)
                .filter(i -> around(grid, i).anyMatch(sparse::has))
                .toArray());
    assertThat(dense.shrunk(1).pixels())
        .isEqualTo(
            IntStream.range(0, grid.pixels)
                .filter(i -> around(grid, i).allMatch(dense::has))
                .toArray());
  }

  @Property(tries = 60, seed = "2")
  void blobsAreTheConnectedParts(
      @ForAll @IntRange(min = 1, max = 70) int width,
      @ForAll @IntRange(min = 1, max = 9) int height,
      @ForAll long seed) {
    PixelSet region = random(width, height, 0.6, seed);
    int[] lowest = IntStream.range(0, width * height).toArray();
    for (int[] before = {}; !Arrays.equals(before, lowest); ) {
      before = lowest.clone();
      for (int i : region.pixels()) {
        lowest[i] =
            around(region.grid, i)
                .filter(j -> region.has(j) && (j / width == i / width || j % width == i % width))
                .map(j -> lowest[j])
                .min()
                .orElseThrow();
      }
    }
    List<Blob> blobs = Blob.of(region);
    assertThat(blobs.stream().mapToInt(Blob::area).sum()).isEqualTo(region.area());
    for (Blob blob : blobs) {
      int label = lowest[blob.pixels()[0]];
      assertThat(Arrays.stream(blob.pixels()).sorted().toArray())
          .isEqualTo(Arrays.stream(region.pixels()).filter(i -> lowest[i] == label).toArray());
    }
  }
}

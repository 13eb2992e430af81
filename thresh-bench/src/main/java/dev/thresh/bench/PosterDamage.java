package dev.thresh.bench;

import dev.thresh.synthetic.PlantedCp;
import dev.thresh.tensor.Tensor;
import java.util.List;

/** The kinds of corruption in the poster's experiments, each with a level that is varied. */
enum PosterDamage {
  SCATTERED("Scattered errors", "corrupted entries, %", List.of(5, 20, 35, 50)),
  BLOCK_LENGTH("5 blocks", "block length, % of n", List.of(10, 20, 30, 40, 50)),
  BLOCK_COUNT("Blocks of 30% of n", "blocks", List.of(2, 5, 10, 15, 20));

  private static final int FIXED_COUNT = 5;
  private static final int FIXED_LENGTH = 30;

  private final String title;
  private final String axis;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<Integer> levels;

  PosterDamage(String title, String axis, List<Integer> levels) {
    this.title = title;
    this.axis = axis;
    this.levels = levels;
  }

  String title() {
    return title;
  }

  String axis() {
    return axis;
  }

  List<Integer> levels() {
    return levels;
  }

  /** Adds errors of up to rank / n^1.5, which is about the size of the cube's own entries. */
  Tensor apply(PlantedCp planted, Tensor cube, int rank, int level) {
    int n = cube.shape().length(0);
    double size = rank / Math.pow(n, 1.5);
    return switch (this) {
      case SCATTERED -> planted.scattered(cube, level / 100.0, size);
      case BLOCK_LENGTH -> planted.blocks(cube, FIXED_COUNT, n * level / 100, size);
      case BLOCK_COUNT -> planted.blocks(cube, level, n * FIXED_LENGTH / 100, size);
    };
  }
}

package dev.thresh.apps.faces;

import dev.thresh.BadInputException;
import dev.thresh.io.Axis;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Lays faces out as a tensor: a mode for each factor, one for repeated shots if they are usual, one
 * for the person, then rows and columns. A combination that has no face is missing.
 */
final class FaceGrid {
  /** Large faces are reduced to keep the tensor to this many entries, and training to a minute. */
  private static final double MOST_ENTRIES = 1 << 23;

  /** A tensor with fewer of its faces present than this is nearly all guesswork. */
  private static final double LEAST_FILLED = 0.01;

  private final List<LabelledFace> faces;
  private final List<Axis> factors = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final Axis people;

  FaceGrid(List<LabelledFace> faces) {
    this.faces = faces;
    people = axis("person", LabelledFace::person);
    if (people.labels().size() < 2) {
      throw new BadInputException("training needs the faces of at least two people");
    }
    for (LabelledFace face : faces) {
      if (!face.factors().keySet().equals(faces.getFirst().factors().keySet())) {
        throw new BadInputException("every face needs the same factors, not " + face.factors());
      }
    }
    for (String name : faces.getFirst().factors().keySet()) {
      factors.add(axis(name, face -> face.factors().getOrDefault(name, "")));
    }
    dropFalseFactors();
  }

  private Axis axis(String name, Function<LabelledFace, String> level) {
    return new Axis(name, faces.stream().map(level).distinct().toList());
  }

  /** Lists often carry a serial number or a note, which would multiply the tensor's size. */
  private void dropFalseFactors() {
    while (!factors.isEmpty()) {
      Axis longest = factors.stream().max(Comparator.comparingInt(FaceGrid::length)).orElseThrow();
      double cells = length(people);
      for (Axis factor : factors) {
        cells *= length(factor);
      }
      if (2 * length(longest) <= faces.size() && faces.size() >= LEAST_FILLED * cells) {
        return;
      }
      factors.remove(longest);
      warnings.add(
          "'%s' is not used as a factor: too few faces share each of its %d values"
              .formatted(longest.name(), length(longest)));
    }
  }

  private static int length(Axis axis) {
    return axis.labels().size();
  }

  List<Axis> factors() {
    return factors;
  }

  Axis people() {
    return people;
  }

  List<String> warnings() {
    return warnings;
  }

  /** Each person's faces, in the order of {@link #people}. */
  List<List<FaceImage>> byPerson() {
    return List.copyOf(grouped(LabelledFace::person).values());
  }

  private <K> Map<K, List<FaceImage>> grouped(Function<LabelledFace, K> key) {
    return faces.stream()
        .collect(
            Collectors.groupingBy(
                key,
                LinkedHashMap::new,
                Collectors.mapping(LabelledFace::image, Collectors.toList())));
  }

  Tensor tensor() {
    Map<List<Integer>, List<FaceImage>> cells = grouped(this::cell);
    int[] counts = cells.values().stream().mapToInt(List::size).sorted().toArray();
    // A few combinations with very many shots must not stretch the mode for all.
    int shots = Math.min(counts[counts.length - 1], 2 * counts[counts.length / 2] - 1);
    List<Integer> lengths = new ArrayList<>(factors.stream().map(FaceGrid::length).toList());
    if (shots > 1) {
      lengths.add(shots);
    }
    lengths.add(length(people));
    Shape grid = shapeOf(lengths);
    Shape size = size(grid.size());
    lengths.addAll(List.of(size.length(0), size.length(1)));
    Tensor tensor = Tensor.zeros(shapeOf(lengths), Precision.SINGLE);
    int pixels = (int) size.size();
    Buffer missing = Buffer.zeros(Precision.SINGLE, pixels);
    missing.fill(Double.NaN, pixels);
    for (long cell = 0; cell < grid.size(); cell++) {
      tensor.write(cell * pixels, missing, 0, pixels);
    }
    cells.forEach((cell, images) -> {
      int[] index = new int[grid.order()];
      Arrays.setAll(index, mode -> mode < factors.size() ? cell.get(mode) : cell.getLast());
      for (int shot = 0; shot < Math.min(shots, images.size()); shot++) {
        if (shots > 1) {
          index[factors.size()] = shot;
        }
        tensor.write(grid.offset(index) * pixels, images.get(shot).at(size).buffer(), 0, pixels);
      }
    });
    return tensor;
  }

  /** The index of each factor's level, and then of the person. */
  private List<Integer> cell(LabelledFace face) {
    List<Integer> cell = new ArrayList<>();
    for (Axis factor : factors) {
      cell.add(factor.labels().indexOf(face.factors().get(factor.name())));
    }
    cell.add(people.labels().indexOf(face.person()));
    return cell;
  }

  /** That of the middle face, unless that is too large. */
  private Shape size(long cells) {
    List<Shape> sizes =
        faces.stream()
            .map(face -> face.image().size())
            .sorted(Comparator.comparingLong(Shape::size))
            .toList();
    double pixels =
        Math.clamp(MOST_ENTRIES / (double) cells, Ridges.SIDE * Ridges.SIDE, FaceImage.MOST_PIXELS);
    return FaceImage.reduced(sizes.get(sizes.size() / 2), pixels);
  }

  private static Shape shapeOf(List<Integer> lengths) {
    return Shape.of(lengths.stream().mapToInt(Integer::intValue).toArray());
  }
}

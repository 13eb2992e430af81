package dev.thresh.io.format;

import dev.thresh.BadInputException;
import dev.thresh.io.Metadata;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One of the named things in a file that may hold several.
 *
 * @param numeric whether it is an array of numbers, rather than text, a cell or the like
 * @param kind what it is, if it may hold the data but in a form that is not read; otherwise empty
 */
public record Variable(String name, List<Long> lengths, boolean numeric, String kind) {
  /** The longest name that MATLAB takes. */
  public static final int MAX_NAME = 63;

  private static final int MAX_COUNT = 100_000;

  /** The name under which a nameless tensor is written. */
  private static final String DEFAULT_NAME = "data";

  /** More would not make a short message. */
  private static final int MOST_LISTED = 12;

  public Variable(String name, List<Long> lengths, boolean numeric) {
    this(name, lengths, numeric, "");
  }

  public Variable(String name, long[] lengths, boolean numeric) {
    this(name, Arrays.stream(lengths).boxed().toList(), numeric);
  }

  /**
   * The one asked for, or else the only candidate within what is asked for or in the file. Numbers
   * and vectors, which usually describe a tensor beside them, are candidates only if there is
   * nothing else.
   */
  public static Variable choose(List<Variable> variables, String asked) {
    List<Variable> arrays = variables.stream().filter(Variable::numeric).toList();
    if (arrays.isEmpty()) {
      throw new BadInputException(
          "it holds no dense array of numbers; save the data as one, not as text or records");
    }
    List<Variable> within = new ArrayList<>();
    for (Variable array : arrays) {
      if (!asked.isEmpty() && array.name.equals(asked)) {
        return array;
      }
      if (asked.isEmpty()
          || (array.name.startsWith(asked)
              && "./{(".indexOf(array.name.charAt(asked.length())) >= 0)) {
        within.add(array);
      }
    }
    if (within.isEmpty()) {
      throw new BadInputException(
          "it has no array of numbers '%s'; give --variable one of: %s"
              .formatted(asked, list(arrays)));
    }
    List<Variable> tensors = within.stream().filter(Variable::isTensor).toList();
    List<Variable> candidates = tensors.isEmpty() ? within : tensors;
    if (candidates.size() > 1) {
      throw new BadInputException(
          "it holds several arrays; choose one with --variable: " + list(candidates));
    }
    return candidates.getFirst();
  }

  /** Refuses a file that lists arrays without end. */
  public static void checkCount(int count) {
    if (count > MAX_COUNT) {
      throw new BadInputException("it holds over " + MAX_COUNT + " arrays; save one on its own");
    }
  }

  /** A single number has the shape (1). */
  public Shape shape() {
    return lengths.isEmpty()
        ? Shape.of(1)
        : Shape.of(lengths.stream().mapToLong(Long::longValue).toArray());
  }

  /** A name for a tensor that MATLAB, NumPy and HDF5 all accept. */
  public static String nameFor(Metadata metadata) {
    String name = metadata.variable();
    String last = name.substring(Math.max(name.lastIndexOf('/'), name.lastIndexOf('.')) + 1);
    return last.length() <= MAX_NAME && last.matches("[A-Za-z]\\w*") ? last : DEFAULT_NAME;
  }

  /** Whether it is, or may be, more than a vector. */
  public boolean isTensor() {
    return !kind.isEmpty()
        || (!lengths.contains(0L) && lengths.stream().filter(length -> length > 1).count() > 1);
  }

  private static String list(List<Variable> variables) {
    String listed =
        variables.stream()
            .limit(MOST_LISTED)
            .map(Variable::describe)
            .collect(Collectors.joining(", "));
    int more = variables.size() - MOST_LISTED;
    return more > 0 ? listed + " and " + more + " more" : listed;
  }

  private String describe() {
    String shape = lengths.stream().map(String::valueOf).collect(Collectors.joining("x"));
    return name + " (" + (!kind.isEmpty() ? kind : shape.isEmpty() ? "1" : shape) + ")";
  }
}

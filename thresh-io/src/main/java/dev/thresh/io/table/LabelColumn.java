package dev.thresh.io.table;

import dev.thresh.io.format.NaturalOrder;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A column as its different cells and, for each row, which of them it has.
 *
 * @param column its place in the table
 */
@SuppressWarnings("ArrayRecordComponent")
record LabelColumn(int column, List<String> texts, int[] codes) {
  /** Spaces, leading zeros, a final period and the ".0" of a whole number. */
  private static final Pattern INSIGNIFICANT = Pattern.compile("\\s|^0+(?=\\d)|\\.0?$");

  private static final Pattern DIGITS = Pattern.compile("\\d+");

  /** A day without its year, or a period before its year, does not sort by its digits. */
  private static final Pattern PART_OF_DATE =
      Pattern.compile("\\d\\d?[./-]\\d\\d?(\\D.*)?|\\D*\\d\\d?\\D+(19|20)\\d\\d");

  /** Keys of a grid that is too large for a set of bits are hashed with this odd number. */
  private static final long SCATTER = 0x9E3779B97F4A7C15L;

  int count() {
    return texts.size();
  }

  /** The number of cells in the grid that some columns span. */
  static double gridSize(List<LabelColumn> columns) {
    return columns.stream().mapToDouble(LabelColumn::count).reduce(1, (a, b) -> a * b);
  }

  /** How many different combinations of labels the rows have in some columns. */
  static long distinct(List<LabelColumn> columns) {
    if (columns.size() <= 1) {
      return (long) gridSize(columns);
    }
    int rows = columns.getFirst().codes.length;
    if (gridSize(columns) < Math.min(Integer.MAX_VALUE, (double) Long.SIZE * rows)) {
      var seen = new BitSet();
      for (int row = 0; row < rows; row++) {
        seen.set((int) cell(columns, row));
      }
      return seen.cardinality();
    }
    long[] keys = new long[rows];
    for (LabelColumn labels : columns) {
      Arrays.setAll(keys, row -> keys[row] * SCATTER + labels.codes[row]);
    }
    Arrays.sort(keys);
    return IntStream.range(0, rows).filter(i -> i == 0 || keys[i] != keys[i - 1]).count();
  }

  /** A row's place in the grid that some columns span. */
  static long cell(List<LabelColumn> columns, int row) {
    long cell = 0;
    for (int mode = 0; mode < columns.size(); mode++) {
      cell = cell * columns.get(mode).count() + columns.get(mode).codes[row];
    }
    return cell;
  }

  /** The first row that has a label. */
  int rowOf(int code) {
    return IntStream.range(0, codes.length).filter(r -> codes[r] == code).findFirst().orElseThrow();
  }

  /** What is left of a label without letter case, spaces and the like. */
  String folded(int code) {
    String plain = Normalizer.normalize(texts.get(code), Normalizer.Form.NFKC);
    return INSIGNIFICANT.matcher(plain.toLowerCase(Locale.ROOT)).replaceAll("");
  }

  /** Names that differ only in their digits sort by them, and others stay as they came. */
  Comparator<Integer> orderOfNames() {
    String pattern = DIGITS.matcher(texts.getFirst()).replaceAll("0");
    boolean numbered =
        !PART_OF_DATE.matcher(texts.getFirst()).matches()
            && texts.stream().allMatch(t -> DIGITS.matcher(t).replaceAll("0").equals(pattern));
    return numbered ? (a, b) -> NaturalOrder.compare(texts.get(a), texts.get(b)) : (_, _) -> 0;
  }

  /**
   * These labels in an order of their codes. Those of one meaning, if any, become the first of
   * them.
   */
  LabelColumn arranged(Comparator<Integer> order, @Nullable IntFunction<Object> meaning) {
    Map<Object, Integer> firstCodes = new HashMap<>();
    int[] firsts = new int[count()];
    Arrays.setAll(
        firsts,
        code ->
            meaning == null ? code : firstCodes.computeIfAbsent(meaning.apply(code), _ -> code));
    List<String> sorted = new ArrayList<>();
    int[] places = new int[count()];
    for (int code : IntStream.range(0, count()).boxed().sorted(order).toList()) {
      if (firsts[code] == code) {
        places[code] = sorted.size();
        sorted.add(texts.get(code));
      }
    }
    int[] moved = new int[codes.length];
    for (int row = 0; row < moved.length; row++) {
      moved[row] = places[firsts[codes[row]]];
    }
    return new LabelColumn(column, sorted, moved);
  }
}

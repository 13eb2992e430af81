package dev.thresh.io.table;

import dev.thresh.io.table.Table.Row;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** The numbers along a row or down a column, which are either data or an axis beside the data. */
final class Series {
  /** How far a series stands out as an axis. */
  enum Evidence {
    NONE,
    /** Enough beside an empty or a named corner. */
    SLIGHT,
    /** Too much to ignore, and too little to act on. */
    AMBIGUOUS,
    CLEAR
  }

  /**
   * Random numbers are in order with probability 2 / n!: 1 in 60 for five, 1 in 20,000 for eight.
   */
  private static final int SEVERAL = 5;

  private static final int MANY = 8;

  /** Steps that are rounded, or follow a spectrometer's grating, differ by this share. */
  private static final double UNEVENNESS = 0.05;

  /** The most neighbours that a series is compared with. */
  private static final int COMPARED = 100;

  private final List<String> cells;
  private final double[] values;

  private Series(List<String> cells) {
    this.cells = cells;
    values = new double[cells.size()];
    Arrays.setAll(values, i -> Numbers.value(cells.get(i)));
  }

  static Series of(List<Row> rows, int column) {
    return new Series(Head.cells(rows, column));
  }

  /** How a column stands out from some others. */
  static Evidence down(List<Row> rows, int column, List<Integer> others) {
    return of(rows, column).beside(others, other -> of(rows, other));
  }

  /** How a row stands out from some others, in these columns. */
  static Evidence across(Row row, List<Integer> columns, List<Row> others) {
    Function<Row, Series> along = r -> new Series(columns.stream().map(r::get).toList());
    return along.apply(row).beside(others, along);
  }

  private boolean mayBeAxis() {
    return isOrdered() || (isWhole() && isDistinct());
  }

  /** The signs are even steps, a strict order, and distinct whole numbers, if others lack them. */
  private <T> Evidence beside(List<T> neighbours, Function<T, Series> read) {
    int n = values.length;
    if (n < 3 || neighbours.isEmpty() || !mayBeAxis()) {
      return Evidence.NONE;
    }
    List<Series> others = neighbours.stream().limit(COMPARED).map(read).toList();
    boolean ordered = n >= SEVERAL && isOrdered() && count(others, Series::isOrdered) == 0;
    boolean whole = isWhole() && count(others, Series::isWhole) == 0;
    if ((ordered && whole) || isClearlyEven(others, whole)) {
      return Evidence.CLEAR;
    }
    if (ordered || whole) {
      return n >= MANY ? Evidence.AMBIGUOUS : Evidence.SLIGHT;
    }
    return isEven() ? Evidence.SLIGHT : Evidence.NONE;
  }

  private boolean isClearlyEven(List<Series> others, boolean whole) {
    boolean beyondChance = values.length >= SEVERAL || (whole && others.size() >= MANY);
    return beyondChance && isEven() && 2 * count(others, Series::isEven) < others.size();
  }

  /** Whether all are numbers, and none comes twice. */
  boolean isDistinct() {
    return Arrays.stream(values).filter(Double::isFinite).distinct().count() == values.length;
  }

  private boolean isWhole() {
    return cells.stream()
        .allMatch(cell ->
            cell.chars().allMatch(c -> c == '-' || Character.isDigit(c))
                || Numbers.isMissing(cell));
  }

  private boolean isOrdered() {
    return stepsAreWithin(Double.POSITIVE_INFINITY);
  }

  private boolean isEven() {
    // Three numbers are nearly even too often by chance.
    return stepsAreWithin(values.length > 3 ? UNEVENNESS : 0);
  }

  private boolean stepsAreWithin(double share) {
    for (int i = 1; i < values.length; i++) {
      double step = values[i] - values[i - 1];
      double before = i > 1 ? values[i - 1] - values[i - 2] : step;
      if (!(step * before > 0 && Math.abs(step - before) <= share * Math.abs(before))) {
        return false;
      }
    }
    return true;
  }

  private static long count(List<Series> others, Predicate<Series> sign) {
    return others.stream().filter(sign).count();
  }
}

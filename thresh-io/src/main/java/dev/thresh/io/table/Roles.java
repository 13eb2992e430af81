package dev.thresh.io.table;

import dev.thresh.BadInputException;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * The modes of a table are the fewest columns of labels that tell its rows apart. Where labels are
 * not enough, columns of numbers that complete a grid join them. The other numbers are values.
 */
record Roles(List<LabelColumn> modes, List<Integer> values) {
  /** That no keys collide is no accident once so many would by chance: exp(-8) = 0.0003. */
  private static final int TELLING_COLLISIONS = 8;

  static Roles of(Body body) {
    Columns columns = body.columns;
    List<LabelColumn> labels = body.labels();
    boolean plain = body.head.header() == null && labels.isEmpty() && columns.chosen().isEmpty();
    if (columns.fixed() || plain) {
      return new Roles(labels, columns.numbers());
    }
    List<LabelColumn> modes = fewest(body, keys(body, labels));
    List<Integer> values =
        new ArrayList<>(columns.chosen().isEmpty() ? columns.numbers() : columns.chosen());
    modes.forEach(mode -> values.remove(Integer.valueOf(mode.column())));
    // Among the labels, a station's latitude describes the station.
    int last = values.getLast();
    if (modes.size() > 1 && columns.chosen().isEmpty()) {
      values.removeIf(c -> c < last && c < modes.getLast().column() && describes(body, c, modes));
    }
    return new Roles(modes, values);
  }

  /** Columns that tell the rows apart, if any do; some may not be needed. */
  private static List<LabelColumn> keys(Body body, List<LabelColumn> labels) {
    int rows = body.rows();
    List<LabelColumn> repeating =
        labels.stream().filter(l -> l.count() < rows || rows == 1).toList();
    if (repeating.size() < labels.size()) {
      return keysOfNamedRows(body, labels, repeating);
    }
    List<LabelColumn> grid = grid(body, labels);
    if (isGrid(grid, rows)) {
      return grid;
    }
    boolean apart = grid.size() > 1 && LabelColumn.distinct(grid) == rows;
    boolean chosen = !body.columns.chosen().isEmpty();
    if (apart && !chosen && labels.isEmpty() && grid.size() == body.columns.numbers().size() - 1) {
      throw new BadInputException(
          "it could be a matrix or a sparse list of entries; give --index none, or --variable "
              + (body.columns.numbers().getLast() + 1));
    }
    return apart && chosen ? grid : labels;
  }

  /** Rows that have dates or names of their own stay rows, unless those count through a grid. */
  private static List<LabelColumn> keysOfNamedRows(
      Body body, List<LabelColumn> labels, List<LabelColumn> repeating) {
    int rows = body.rows();
    boolean stay =
        repeating.isEmpty()
            ? !countsRows(body.head, labels)
            : labels.stream().anyMatch(l -> l.count() == rows && isDates(l));
    List<LabelColumn> grid = stay ? List.of() : grid(body, repeating);
    return isGrid(grid, rows)
        ? grid
        : labels.stream().filter(l -> l.count() == rows || l.count() == 1).toList();
  }

  /**
   * Labels with the numbers that make a grid of them, or else the plainest attempt. The values are
   * in the last column of numbers or else the first, and words after them count only if they must.
   */
  private static List<LabelColumn> grid(Body body, List<LabelColumn> labels) {
    List<Integer> spare = new ArrayList<>(body.columns.numbers());
    int end = spare.getLast();
    spare.removeAll(body.columns.chosen());
    int reserved = body.columns.chosen().isEmpty() ? 1 : 0;
    List<LabelColumn> leading = labels.stream().filter(l -> l.column() < end).toList();
    List<LabelColumn> plainest = List.of();
    for (List<LabelColumn> start :
        leading.size() < labels.size() ? List.of(leading, labels) : List.of(labels)) {
      for (int from = 0; from <= reserved; from++) {
        List<LabelColumn> keys =
            completed(body, start, spare.subList(from, spare.size() - reserved + from));
        if (isGrid(keys, body.rows())) {
          return keys;
        }
        plainest = from == 0 ? keys : plainest;
      }
    }
    return plainest;
  }

  private static boolean isDates(LabelColumn labels) {
    return Dates.isDate(labels.texts().getFirst());
  }

  /** As pandas and databases number them. */
  private static boolean countsRows(Head head, List<LabelColumn> labels) {
    int column = labels.getFirst().column();
    return labels.size() == 1
        && head.name(column).matches("(?i)|id|index|unnamed: 0")
        && Numbers.isNumber(labels.getFirst().texts().getFirst());
  }

  /** Adds columns of numbers that repeat, from the left, until the rows are told apart. */
  private static List<LabelColumn> completed(
      Body body, List<LabelColumn> labels, List<Integer> spare) {
    int rows = body.rows();
    int most = (int) (2L * rows / 3) + 1;
    List<LabelColumn> keys = new ArrayList<>(fewest(body, labels));
    long distinct = LabelColumn.distinct(keys);
    for (int i = 0;
        i < Math.min(spare.size(), Shape.MAX_ORDER) && distinct < rows && !isGrid(keys, rows);
        i++) {
      LabelColumn coded = body.coded(spare.get(i), most);
      keys.add(coded);
      long more = coded.count() < most ? LabelColumn.distinct(keys) : distinct;
      if (more == distinct && coded.count() > 1) {
        keys.removeLast();
      }
      distinct = more;
    }
    keys.sort((a, b) -> a.column() - b.column());
    return keys;
  }

  /**
   * Whether keys collide far less than by chance, when n rows in g cells would take g (1 - (1 -
   * 1/g)^n) of them. The few that do are slips, to be refused.
   */
  private static boolean isGrid(List<LabelColumn> keys, int rows) {
    double cells = LabelColumn.gridSize(keys);
    if (2 * cells <= rows || cells == 1) {
      return false;
    }
    double byChance = rows + cells * Math.expm1(rows * Math.log1p(-1 / cells));
    if (byChance < TELLING_COLLISIONS && cells > 2.0 * rows) {
      return false;
    }
    double collisions = (double) (rows - LabelColumn.distinct(keys));
    return 4 * collisions <= byChance || (collisions == 1 && cells == rows - 1);
  }

  /**
   * Drops each column that tells no more rows apart: the longest first, numbers before words, and
   * dates last. One that never changes is a mode of length 1, unless it follows the values.
   */
  private static List<LabelColumn> fewest(Body body, List<LabelColumn> keys) {
    int firstNumber = body.columns.numbers().getFirst();
    List<LabelColumn> kept = keys;
    long distinct = LabelColumn.distinct(keys);
    Comparator<LabelColumn> leastWanted =
        (a, b) -> Arrays.compare(worth(a, firstNumber), worth(b, firstNumber));
    int lastVaried =
        keys.stream().filter(l -> l.count() > 1).mapToInt(LabelColumn::column).max().orElse(0);
    for (LabelColumn labels : keys.stream().sorted(leastWanted).toList()) {
      List<LabelColumn> rest = kept.stream().filter(k -> k.column() != labels.column()).toList();
      boolean spare =
          labels.count() == 1
              ? labels.column() > Math.max(firstNumber, lastVaried)
              : LabelColumn.gridSize(rest) >= (double) distinct
                  && LabelColumn.distinct(rest) == distinct;
      kept = spare ? rest : kept;
    }
    return kept;
  }

  private static int[] worth(LabelColumn labels, int firstNumber) {
    int words = Numbers.isWord(labels.texts().getFirst()) ? 1 : 0;
    return new int[] {
      isDates(labels) ? 1 : 0, -labels.count(), words, labels.column() < firstNumber ? 1 : 0
    };
  }

  private static boolean describes(Body body, int column, List<LabelColumn> modes) {
    LabelColumn coded = body.coded(column, body.rows());
    return modes.stream()
        .anyMatch(mode -> LabelColumn.distinct(List.of(mode, coded)) == mode.count());
  }
}

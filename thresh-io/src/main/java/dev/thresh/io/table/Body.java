package dev.thresh.io.table;

import dev.thresh.BadInputException;
import dev.thresh.io.table.Table.Row;
import dev.thresh.linalg.Buffer;
import dev.thresh.memory.Memory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** All the rows of data, as a code for each label and a double for each number. */
final class Body {
  private static final Pattern TOTAL =
      Pattern.compile("(grand |sub-?)?totals?:?|sum:?|average:?|mean:?", Pattern.CASE_INSENSITIVE);

  final Rows source;
  final Head head;
  final Columns columns;
  final Numbers numbers;

  private final int[] labelled;
  private final int[] numeric;
  private final List<Map<String, Integer>> dictionaries = new ArrayList<>();
  private final int[][] codes;
  private double[] values = {};
  private int rows;

  /** Reads to the end of the table. */
  Body(Rows source, Head head, Columns columns, Numbers numbers) throws IOException {
    this.source = source;
    this.head = head;
    this.columns = columns;
    this.numbers = numbers;
    labelled = columns.labels().stream().mapToInt(Integer::intValue).toArray();
    numeric = columns.numbers().stream().mapToInt(Integer::intValue).toArray();
    codes = new int[labelled.length][0];
    columns.labels().forEach(_ -> dictionaries.add(new HashMap<>()));
    for (int column : columns.chosen().isEmpty() ? columns.numbers() : columns.chosen()) {
      for (int row = 0; row < head.body().size() && !numbers.isDecided(); row++) {
        numbers.observe(head.body().get(row).get(column));
      }
    }
    scan(this::add);
  }

  int rows() {
    return rows;
  }

  /** A row's number in the column at this place among {@link Columns#numbers()}. */
  double value(int row, int place) {
    return values[row * numeric.length + place];
  }

  /** The columns of {@link Columns#labels()}. */
  List<LabelColumn> labels() {
    List<LabelColumn> all = new ArrayList<>();
    for (int k = 0; k < labelled.length; k++) {
      String[] texts = new String[dictionaries.get(k).size()];
      dictionaries.get(k).forEach((text, code) -> texts[code] = text);
      codes[k] = codes[k].length == rows ? codes[k] : Arrays.copyOf(codes[k], rows);
      all.add(new LabelColumn(labelled[k], List.of(texts), codes[k]));
    }
    return all;
  }

  /**
   * A column of numbers as labels, yet to be {@link #spelled}; it stops at {@code most} of them.
   */
  LabelColumn coded(int column, int most) {
    int place = columns.numbers().indexOf(column);
    Map<Double, Integer> seen = new HashMap<>();
    int[] coded = new int[rows];
    for (int row = 0; row < rows && seen.size() < most; row++) {
      coded[row] = seen.computeIfAbsent(value(row, place), _ -> seen.size());
    }
    return new LabelColumn(column, Collections.nCopies(seen.size(), ""), coded);
  }

  /** Such labels with the text that each has in the file, where it first appears. */
  LabelColumn spelled(LabelColumn labels) throws IOException {
    List<String> texts = new ArrayList<>();
    int[] row = {0};
    scan(cells -> {
      if (labels.codes()[row[0]++] == texts.size()) {
        texts.add(cells.get(labels.column()));
      }
      return texts.size() < labels.count();
    });
    return new LabelColumn(labels.column(), texts, labels.codes());
  }

  /** A row as it is in the file, for a message. */
  Row row(int index) throws IOException {
    List<Row> found = new ArrayList<>();
    int[] row = {0};
    scan(cells -> row[0]++ < index || !found.add(cells.toRow()));
    return found.getFirst();
  }

  static boolean isTotal(String label) {
    return !label.isEmpty() && label.charAt(0) > '9' && TOTAL.matcher(label).matches();
  }

  /** The refusal of a row for a cause, unless it is no row of data at all. */
  BadInputException refusal(Row row, String cause) {
    List<String> filled = row.cells().stream().filter(cell -> !cell.isEmpty()).toList();
    String first = Head.quote(filled.getFirst());
    boolean numberless =
        columns.numbers().stream()
            .map(row::get)
            .noneMatch(cell -> Numbers.isNumber(cell) || hasForeignDigits(cell));
    String problem = cause;
    if (filled.stream().anyMatch(Body::isTotal)) {
      problem = first + " starts a row of totals; delete that line";
    } else if (numberless && row.line() > head.firstLine() && Numbers.isWord(filled.getFirst())) {
      problem = first + " starts a footer or a second header, not a row of data; delete that line";
    }
    return new BadInputException("line " + row.line() + ": " + problem);
  }

  private void scan(Rows.Visitor visitor) throws IOException {
    long first = head.firstLine();
    source.scan(cells -> cells.line() < first || visitor.visit(cells));
  }

  private boolean add(Cells cells) {
    int width = columns.width();
    // A sheet does not store the empty cells at the end of a row.
    if (cells.extent() > width || (cells.count() < width && source instanceof TextRows)) {
      throw refusal(
          cells.toRow(),
          "it has %d cells where the table has %d; correct or delete that line"
              .formatted(cells.count(), width));
    }
    if (rows * numeric.length == values.length) {
      grow();
    }
    for (int k = 0; k < labelled.length; k++) {
      Map<String, Integer> dictionary = dictionaries.get(k);
      String label = cells.get(labelled[k]);
      Integer code = dictionary.get(label);
      codes[k][rows] = code == null ? dictionary.size() : code;
      if (code == null) {
        dictionary.put(label, dictionary.size());
      }
    }
    for (int i = 0; i < numeric.length; i++) {
      double value = numbers.parsePlain(cells, numeric[i]);
      values[rows * numeric.length + i] = Double.isNaN(value) ? parse(cells, numeric[i]) : value;
    }
    rows++;
    return true;
  }

  private double parse(Cells cells, int column) {
    String cell = cells.get(column);
    if (Numbers.isMissing(cell)) {
      return Double.NaN;
    }
    if (!columns.chosen().isEmpty() && !columns.chosen().contains(column)) {
      return numbers.valueOf(cell);
    }
    double value = numbers.parse(cell, cells.line());
    if (Double.isNaN(value)) {
      throw refusal(
          cells.toRow(),
          "%s in %s %s; correct it, or give the columns of labels to --index and of values to"
                  .formatted(Head.quote(cell), head.title(column), fault(cell))
              + " --variable");
    }
    return value;
  }

  private static String fault(String cell) {
    if (Numbers.isNumber(cell)) {
      return "has another decimal mark";
    }
    return hasForeignDigits(cell)
        ? "has digits other than 0 to 9, such as full-width ones"
        : "is not a number";
  }

  private static boolean hasForeignDigits(String cell) {
    return cell.chars().anyMatch(c -> c > '9' && Character.isDigit(c));
  }

  private void grow() {
    long room = rows + rows / 2 + 1L;
    if (room * numeric.length > Buffer.MAX_LENGTH) {
      throw new BadInputException("a table is limited to a billion values; save it as .npy");
    }
    double rowBytes = labelled.length * Integer.BYTES + numeric.length * Double.BYTES;
    Memory.require((double) room * rowBytes, "reading it");
    values = Arrays.copyOf(values, (int) room * numeric.length);
    Arrays.setAll(codes, k -> Arrays.copyOf(codes[k], (int) room));
  }
}

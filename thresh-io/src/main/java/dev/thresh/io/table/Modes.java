package dev.thresh.io.table;

import dev.thresh.io.TableOptions.DateOrder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts the labels of each mode in order, and refuses those that would make a slice of a slip. */
record Modes(Body body, @Nullable DateOrder dateOrder) {
  /** How the labels of a column sort, and which of them mean the same. */
  private record Sense(
      LabelColumn labels, Comparator<Integer> order, IntFunction<Object> meaning) {}

  /** "North" and "north" are one label, unless the table gives them values of their own. */
  List<LabelColumn> arrange(List<LabelColumn> columns, List<String> notes) throws IOException {
    List<Sense> senses = new ArrayList<>();
    for (LabelColumn labels : columns) {
      boolean read = body.columns.labels().contains(labels.column());
      senses.add(sense(read ? labels : body.spelled(labels), columns.size() == 1));
    }
    if (columns.size() > 1) {
      List<LabelColumn> merged =
          senses.stream().map(s -> s.labels.arranged(s.order, s.meaning)).toList();
      if (LabelColumn.distinct(merged) == body.rows()) {
        return merged;
      }
    }
    List<LabelColumn> modes = senses.stream().map(s -> s.labels.arranged(s.order, null)).toList();
    if (!modes.isEmpty() && LabelColumn.distinct(modes) < body.rows()) {
      // A sparse table's results list rows by their labels, which must then differ.
      List<LabelColumn> split =
          Pivot.isSparse(modes, body.rows()) ? modes : ClockChange.split(modes, dateOrder);
      if (LabelColumn.distinct(split) < body.rows()) {
        refuseRepetition(split);
      }
      notes.add("an hour comes twice where the clocks go back");
      return split;
    }
    return modes;
  }

  private Sense sense(LabelColumn labels, boolean alone) throws IOException {
    List<String> texts = labels.texts();
    String column = body.head.title(labels.column());
    int empty = texts.indexOf("");
    if (empty >= 0) {
      throw body.refusal(
          body.row(labels.rowOf(empty)),
          "its label in " + column + " is empty; fill it in, or choose the labels with --index");
    }
    // A total that comes again and again is a category.
    refuseOdd(
        labels,
        code ->
            Body.isTotal(texts.get(code))
                && Arrays.stream(labels.codes()).filter(c -> c == code).count() == 1,
        "a label");
    if (Head.holdsNumbers(body.head.body(), labels.column())) {
      double[] numbers = texts.stream().mapToDouble(body.numbers::valueOf).toArray();
      refuseOdd(
          labels,
          c -> !Double.isFinite(numbers[c]) && !Character.isDigit(texts.get(c).charAt(0)),
          "a number");
      if (Arrays.stream(numbers).noneMatch(Double::isNaN)) {
        // A double does not tell long ids apart.
        Comparator<Integer> byValue =
            (a, b) ->
                numbers[a] == numbers[b]
                    ? texts.get(a).compareTo(texts.get(b))
                    : Double.compare(numbers[a], numbers[b]);
        return new Sense(
            labels,
            alone ? (_, _) -> 0 : byValue,
            code -> Math.abs(numbers[code]) < 0x1p53 ? (Object) numbers[code] : texts.get(code));
      }
    }
    long[] times = Dates.parse(texts, dateOrder);
    if (times != null) {
      // Seasons such as 2011-12 and 2012-13 are not months.
      refuseOdd(
          labels, c -> times[c] == Dates.NONE && !texts.get(c).matches("\\d{4}.\\d\\d"), "a date");
      if (Arrays.stream(times).noneMatch(time -> time == Dates.NONE)) {
        return new Sense(labels, (a, b) -> Long.compare(times[a], times[b]), code -> times[code]);
      }
    }
    return new Sense(labels, labels.orderOfNames(), labels::folded);
  }

  /** Refuses the first odd label, unless the user chose the column. */
  private void refuseOdd(LabelColumn labels, IntPredicate isOdd, String kind) throws IOException {
    int code = IntStream.range(0, labels.count()).filter(isOdd).findFirst().orElse(-1);
    if (code >= 0 && !body.columns.fixed()) {
      throw body.refusal(
          body.row(labels.rowOf(code)),
          "%s is not %s like the rest of %s; correct it, or keep it by naming the labels with --index"
              .formatted(
                  Head.quote(labels.texts().get(code)), kind, body.head.title(labels.column())));
    }
  }

  private void refuseRepetition(List<LabelColumn> modes) throws IOException {
    long[] cells = new long[body.rows()];
    Arrays.setAll(cells, row -> LabelColumn.cell(modes, row));
    Arrays.sort(cells);
    int at = 1;
    while (cells[at] != cells[at - 1]) {
      at++;
    }
    long twice = cells[at];
    int[] rows =
        IntStream.range(0, cells.length)
            .filter(r -> LabelColumn.cell(modes, r) == twice)
            .limit(2)
            .toArray();
    Table.Row second = body.row(rows[1]);
    throw body.refusal(
        second,
        "it repeats the labels (%s) of line %d; keep one row for each, or give --index the columns"
                .formatted(
                    Head.quote(modes.stream().map(mode -> second.get(mode.column())).toList()),
                    body.row(rows[0]).line())
            + " that tell the rows apart, or none");
  }
}

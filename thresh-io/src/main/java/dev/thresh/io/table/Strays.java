package dev.thresh.io.table;

import dev.thresh.BadInputException;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Refuses rows and columns that read well but are not data, unless the user chose the columns. */
record Strays(Body body, Roles roles) {
  /** A number with a unit, a percent sign or a currency. */
  private static final Pattern AMOUNT =
      Pattern.compile("[-+<>]?\\p{Sc}? ?\\d[\\d.,]* ?[^\\d\\s]{0,4}");

  /** Fewer rows add up to the next by chance. */
  private static final int LEAST_SUMMED = 4;

  /** How closely a total that was rounded agrees with the sum. */
  private static final double ROUNDING = 1e-4;

  void refuse() throws IOException {
    if (body.head.header() == null || body.columns.fixed()) {
      return;
    }
    if (body.columns.chosen().isEmpty()) {
      for (int column : body.columns.all()) {
        refuseColumn(column);
      }
    }
    int last = body.rows() - 1;
    int[] places = IntStream.range(0, body.columns.numbers().size()).toArray();
    if (last >= LEAST_SUMMED && places.length > 1 && isTotal(last, places)) {
      throw new BadInputException(
          "line %d is a row of totals; delete it, or keep it by naming the labels with --index"
              .formatted(body.row(last).line()));
    }
    if (roles.modes().size() == 1 && isFooter(roles.modes().getFirst(), last, places)) {
      throw body.refusal(body.row(last), "it is a footer, with no values; delete that line");
    }
  }

  /** Whether no row has anything in a column. */
  boolean isEmpty(int column) {
    for (Table.Row row : body.head.body()) {
      if (!row.get(column).isEmpty()) {
        return false;
      }
    }
    int place = body.columns.numbers().indexOf(column);
    return place < 0
        || IntStream.range(0, body.rows()).allMatch(row -> Double.isNaN(body.value(row, place)));
  }

  private void refuseColumn(int column) {
    Head head = body.head;
    int first = body.columns.all().getFirst();
    String problem;
    if (isEmpty(column) && (head.name(column).isEmpty() || roles.modes().size() > 1)) {
      problem = " is an empty column; delete it, or choose the columns";
    } else if (column > first
        && !head.name(column).isEmpty()
        && head.name(column).equals(head.name(first))
        && isMode(first)) {
      problem = " comes again, as in tables side by side; choose the columns";
    } else if (!isMode(column) && isAmounts(column)) {
      problem = " has numbers with a sign or unit; remove those, or choose the columns";
    } else {
      return;
    }
    throw new BadInputException(head.title(column) + problem + " with --index and --variable");
  }

  private boolean isMode(int column) {
    return roles.modes().stream().anyMatch(mode -> mode.column() == column);
  }

  private boolean isAmounts(int column) {
    if (!body.columns.labels().contains(column)) {
      return false;
    }
    List<String> words = body.head.cells(column).stream().filter(Numbers::isWord).toList();
    return !words.isEmpty() && words.stream().allMatch(AMOUNT.asMatchPredicate());
  }

  /** In any language, the last row is a total if it is the sum of those above. */
  private boolean isTotal(int last, int[] places) {
    int agreeing = 0;
    for (int place : places) {
      double sum = 0;
      for (int row = 0; row < last; row++) {
        sum += Double.isNaN(body.value(row, place)) ? 0 : body.value(row, place);
      }
      if (Math.abs(body.value(last, place) - sum) > ROUNDING * Math.abs(sum)) {
        return false;
      }
      agreeing += sum != 0 && Double.isFinite(body.value(last, place)) ? 1 : 0;
    }
    return agreeing > 1;
  }

  /** A last row without values, whose label has more words than any other. */
  private boolean isFooter(LabelColumn labels, int last, int[] places) {
    long words = words(labels.texts().get(labels.codes()[last]));
    return IntStream.of(places).allMatch(place -> Double.isNaN(body.value(last, place)))
        && labels.texts().stream().filter(text -> words(text) >= words).count() == 1;
  }

  private static long words(String text) {
    return text.chars().filter(Character::isWhitespace).count();
  }
}

package dev.thresh.io.table;

import dev.thresh.io.format.NaturalOrder;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The labels of one index column, each with a code in the order in which they appear. */
final class CsvLabels {
  /** A date with its year last does not sort as text. */
  private static final Pattern DAY_FIRST = Pattern.compile("\\d{1,2}([./-])\\d{1,2}\\1\\d+.*");

  /** Spaces, leading zeros, a final period and the ".0" of a whole number. */
  private static final Pattern INSIGNIFICANT = Pattern.compile("\\s|^0+(?=\\d)|\\.0?$");

  private static final Pattern DIGITS = Pattern.compile("\\d+");

  /**
   * The labels of a mode.
   *
   * @param indices by code
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Mode(List<String> labels, int[] indices) {}

  private final Map<String, Integer> codes = new HashMap<>();
  private final List<String> labels = new ArrayList<>();

  int code(String label) {
    Integer code = codes.putIfAbsent(label, labels.size());
    if (code == null) {
      labels.add(label);
      return labels.size() - 1;
    }
    return code;
  }

  String label(int code) {
    return labels.get(code);
  }

  /**
   * Puts the labels in order.
   *
   * @param merge whether labels that differ only in letter case, spaces or the like are one
   */
  Mode mode(boolean merge) {
    Map<String, String> firstSpellings = new HashMap<>();
    List<String> spellings = new ArrayList<>();
    for (String label : labels) {
      spellings.add(merge ? firstSpellings.computeIfAbsent(fold(label), _ -> label) : label);
    }
    List<String> ordered = new ArrayList<>(spellings.stream().distinct().toList());
    ordered.sort(order(ordered));
    Map<String, Integer> places = new HashMap<>();
    ordered.forEach(label -> places.put(label, places.size()));
    return new Mode(ordered, spellings.stream().mapToInt(s -> places.getOrDefault(s, 0)).toArray());
  }

  /** Numbers by value, names that differ only in their digits naturally, others as they came. */
  private static Comparator<String> order(List<String> labels) {
    if (labels.stream().allMatch(label -> label.matches("-?\\d{1,15}([.,]\\d+)?"))) {
      return Comparator.comparingDouble(label -> Double.parseDouble(label.replace(',', '.')));
    }
    long patterns = labels.stream().map(l -> DIGITS.matcher(l).replaceAll("0")).distinct().count();
    boolean numbered = patterns == 1 && !DAY_FIRST.matcher(labels.getFirst()).matches();
    return numbered ? NaturalOrder::compare : (_, _) -> 0;
  }

  private static String fold(String label) {
    String plain = Normalizer.normalize(label, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    return INSIGNIFICANT.matcher(plain).replaceAll("");
  }
}

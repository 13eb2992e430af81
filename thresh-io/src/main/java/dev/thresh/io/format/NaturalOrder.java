package dev.thresh.io.format;

/** Orders names as people do: "2" before "10", whatever the letter case. */
public final class NaturalOrder {
  private NaturalOrder() {}

  public static int compare(String left, String right) {
    int i = 0;
    int j = 0;
    while (i < left.length() && j < right.length()) {
      int leftEnd = endOfDigits(left, i);
      int rightEnd = endOfDigits(right, j);
      int order;
      if (leftEnd > i && rightEnd > j) {
        order = compareNumbers(left.substring(i, leftEnd), right.substring(j, rightEnd));
        i = leftEnd;
        j = rightEnd;
      } else {
        order = Character.toLowerCase(left.charAt(i++)) - Character.toLowerCase(right.charAt(j++));
      }
      if (order != 0) {
        return order;
      }
    }
    int longer = Integer.compare(left.length() - i, right.length() - j);
    return longer != 0 ? longer : left.compareTo(right);
  }

  private static int compareNumbers(String left, String right) {
    int width = Math.max(left.length(), right.length());
    return pad(left, width).compareTo(pad(right, width));
  }

  private static String pad(String digits, int width) {
    return "0".repeat(width - digits.length()).concat(digits);
  }

  public static int endOfDigits(String text, int from) {
    int end = from;
    while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
      end++;
    }
    return end;
  }
}

package dev.thresh.io.table;

import dev.thresh.BadInputException;
import dev.thresh.io.table.Table.Row;
import java.util.Arrays;
import java.util.List;

/** The trimmed cells of the row being read, in one buffer, so that a number needs no string. */
final class Cells {
  private static final int MAX_COLUMNS = 1 << 20;

  /** What a decoder leaves in place of bytes that are not in its encoding. */
  private static final char UNDECODED = '\ufffd';

  private char[] text = new char[256];
  private int[] starts = new int[16];
  private int count;
  private int extent;
  private long line;

  void begin(long startingLine) {
    line = startingLine;
    count = 0;
    extent = 0;
  }

  void add(char[] chars, int from, int to) {
    int start = from;
    int end = to;
    while (start < end && isSpace(chars[start])) {
      start++;
    }
    while (start < end && isSpace(chars[end - 1])) {
      end--;
    }
    int at = starts[count];
    if (at + end - start > text.length || count + 1 == starts.length) {
      grow(at + end - start);
    }
    System.arraycopy(chars, start, text, at, end - start);
    starts[++count] = at + end - start;
    extent = end > start ? count : extent;
  }

  long line() {
    return line;
  }

  int count() {
    return count;
  }

  /** The number of cells up to the last that is not empty. */
  int extent() {
    return extent;
  }

  char[] text() {
    return text;
  }

  /** Where a cell starts in {@link #text()}, and the one before it ends. */
  int start(int column) {
    return starts[Math.min(column, count)];
  }

  /** A cell; empty if the row ends before it. */
  String get(int column) {
    int start = start(column);
    int end = start(column + 1);
    for (int at = start; at < end; at++) {
      if (text[at] == 0) {
        throw new BadInputException(
            "line %d has a NUL character; remove it or, if the text is UTF-16, give --encoding"
                    .formatted(line)
                + " UTF-16LE");
      }
      if (text[at] == UNDECODED) {
        throw new BadInputException(
            "line %d is not UTF-8 text, or not in the encoding given; name its --encoding, such as"
                    .formatted(line)
                + " windows-1252");
      }
      text[at] = text[at] == '\u00a0' ? ' ' : text[at];
    }
    return CsvWriter.unguard(new String(text, start, end - start));
  }

  Row toRow() {
    String[] cells = new String[count];
    Arrays.setAll(cells, this::get);
    return new Row(line, List.of(cells));
  }

  private void grow(int length) {
    if (count >= MAX_COLUMNS) {
      throw new BadInputException(
          "line " + line + " has over " + MAX_COLUMNS + " cells; save the data as .npy");
    }
    text = length > text.length ? Arrays.copyOf(text, 2 * length) : text;
    starts = count + 1 == starts.length ? Arrays.copyOf(starts, 2 * count + 1) : starts;
  }

  private static boolean isSpace(char c) {
    return (c <= ' ' || c > '~') && (Character.isWhitespace(c) || Character.isSpaceChar(c));
  }
}

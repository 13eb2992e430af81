package dev.thresh.io;

import dev.thresh.BadInputException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What overrules the way that a table is read. Whatever is null is found from the table. The
 * columns of values are chosen by {@link ReadOptions#variable()}.
 *
 * @param header the header's line, counting from 1, or {@link #NO_HEADER}
 * @param index the columns of labels, one for each mode, by name or by number from 1; empty for
 *     none
 * @param encoding that of text without a byte-order mark
 * @param decimalMark what separates a number's decimals
 * @param dateOrder that of the fields of a date such as 01/02/2024
 */
public record TableOptions(
    @Nullable Integer header,
    @Nullable List<String> index,
    Charset encoding,
    @Nullable DecimalMark decimalMark,
    @Nullable DateOrder dateOrder) {

  /** The header's line in a table that has none. */
  public static final int NO_HEADER = 0;

  /** The other of the two may mark thousands. */
  public enum DecimalMark {
    POINT,
    COMMA
  }

  /** The order of day, month and year. */
  public enum DateOrder {
    DMY,
    MDY,
    YMD
  }

  /** Copies the list. */
  public TableOptions {
    if (header != null && header < NO_HEADER) {
      throw new BadInputException("the header's line counts from 1, and cannot be " + header);
    }
    index = index == null ? null : List.copyOf(index);
  }

  /** UTF-8, with all else found from the table. */
  public static TableOptions defaults() {
    return new TableOptions(null, null, StandardCharsets.UTF_8, null, null);
  }

  /** This with the header on a line, counting from 1, or with {@link #NO_HEADER}. */
  public TableOptions withHeader(int line) {
    return new TableOptions(line, index, encoding, decimalMark, dateOrder);
  }

  /** This with these columns of labels; with none, the table is a plain matrix. */
  public TableOptions withIndex(String... columns) {
    return new TableOptions(header, List.of(columns), encoding, decimalMark, dateOrder);
  }

  /** This with another encoding. */
  public TableOptions withEncoding(Charset encoding) {
    return new TableOptions(header, index, encoding, decimalMark, dateOrder);
  }

  /** This with a known decimal mark. */
  public TableOptions withDecimalMark(DecimalMark decimalMark) {
    return new TableOptions(header, index, encoding, decimalMark, dateOrder);
  }

  /** This with a known order of day, month and year. */
  public TableOptions withDateOrder(DateOrder dateOrder) {
    return new TableOptions(header, index, encoding, decimalMark, dateOrder);
  }
}

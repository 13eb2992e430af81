package dev.thresh.cli;

import dev.thresh.BadInputException;
import dev.thresh.io.TableOptions;
import dev.thresh.io.TableOptions.DateOrder;
import dev.thresh.io.TableOptions.DecimalMark;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that overrule how a table is read. */
final class TableOverrides {
  private static final String NONE = "none";

  @Option(
      names = "--header",
      paramLabel = "LINE",
      description = "The line of a table's header, counting from 1, or none.")
  @Nullable String header;

  @Option(
      names = "--index",
      paramLabel = "COLUMN",
      split = ",",
      description = "A table's columns of labels, by name or by number from 1, or none.")
  @Nullable List<String> index;

  @Mixin EncodingOption text;

  @Option(names = "--decimal", paramLabel = "MARK", description = "In a table: point or comma.")
  @Nullable DecimalMark decimal;

  @Option(
      names = "--date-order",
      paramLabel = "ORDER",
      description = "In a table: dmy, mdy or ymd.")
  @Nullable DateOrder dateOrder;

  TableOptions options() {
    boolean none = index != null && index.size() == 1 && index.getFirst().equalsIgnoreCase(NONE);
    return new TableOptions(line(), none ? List.of() : index, text.encoding(), decimal, dateOrder);
  }

  private @Nullable Integer line() {
    if (header == null) {
      return null;
    }
    if (header.equalsIgnoreCase(NONE)) {
      return TableOptions.NO_HEADER;
    }
    if (!header.matches("[1-9]\\d{0,8}")) {
      throw new BadInputException(
          "--header takes a line, counting from 1, or none, and not '" + header + "'");
    }
    return Integer.valueOf(header);
  }
}

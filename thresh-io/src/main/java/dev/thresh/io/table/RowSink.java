package dev.thresh.io.table;

import dev.thresh.io.format.Extension;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** Where the rows of a table go. */
interface RowSink extends Closeable {
  /** Writes a row of numbers and text. */
  void row(List<?> cells) throws IOException;

  /** Starts a file of the kind that its extension names. */
  static RowSink create(Path file) throws IOException {
    String extension = Extension.of(file);
    if (extension.equals(TableFormat.WORKBOOK)) {
      return new SheetWriter(open(file));
    }
    var text = new OutputStreamWriter(open(file), StandardCharsets.UTF_8);
    var csv = new CsvWriter(text, extension.startsWith(".csv") ? ',' : '\t');
    return new RowSink() {
      @Override
      public void row(List<?> cells) {
        // NaN is spelled out, since a row of empty cells would be skipped as blank.
        csv.record(cells, number -> Numbers.text(number.doubleValue()));
      }

      @Override
      public void close() throws IOException {
        csv.close();
      }
    };
  }

  /** The bytes of a new file, gzipped if its name says so. */
  static OutputStream open(Path file) throws IOException {
    OutputStream out = new BufferedOutputStream(Files.newOutputStream(file));
    return Extension.of(file).endsWith(".gz") ? new GZIPOutputStream(out) : out;
  }
}

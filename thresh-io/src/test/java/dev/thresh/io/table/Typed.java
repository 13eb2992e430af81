package dev.thresh.io.table;

import dev.thresh.io.ReadOptions;
import dev.thresh.io.TableOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.Tensors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Tables typed on one line, in which a pilcrow stands for the end of a line. */
record Typed(Path folder) {
  Path save(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text.replace('¶', '\n'));
  }

  TensorFile read(String text) throws IOException {
    return read(text, TableOptions.defaults(), "");
  }

  TensorFile read(String text, TableOptions table, String variable) throws IOException {
    var options = ReadOptions.defaults().withTable(table).withVariable(variable);
    return Tensors.read(save("in.csv", text), options);
  }

  String load(String name) throws IOException {
    return Files.readString(folder.resolve(name)).replace('\n', '¶');
  }
}

package dev.thresh.io.numpy;

import dev.thresh.io.Metadata;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.WriteOptions;
import dev.thresh.io.format.Format;
import dev.thresh.io.format.Variable;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** NumPy's {@code .npz}: named arrays in a zip file. */
public final class NpzFormat implements Format {
  @Override
  public TensorFile read(Path file, ReadOptions options) throws IOException {
    try (var npz = new NpzReader(file)) {
      List<Variable> variables = new ArrayList<>();
      for (String name : npz.names()) {
        NpyDictionary header = npz.dictionary(name);
        boolean numeric = header.isReal() || header.descr().startsWith("c", 1);
        variables.add(new Variable(name, header.lengths(), numeric));
      }
      String name = Variable.choose(variables, options.variable()).name();
      return new TensorFile(npz.tensor(name, options), Metadata.NONE.withVariable(name));
    }
  }

  @Override
  public void write(Path file, Tensor tensor, WriteOptions options) throws IOException {
    try (var npz = new NpzWriter(file)) {
      npz.put(Variable.nameFor(options.metadata()), tensor);
    }
  }
}

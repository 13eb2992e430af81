package dev.thresh.io.matlab;

import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.format.Values;
import dev.thresh.io.format.Variable;
import dev.thresh.io.hdf5.Dataset;
import dev.thresh.io.hdf5.Hdf5File;
import dev.thresh.io.hdf5.Node;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Reads a MAT file of version 7.3, which is HDF5 with the modes in reverse. */
final class Mat73Reader {
  /** The MATLAB_object_decode of an object whose fields are a group, and not in MATLAB's store. */
  private static final int PLAIN_OBJECT = 2;

  private final Hdf5File file;
  private final ReadOptions options;
  private final Workspace workspace;
  private final Set<Long> entered = new HashSet<>();

  Mat73Reader(MemorySegment bytes, ReadOptions options) {
    this.options = options;
    file = new Hdf5File(bytes);
    workspace = new Workspace(options.variable());
  }

  TensorFile read() throws IOException {
    for (Map.Entry<String, Long> member : file.root().members().entrySet()) {
      // MATLAB keeps the insides of cells and objects in groups such as "#refs#".
      if (!member.getKey().startsWith("#")) {
        list(member.getValue(), member.getKey(), Workspace.Role.DATA, 0);
      }
    }
    return workspace.read();
  }

  private void list(long address, String name, Workspace.Role given, int depth) {
    if (given == Workspace.Role.IGNORED || depth > Workspace.MAX_NESTING) {
      return;
    }
    Node node = file.node(address);
    Map<String, Values> attributes = node.attributes();
    String className = attributes.getOrDefault("MATLAB_class", Values.of("")).text();
    Workspace.Role role = given;
    if (attributes.get("MATLAB_object_decode") instanceof Values.Numbers(Tensor kind)) {
      role = workspace.enterObject(name, className, kind.get(0) != PLAIN_OBJECT, given);
    } else if (attributes.containsKey("MATLAB_sparse")) {
      role = workspace.enterObject(name, "sparse matrix", true, given);
    }
    if (role == Workspace.Role.IGNORED || attributes.containsKey("MATLAB_empty")) {
      return;
    }
    Dataset dataset = node.dataset().orElse(null);
    if (dataset != null && dataset.isNumeric()) {
      listArray(dataset, name, className, role);
    } else if (dataset != null && entered.add(address)) {
      listCells(dataset, name, className, role, depth);
    } else if (entered.add(address)) {
      for (Map.Entry<String, Long> field : node.members().entrySet()) {
        list(
            field.getValue(), name + "." + field.getKey(), role.ofField(field.getKey()), depth + 1);
      }
    }
  }

  private void listArray(Dataset dataset, String name, String className, Workspace.Role role) {
    long[] stored = dataset.lengths();
    long[] lengths = new long[stored.length];
    Arrays.setAll(lengths, mode -> stored[stored.length - 1 - mode]);
    boolean text = className.equals("char");
    if (role != Workspace.Role.DESCRIPTION) {
      if (!text) {
        workspace.add(new Variable(name, lengths, true), () -> read(dataset, className));
      }
    } else if (lengths.length > 0 && dataset.values() instanceof Values.Numbers numbers) {
      var characters = new StringBuilder();
      Arrays.stream(numbers.tensor().toArray()).forEach(code -> characters.append((char) code));
      workspace.describe(name, text ? Workspace.rows(characters.toString(), lengths[0]) : numbers);
    }
  }

  /** References with no class are one field of an array of structures. */
  private void listCells(
      Dataset dataset, String name, String className, Workspace.Role role, int depth) {
    int dot = name.lastIndexOf('.');
    boolean field = className.isEmpty() && dot > 0;
    boolean wanted =
        role == Workspace.Role.DESCRIPTION
            || workspace.opens(field ? name.substring(0, dot) : name);
    if (wanted && dataset.values() instanceof Values.Numbers(Tensor references)) {
      double[] addresses = references.toArray();
      for (int i = 1; i <= addresses.length; i++) {
        String item =
            field
                ? name.substring(0, dot) + "(" + i + ")" + name.substring(dot)
                : name + "{" + i + "}";
        list((long) addresses[i - 1], item, role, depth + 1);
      }
    }
  }

  private Tensor read(Dataset dataset, String className) {
    Tensor tensor = dataset.read(true, options);
    return className.equals("logical") && tensor.type().bytes() == 1
        ? Tensor.wrap(tensor.memory(), ElementType.BOOL, tensor.byteOrder(), tensor.shape())
        : tensor;
  }
}

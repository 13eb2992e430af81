package dev.thresh.io.matlab;

import dev.thresh.BadInputException;
import dev.thresh.io.Axis;
import dev.thresh.io.Metadata;
import dev.thresh.io.TensorFile;
import dev.thresh.io.format.Labels;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Values;
import dev.thresh.io.format.Variable;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a MAT file of any version holds, under the names that MATLAB would use: {@code scan.volume}
 * for a field of a structure or an object, {@code runs{2}} for a cell, {@code runs(2).x}.
 */
final class Workspace {
  static final int MAX_NESTING = 16;

  /** Objects that are never the data itself. */
  private static final Set<String> DESCRIPTIVE =
      Set.of(
          "string", "datetime", "duration", "calendarDuration", "categorical", "function_handle");

  /** The Tensor Toolbox's classes whose fields are factors or subscripts, and not the tensor. */
  private static final Set<String> FACTORED =
      Set.of("sptensor", "ktensor", "ttensor", "symtensor", "symktensor", "sumtensor", "sptenmat");

  /** The cells of a DataSet that describe its modes: a row a mode, with values and their name. */
  private static final List<String> AXIS_FIELDS = List.of("label", "axisscale", "title");

  private static final String DATA = ".data";

  private final String asked;
  private final List<Variable> variables = new ArrayList<>();
  private final Map<String, Reading<Tensor>> arrays = new HashMap<>();
  private final Map<String, Values> descriptions = new HashMap<>();

  Workspace(String asked) {
    this.asked = asked;
  }

  /** What to do with something, by its class and by where it lies. */
  enum Role {
    /** List it, and all within it. */
    DATA,
    /** A DataSet, whose fields have roles of their own. */
    DATA_SET,
    /** Keep its text or numbers. */
    DESCRIPTION,
    IGNORED;

    Role ofField(String field) {
      if (this != DATA_SET) {
        return this;
      }
      return field.equals("data") ? DATA : AXIS_FIELDS.contains(field) ? DESCRIPTION : IGNORED;
    }
  }

  /** The role of an object's content; one that is not the data as it stands is listed as such. */
  Role enterObject(String name, String className, boolean opaque, Role role) {
    if (role != Role.DATA || DESCRIPTIVE.contains(className)) {
      return Role.IGNORED;
    }
    if (opaque || FACTORED.contains(className)) {
      addUnreadable(name, className);
      // Its factors can still be asked for by name.
      return !opaque && asked.startsWith(name + ".") ? Role.DATA : Role.IGNORED;
    }
    return className.equals("dataset") ? Role.DATA_SET : Role.DATA;
  }

  /** Whether to list cells or an array of structures, which may be many. */
  boolean opens(String name) {
    return asked.isEmpty() || asked.startsWith(name);
  }

  void add(Variable variable, Reading<Tensor> reading) {
    String name = variable.name();
    // Cells hold single numbers and vectors by the thousand.
    if (variable.isTensor() || name.equals(asked) || !(name.contains("{") || name.contains("("))) {
      put(variable, reading);
    }
  }

  /** Lists what may well be the data, so that nothing beside it is taken in its place. */
  private void addUnreadable(String name, String className) {
    String remedy = className.endsWith("table") ? "table2array" : "double(full(...))";
    put(
        new Variable(name, List.of(), true, className),
        () -> {
          throw new BadInputException(
              "'%s' is a MATLAB %s, which is not read; save its numbers as an array, with %s"
                  .formatted(name, className, remedy));
        });
  }

  private void put(Variable variable, Reading<Tensor> reading) {
    variables.add(variable);
    arrays.put(variable.name(), reading);
    Variable.checkCount(variables.size());
  }

  void describe(String name, Values values) {
    descriptions.put(name, values);
  }

  /** The rows of a column-major array of characters, without the spaces that pad them. */
  static Values rows(String characters, long count) {
    List<String> rows = new ArrayList<>();
    for (int row = 0; row < Math.min(count, characters.length()); row++) {
      var text = new StringBuilder();
      for (long at = row; at < characters.length(); at += count) {
        text.append(characters.charAt((int) at));
      }
      rows.add(text.toString().strip());
    }
    return new Values.Texts(rows);
  }

  TensorFile read() throws IOException {
    String name = Variable.choose(variables, asked).name();
    Tensor tensor = Objects.requireNonNull(arrays.get(name)).run();
    Metadata metadata = Metadata.NONE.withVariable(name);
    for (int mode = 0; name.endsWith(DATA) && mode < tensor.shape().order(); mode++) {
      Axis axis = axis(name.substring(0, name.length() - DATA.length()), tensor.shape(), mode);
      metadata = axis == null ? metadata : metadata.withAxis(mode, axis);
    }
    return new TensorFile(tensor, metadata);
  }

  /** A DataSet's labels, or else its scale, or else the indices if the mode has a title. */
  private @Nullable Axis axis(String object, Shape shape, int mode) {
    String title = String.join(" ", cell(object, "title", mode));
    for (String field : List.of("label", "axisscale")) {
      List<String> labels = cell(object, field, mode);
      if (Labels.identify(labels, shape.length(mode))) {
        String own = String.join(" ", cell(object, field, shape.order() + mode));
        return new Axis(title.isEmpty() ? own : title, labels);
      }
    }
    boolean none = title.isEmpty() || shape.length(mode) > Labels.MAX_COUNT;
    return none ? null : new Axis(title, Labels.indices(shape.length(mode)));
  }

  private List<String> cell(String object, String field, int index) {
    return switch (descriptions.get(object + "." + field + "{" + (index + 1) + "}")) {
      case null -> List.of();
      case Values.Texts(var items) -> items;
      case Values.Numbers(Tensor numbers) -> Labels.of(numbers);
    };
  }
}

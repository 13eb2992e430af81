package dev.thresh.io.netcdf;

import dev.thresh.io.Axis;
import dev.thresh.io.Metadata;
import dev.thresh.io.WriteOptions;
import dev.thresh.io.format.Labels;
import dev.thresh.io.format.Values;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts a tensor together with its dimensions, and with the notes that are still true of it. */
final class Assembly {
  private static final int MAX_NAME = 60;

  private final Notes notes;
  private final List<Field.Dimension> dimensions = new ArrayList<>();
  private final List<Field> fields = new ArrayList<>();

  /** The dimensions of the notes that the tensor no longer has as they were. */
  private final Set<Field.Dimension> lost;

  Assembly(Notes notes) {
    this.notes = notes;
    lost = new HashSet<>(notes.main().dimensions());
  }

  Contents of(Tensor tensor, WriteOptions options) {
    Metadata metadata = options.metadata();
    List<Field.Dimension> noted = notes.main().dimensions();
    for (int mode = 0; mode < tensor.shape().order(); mode++) {
      boolean same = noted.size() == tensor.shape().order();
      addDimension(
          tensor.shape().length(mode), metadata.axes().get(mode), same ? noted.get(mode) : null);
    }
    for (Field field : notes.around().fields()) {
      if (Collections.disjoint(field.dimensions(), lost) && !hasField(field.name())) {
        fields.add(field);
      }
    }
    Map<String, Values> attributes = new LinkedHashMap<>(notes.main().attributes());
    attributes.keySet().removeAll(Packing.ATTRIBUTES);
    attributes.putAll(Packing.describe(tensor, options.workers()));
    String name = unused(legal(Field.local(metadata.variable()), "data"));
    fields.add(Field.of(name, dimensions, attributes, new Values.Numbers(tensor)));
    fields.replaceAll(this::withoutBrokenPointers);
    return new Contents(notes.around().version(), fields, notes.around().attributes());
  }

  private void addDimension(
      int length, @Nullable Axis given, Field.@Nullable Dimension atItsPlace) {
    Axis axis = given != null && given.labels().size() == length ? given : null;
    var own = axis == null ? atItsPlace : new Field.Dimension(axis.name(), length);
    boolean noted =
        own != null
            && own.length() == length
            && !own.name().isEmpty()
            && notes.main().dimensions().contains(own);
    if (own != null && noted && (axis == null || axis.equals(notes.axis(own)))) {
      lost.remove(own);
      dimensions.add(own);
      return;
    }
    String name = unused(legal(axis == null ? "" : axis.name(), "dim_" + dimensions.size()));
    dimensions.add(new Field.Dimension(name, length));
    if (axis != null && !axis.labels().equals(Labels.indices(length))) {
      fields.add(Coordinates.of(dimensions.getLast(), axis.labels()));
    }
  }

  private Field withoutBrokenPointers(Field field) {
    Map<String, Values> attributes = new LinkedHashMap<>(field.attributes());
    for (String pointer : Contents.POINTERS) {
      List<String> names = Contents.names(field.text(pointer));
      List<String> kept = names.stream().filter(this::hasField).toList();
      if (kept.isEmpty()) {
        attributes.remove(pointer);
      } else if (!kept.equals(names)) {
        attributes.put(pointer, Values.of(String.join(" ", kept)));
      }
    }
    return Field.of(field.name(), field.dimensions(), attributes, field.values());
  }

  private boolean hasField(String name) {
    return fields.stream().anyMatch(field -> field.name().equals(name));
  }

  private String unused(String name) {
    boolean taken = hasField(name) || dimensions.stream().anyMatch(one -> one.name().equals(name));
    return taken ? unused(name + "_") : name;
  }

  /** A name starts with a letter, a digit or an underscore, and has no slash or control code. */
  private static String legal(String name, String otherwise) {
    String plain = name.strip().replaceAll("^[^\\p{L}\\d]|[/\\p{Cntrl}]", "_");
    return plain.isEmpty() || plain.length() > MAX_NAME ? otherwise : plain;
  }
}

package dev.thresh.io.netcdf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.thresh.io.Axis;
import dev.thresh.io.Metadata;
import dev.thresh.io.format.Labels;
import dev.thresh.io.format.Values;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Tensor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a netCDF file says about one field besides its entries, so that results can say the same. In
 * {@link Metadata} it travels as a small netCDF file, a byte to a character.
 *
 * @param main the field, of which only the name, dimensions and attributes count
 * @param around the file's attributes, and the fields that describe this one
 */
record Notes(Field main, Contents around) {
  static final Notes NONE =
      new Notes(
          Field.of("", List.of(), Map.of(), Values.of("")),
          new Contents(Contents.NETCDF_4, List.of(), Map.of()));

  private static final String ATTRIBUTE = "netcdf.notes";
  private static final String VERSION = "netcdf.version";

  /** The two attributes that stand for the main field's dimensions, since it has no entries. */
  private static final String NAMES = "_DimensionNames";

  private static final String LENGTHS = "_DimensionLengths";

  /** A describing field larger than this is dropped: the latitudes of a 4096 x 4096 swath. */
  private static final double MAX_ENTRIES = 1 << 24;

  static Notes of(Contents contents, Field main) {
    List<Field> fields = new ArrayList<>();
    for (Field field : contents.describing(main)) {
      double size =
          field.lengths().stream().mapToDouble(n -> (double) n).reduce(1, (a, b) -> a * b);
      boolean named = field.dimensions().stream().noneMatch(one -> one.name().isEmpty());
      Values values = named && size > 0 && size <= MAX_ENTRIES ? field.content().values() : null;
      if (values != null) {
        fields.add(local(field, values));
      }
    }
    return new Notes(
        local(main, Values.of("")),
        new Contents(contents.version(), fields, storable(contents.attributes())));
  }

  /** A field outside its groups, and of types that netCDF has. */
  private static Field local(Field field, Values values) {
    List<Field.Dimension> dimensions =
        field.dimensions().stream()
            .map(d -> new Field.Dimension(Field.local(d.name()), d.length()))
            .toList();
    return Field.of(
        Field.local(field.name()), dimensions, storable(field.attributes()), storable(values));
  }

  private static Map<String, Values> storable(Map<String, Values> attributes) {
    Map<String, Values> copy = new LinkedHashMap<>(attributes);
    copy.replaceAll((_, values) -> storable(values));
    return copy;
  }

  private static Values storable(Values values) {
    return values instanceof Values.Numbers(Tensor tensor) && !ClassicType.exists(tensor.type())
        ? Values.of(
            tensor.type().isFloating() ? ElementType.FLOAT32 : ElementType.INT8, tensor.toArray())
        : values;
  }

  /** Metadata with these notes, and an axis for each named dimension. */
  Metadata addTo(Metadata metadata) throws IOException {
    Map<String, Values> attributes = new LinkedHashMap<>(main.attributes());
    attributes.put(
        NAMES,
        Values.of(
            String.join("/", main.dimensions().stream().map(Field.Dimension::name).toList())));
    attributes.put(
        LENGTHS,
        Values.of(
            ElementType.INT64, main.lengths().stream().mapToDouble(n -> (double) n).toArray()));
    List<Field> fields = new ArrayList<>(around.fields());
    fields.add(Field.of(main.name(), List.of(), attributes, Values.of(ElementType.INT8, 0)));
    var bytes = new ByteArrayOutputStream();
    new ClassicWriter(
            new Contents(around.version(), fields, around.attributes()), ClassicReader.CDF5)
        .write(bytes);
    Metadata noted =
        metadata
            .withAttribute(ATTRIBUTE, bytes.toString(ISO_8859_1))
            .withAttribute(VERSION, Integer.toString(around.version()));
    for (int mode = 0; mode < main.dimensions().size(); mode++) {
      Axis axis = axis(main.dimensions().get(mode));
      noted = axis == null ? noted : noted.withAxis(mode, axis);
    }
    return noted;
  }

  static Optional<Notes> in(Metadata metadata) {
    String text = metadata.attributes().get(ATTRIBUTE);
    if (text == null) {
      return Optional.empty();
    }
    Contents all = new ClassicReader(MemorySegment.ofArray(text.getBytes(ISO_8859_1))).read();
    List<Field> fields = new ArrayList<>(all.fields());
    Field last = fields.removeLast();
    Map<String, Values> attributes = new LinkedHashMap<>(last.attributes());
    String[] names = Objects.requireNonNull(attributes.remove(NAMES)).text().split("/", -1);
    List<Field.Dimension> dimensions = new ArrayList<>();
    if (attributes.remove(LENGTHS) instanceof Values.Numbers(Tensor lengths)) {
      for (double length : lengths.toArray()) {
        dimensions.add(new Field.Dimension(names[dimensions.size()], (long) length));
      }
    }
    int version = Integer.parseInt(metadata.attributes().getOrDefault(VERSION, "4"));
    return Optional.of(
        new Notes(
            Field.of(last.name(), dimensions, attributes, Values.of("")),
            new Contents(version, fields, all.attributes())));
  }

  /** A dimension's name, with its coordinates or else its indices; null if it has no name. */
  @Nullable Axis axis(Field.Dimension dimension) {
    if (dimension.name().isEmpty() || dimension.length() > Labels.MAX_COUNT) {
      return null;
    }
    int length = (int) dimension.length();
    for (Field field : around.fields()) {
      List<String> labels = field.isCoordinateOf(dimension) ? Coordinates.labels(field) : List.of();
      if (Labels.identify(labels, length)) {
        return new Axis(dimension.name(), labels);
      }
    }
    return new Axis(dimension.name(), Labels.indices(length));
  }
}

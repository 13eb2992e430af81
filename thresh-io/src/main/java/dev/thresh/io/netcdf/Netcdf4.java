package dev.thresh.io.netcdf;

import dev.thresh.io.ReadOptions;
import dev.thresh.io.format.Values;
import dev.thresh.io.format.Variable;
import dev.thresh.io.hdf5.Dataset;
import dev.thresh.io.hdf5.Hdf5File;
import dev.thresh.io.hdf5.Hdf5Writer;
import dev.thresh.io.hdf5.Node;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** netCDF 4, which is HDF5 with a dimension scale for each dimension. */
final class Netcdf4 {
  private static final String SCALE = "DIMENSION_SCALE";
  private static final String SCALE_LIST = "DIMENSION_LIST";
  private static final String DIMENSION_ID = "_Netcdf4Dimid";
  private static final String DIMENSION_IDS = "_Netcdf4Coordinates";

  /** The name of a scale that has no values starts with this. */
  private static final String BARE = "This is a netCDF dimension but not a netCDF variable.";

  /** Before the name of a variable that is also that of a dimension which it does not describe. */
  private static final String NOT_COORDINATE = "_nc4_non_coord_";

  /** Attributes that serve the format, and mean nothing to its users. */
  private static final Set<String> HIDDEN =
      Set.of(
          "CLASS",
          "NAME",
          SCALE_LIST,
          "DIMENSION_LABELS",
          DIMENSION_ID,
          DIMENSION_IDS,
          "_NCProperties",
          "_nc3_strict");

  private record Found(String path, Dataset dataset, Map<String, Values> attributes)
      implements Field.Content {
    @Override
    public Tensor tensor(ReadOptions options) {
      return dataset.read(false, options);
    }

    @Override
    public @Nullable Values values() {
      return dataset.values();
    }

    String text(String attribute) {
      return attributes.getOrDefault(attribute, Values.of("")).text();
    }

    double[] numbers(String attribute) {
      return attributes.get(attribute) instanceof Values.Numbers(Tensor tensor)
          ? tensor.toArray()
          : new double[0];
    }
  }

  private Netcdf4() {}

  static Contents read(MemorySegment bytes) {
    var file = new Hdf5File(bytes);
    Map<Long, Found> datasets = list(file);
    Map<Long, String> byId = new HashMap<>();
    Map<String, Values> attributes = file.root().attributes();
    boolean netcdf = attributes.containsKey("_NCProperties");
    for (Found found : datasets.values()) {
      netcdf |= found.text("NAME").startsWith(BARE) || found.attributes.containsKey(DIMENSION_ID);
      if (found.text("CLASS").equals(SCALE)) {
        Arrays.stream(found.numbers(DIMENSION_ID)).forEach(id -> byId.put((long) id, found.path));
      }
    }
    List<Field> fields = new ArrayList<>();
    for (Found found : datasets.values()) {
      if (!found.text("NAME").startsWith(BARE)) {
        fields.add(
            new Field(
                found.path.replace(NOT_COORDINATE, ""),
                dimensions(found, datasets, byId),
                visible(found.attributes),
                found.dataset.isNumeric(),
                found));
      }
    }
    return new Contents(netcdf ? Contents.NETCDF_4 : Contents.HDF5, fields, visible(attributes));
  }

  /** The datasets of all groups, by address. */
  private static Map<Long, Found> list(Hdf5File file) {
    Map<Long, Found> datasets = new LinkedHashMap<>();
    Set<Long> seen = new HashSet<>(Set.of(file.root().address()));
    Deque<Map.Entry<String, Node>> groups = new ArrayDeque<>(List.of(Map.entry("", file.root())));
    for (Map.Entry<String, Node> group; (group = groups.poll()) != null; ) {
      for (Map.Entry<String, Long> member : group.getValue().members().entrySet()) {
        Node node = file.node(member.getValue());
        String path = group.getKey().concat(member.getKey());
        Optional<Dataset> dataset = node.dataset();
        boolean first = seen.add(node.address());
        if (dataset.isPresent()) {
          // A second name for a dataset gets a key that is no address.
          long key = first ? node.address() : -datasets.size();
          datasets.put(key, new Found(path, dataset.get(), node.attributes()));
          Variable.checkCount(datasets.size());
        } else if (first) {
          groups.add(Map.entry(path.concat("/"), node));
        }
      }
    }
    return datasets;
  }

  private static List<Field.Dimension> dimensions(
      Found found, Map<Long, Found> datasets, Map<Long, String> byId) {
    long[] lengths = found.dataset.lengths();
    double[] scales = found.numbers(SCALE_LIST);
    double[] ids = found.numbers(DIMENSION_IDS);
    int order = lengths.length - (found.dataset.holdsCharacters() && lengths.length > 1 ? 1 : 0);
    List<Field.Dimension> dimensions = new ArrayList<>();
    for (int mode = 0; mode < order; mode++) {
      Found scale = mode < scales.length ? datasets.get((long) scales[mode]) : null;
      String name = mode < ids.length ? byId.getOrDefault((long) ids[mode], "") : "";
      if (scale != null) {
        name = scale.path;
      } else if (mode == 0 && found.text("CLASS").equals(SCALE)) {
        name = found.path;
      }
      dimensions.add(new Field.Dimension(name, lengths[mode]));
    }
    return dimensions;
  }

  private static Map<String, Values> visible(Map<String, Values> attributes) {
    Map<String, Values> visible = new LinkedHashMap<>(attributes);
    visible.keySet().removeAll(HIDDEN);
    return visible;
  }

  static void write(Contents contents, Path file) throws IOException {
    List<Field.Dimension> dimensions =
        contents.fields().reversed().stream()
            .flatMap(f -> f.dimensions().stream())
            .distinct()
            .toList();
    List<Field> others = new ArrayList<>(contents.fields());
    List<Hdf5Writer.Array> arrays = new ArrayList<>();
    for (Field.Dimension dimension : dimensions) {
      Optional<Field> coordinate =
          others.stream().filter(f -> f.isCoordinateOf(dimension)).findAny();
      others.removeIf(field -> field.isCoordinateOf(dimension));
      Map<String, Values> attributes = new LinkedHashMap<>();
      attributes.put("CLASS", Values.of(SCALE));
      String bare = String.format(Locale.ROOT, "%s%10d", BARE, dimension.length());
      attributes.put("NAME", Values.of(coordinate.isPresent() ? dimension.name() : bare));
      attributes.put(DIMENSION_ID, Values.of(ElementType.INT32, arrays.size()));
      coordinate.ifPresent(field -> attributes.putAll(field.attributes()));
      Values values = coordinate.map(Field::values).orElse(null);
      arrays.add(
          new Hdf5Writer.Array(
              dimension.name(), List.of(dimension.length()), values, attributes, List.of()));
    }
    for (Field field : others) {
      boolean taken = dimensions.stream().anyMatch(one -> one.name().equals(field.name()));
      List<Integer> scales = field.dimensions().stream().map(dimensions::indexOf).toList();
      arrays.add(
          new Hdf5Writer.Array(
              (taken ? NOT_COORDINATE : "") + field.name(),
              field.lengths(),
              field.values(),
              field.attributes(),
              scales));
    }
    new Hdf5Writer(arrays, contents.attributes()).write(file);
  }
}

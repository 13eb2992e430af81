package dev.thresh.io.netcdf;

import dev.thresh.io.ReadOptions;
import dev.thresh.io.format.Values;
import dev.thresh.tensor.Tensor;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A netCDF variable, or an HDF5 dataset.
 *
 * @param name with its groups, as in {@code forecast/wind}
 * @param dimensions those of an array of characters leave out the last, which makes them strings
 */
record Field(
    String name,
    List<Dimension> dimensions,
    Map<String, Values> attributes,
    boolean numeric,
    Content content) {
  /** A mode, which fields share by its name; that is empty if the file gives none. */
  record Dimension(String name, long length) {}

  /** Entries, which are read only when they are needed. */
  interface Content {
    /** Those of a numeric field, as they are stored. */
    Tensor tensor(ReadOptions options);

    /** Those of a small field; null if they are neither numbers nor text. */
    @Nullable Values values();
  }

  private record Held(Values values) implements Content {
    @Override
    public Tensor tensor(ReadOptions options) {
      return ((Values.Numbers) values).tensor();
    }
  }

  /** A field whose entries are at hand. */
  static Field of(
      String name, List<Dimension> dimensions, Map<String, Values> attributes, Values values) {
    return new Field(
        name, dimensions, attributes, values instanceof Values.Numbers, new Held(values));
  }

  /** The entries of a field that is to be written. */
  Values values() {
    return Objects.requireNonNull(content.values());
  }

  List<Long> lengths() {
    return dimensions.stream().map(Dimension::length).toList();
  }

  /** An attribute's text; empty if there is none. */
  String text(String attribute) {
    Values values = attributes.get(attribute);
    return values == null ? "" : values.text().strip();
  }

  /** Whether it gives the positions along a dimension, as one of its name does. */
  boolean isCoordinateOf(Dimension dimension) {
    return name.equals(dimension.name) && dimensions.equals(List.of(dimension));
  }

  /** A name without its groups. */
  static String local(String name) {
    return name.substring(name.lastIndexOf('/') + 1);
  }
}

package dev.thresh.io.netcdf;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.format.Coding;
import dev.thresh.io.format.Labels;
import dev.thresh.io.format.Values;
import dev.thresh.io.numpy.NpyDictionary;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The attributes that say which entries are missing and how the rest are scaled (CF 2.5, 8.1). */
final class Packing {
  private static final String FILL = "_FillValue";
  private static final String RANGE = "valid_range";

  /** Those that would be wrong for the decoded values, or for a result made from them. */
  static final Set<String> ATTRIBUTES =
      Set.of(
          FILL,
          RANGE,
          "missing_value",
          "valid_min",
          "valid_max",
          "actual_range",
          "scale_factor",
          "add_offset",
          "_Unsigned");

  /** What netCDF leaves where nothing was written; for bytes and 16-bit pixels, it is a value. */
  private static final Map<ElementType, Double> DEFAULT_FILLS =
      Map.of(
          ElementType.INT16, -32767.0,
          ElementType.INT32, -2147483647.0,
          ElementType.UINT32, 4294967295.0,
          ElementType.INT64, -0x1p63,
          ElementType.UINT64, 0x1p64,
          ElementType.FLOAT32, 0x1.ep122,
          ElementType.FLOAT64, 0x1.ep122);

  private final Field field;
  private final ElementType stored;
  private final ElementType meant;

  private Packing(Field field, ElementType stored) {
    this.field = field;
    this.stored = stored;
    boolean unsigned = field.text("_Unsigned").equalsIgnoreCase("true") && !stored.isFloating();
    meant = unsigned ? NpyDictionary.find('u', stored.bytes()).orElse(stored) : stored;
  }

  /** A field's values; {@code netcdf} is whether that format's default fills apply. */
  static Tensor decode(Field field, Tensor stored, boolean netcdf, ReadOptions options) {
    var packing = new Packing(field, stored.type());
    Tensor entries =
        Tensor.wrap(stored.memory(), packing.meant, stored.byteOrder(), stored.shape());
    return packing.coding(netcdf).decode(entries, options.allocator(), options.workers());
  }

  /** The attributes under which a tensor reads back as it is. */
  static Map<String, Values> describe(Tensor tensor, Workers workers) {
    ElementType type = tensor.type();
    if (type.isFloating()) {
      return Map.of(FILL, Values.of(type, Double.NaN));
    }
    return Coding.missing(defaultFill(type)).marksAny(tensor, workers)
        ? Map.of(RANGE, Values.of(type, type.min(), type.max()))
        : Map.of();
  }

  private static List<Double> defaultFill(ElementType type) {
    return Optional.ofNullable(DEFAULT_FILLS.get(type)).stream().toList();
  }

  private Coding coding(boolean netcdf) {
    double slope = single("scale_factor", 1);
    double intercept = single("add_offset", 0);
    if (slope == 0 || !Double.isFinite(slope) || !Double.isFinite(intercept)) {
      throw new BadInputException(
          "its scale_factor or add_offset would erase the values; correct it");
    }
    List<Double> range = limits(RANGE, slope, intercept);
    List<Double> lows = range.size() == 2 ? range : limits("valid_min", slope, intercept);
    List<Double> highs = range.size() == 2 ? range : limits("valid_max", slope, intercept);
    List<Double> missing = new ArrayList<>(numbers(FILL));
    if (netcdf && missing.isEmpty() && lows.isEmpty() && highs.isEmpty() && meant == stored) {
      missing.addAll(defaultFill(stored));
    }
    missing.addAll(numbers("missing_value"));
    // The values have the type of the two attributes, if that can tell the stored ones apart.
    boolean floats =
        stored.precision() == Precision.SINGLE
            && !has("scale_factor", ElementType.FLOAT64)
            && !has("add_offset", ElementType.FLOAT64);
    return Coding.missing(missing)
        .within(
            lows.stream().min(Double::compare).orElse(Double.NEGATIVE_INFINITY),
            highs.stream().max(Double::compare).orElse(Double.POSITIVE_INFINITY))
        .scaled(slope, intercept, floats ? Precision.SINGLE : Precision.DOUBLE);
  }

  /** Limits as they are stored. Those of packed integers are in the values' units if floats. */
  private List<Double> limits(String name, double slope, double intercept) {
    boolean floats = has(name, ElementType.FLOAT32) || has(name, ElementType.FLOAT64);
    return floats && !stored.isFloating()
        ? numbers(name).stream().map(limit -> Math.rint((limit - intercept) / slope)).toList()
        : numbers(name);
  }

  private boolean has(String name, ElementType type) {
    return field.attributes().get(name) instanceof Values.Numbers(Tensor tensor)
        && tensor.type() == type;
  }

  private double single(String name, double absent) {
    List<Double> numbers = numbers(name);
    if (numbers.size() > 1 || (numbers.isEmpty() && field.attributes().containsKey(name))) {
      throw new BadInputException("its " + name + " is not one number; apply it and save it again");
    }
    return numbers.isEmpty() ? absent : numbers.getFirst();
  }

  private List<Double> numbers(String name) {
    if (!(field.attributes().get(name) instanceof Values.Numbers(Tensor tensor))) {
      return Labels.number(field.text(name)).stream().boxed().toList();
    }
    ElementType type = tensor.type() == stored && isOfEntries(name) ? meant : tensor.type();
    Tensor numbers = Tensor.wrap(tensor.memory(), type, tensor.byteOrder(), tensor.shape());
    return Arrays.stream(numbers.toArray()).boxed().toList();
  }

  private static boolean isOfEntries(String name) {
    return !name.equals("scale_factor") && !name.equals("add_offset");
  }
}

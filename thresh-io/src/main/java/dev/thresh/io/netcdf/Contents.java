package dev.thresh.io.netcdf;

import dev.thresh.io.format.Values;
import dev.thresh.io.format.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * What a file holds.
 *
 * @param version 1, 2 or 5 for the variants of netCDF 3; or {@link #NETCDF_4} or {@link #HDF5}
 * @param attributes those of the file as a whole
 */
record Contents(int version, List<Field> fields, Map<String, Values> attributes) {
  static final int HDF5 = 0;
  static final int NETCDF_4 = 4;

  /** The attributes by which, in the CF conventions, a field names others that describe it. */
  static final List<String> POINTERS =
      List.of("coordinates", "bounds", "climatology", "grid_mapping");

  /** The field asked for or, if the name is empty, the only one that describes no other. */
  Field choose(String asked) {
    Map<String, Field> byName = byName();
    Set<String> describing = new HashSet<>();
    for (Field field : asked.isEmpty() ? fields : List.<Field>of()) {
      describers(field, byName).forEach(other -> describing.add(other.name()));
    }
    List<Variable> variables = new ArrayList<>();
    for (Field field : fields) {
      if (!describing.contains(field.name())) {
        variables.add(new Variable(field.name(), field.lengths(), field.numeric()));
      }
    }
    return Objects.requireNonNull(byName.get(Variable.choose(variables, asked).name()));
  }

  /** The coordinates of a field, their bounds, and its map projection. */
  List<Field> describing(Field main) {
    Map<String, Field> byName = byName();
    List<Field> found = new ArrayList<>(List.of(main));
    Set<String> seen = new HashSet<>(Set.of(main.name()));
    for (int i = 0; i < found.size(); i++) {
      describers(found.get(i), byName).stream().filter(f -> seen.add(f.name())).forEach(found::add);
    }
    return found.subList(1, found.size());
  }

  private Map<String, Field> byName() {
    Map<String, Field> byName = new HashMap<>();
    fields.forEach(field -> byName.put(field.name(), field));
    return byName;
  }

  private static List<Field> describers(Field field, Map<String, Field> byName) {
    List<Field> found = new ArrayList<>();
    for (Field.Dimension dimension : field.dimensions()) {
      Field coordinate = byName.get(dimension.name());
      if (coordinate != null
          && !field.isCoordinateOf(dimension)
          && coordinate.isCoordinateOf(dimension)) {
        found.add(coordinate);
      }
    }
    String group = field.name().substring(0, field.name().lastIndexOf('/') + 1);
    for (String pointer : POINTERS) {
      for (String name : names(field.text(pointer))) {
        Field other = byName.getOrDefault(group.concat(name), byName.get(name));
        if (other != null) {
          found.add(other);
        }
      }
    }
    return found;
  }

  /** The names in one of the {@link #POINTERS}. */
  static List<String> names(String text) {
    return text.isEmpty() ? List.of() : List.of(text.split("[\\s:]+"));
  }
}

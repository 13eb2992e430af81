package dev.thresh.io;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a file says besides its entries, so that a result can be written like its input. A format
 * keeps the parts that it has room for and that fit the tensor being written.
 *
 * @param extension the file's, in lower case with its dot (".nii.gz"); empty for a folder
 * @param layout which modes are frames, rows, columns and channels
 * @param variable the name of the array or of a table's value column; empty if it has none
 * @param axes by mode, for the modes that have labels
 * @param frameRate frames a second; NaN if not known
 * @param geometry where a NIfTI volume lies in space
 * @param attributes what only some formats say, for their writers: the rest of a NIfTI header, or
 *     the shape of a video's pixels. Their names and contents may change between releases
 */
public record Metadata(
    String extension,
    Layout layout,
    String variable,
    Map<Integer, Axis> axes,
    double frameRate,
    @Nullable NiftiGeometry geometry,
    Map<String, String> attributes) {

  /** That of a bare array. */
  public static final Metadata NONE =
      new Metadata(".npy", Layout.ARRAY, "", Map.of(), Double.NaN, null);

  /** Copies the maps. */
  public Metadata {
    axes = Map.copyOf(axes);
    attributes = Map.copyOf(attributes);
  }

  /** With no attributes. */
  public Metadata(
      String extension,
      Layout layout,
      String variable,
      Map<Integer, Axis> axes,
      double frameRate,
      @Nullable NiftiGeometry geometry) {
    this(extension, layout, variable, axes, frameRate, geometry, Map.of());
  }

  /** The name and labels of a mode, if it has any. */
  public Optional<Axis> axis(int mode) {
    return Optional.ofNullable(axes.get(mode));
  }

  /** The label of an index, or the index itself in a mode without labels. */
  public String label(int mode, int index) {
    Axis axis = axes.get(mode);
    return axis == null ? Integer.toString(index) : axis.labels().get(index);
  }

  /** This with another extension. */
  public Metadata withExtension(String extension) {
    return new Metadata(extension, layout, variable, axes, frameRate, geometry, attributes);
  }

  /** This with another layout. */
  public Metadata withLayout(Layout layout) {
    return new Metadata(extension, layout, variable, axes, frameRate, geometry, attributes);
  }

  /** This with another name for the array. */
  public Metadata withVariable(String variable) {
    return new Metadata(extension, layout, variable, axes, frameRate, geometry, attributes);
  }

  /** This with labels for one mode. */
  public Metadata withAxis(int mode, Axis axis) {
    var more = new HashMap<>(axes);
    more.put(mode, axis);
    return new Metadata(extension, layout, variable, more, frameRate, geometry, attributes);
  }

  /** This with another frame rate. */
  public Metadata withFrameRate(double frameRate) {
    return new Metadata(extension, layout, variable, axes, frameRate, geometry, attributes);
  }

  /** This with another place in space. */
  public Metadata withGeometry(NiftiGeometry geometry) {
    return new Metadata(extension, layout, variable, axes, frameRate, geometry, attributes);
  }

  /** This with one more attribute. */
  public Metadata withAttribute(String name, String value) {
    var more = new HashMap<>(attributes);
    more.put(name, value);
    return new Metadata(extension, layout, variable, axes, frameRate, geometry, more);
  }
}

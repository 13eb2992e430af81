package dev.thresh.io.model;

import dev.thresh.io.Axis;
import dev.thresh.io.Layout;
import dev.thresh.io.Metadata;
import dev.thresh.io.NiftiGeometry;
import dev.thresh.io.format.Reading;
import dev.thresh.io.numpy.NpzReader;
import dev.thresh.io.numpy.NpzWriter;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Keeps what the input said about itself in a {@link ModelFile}, to be written out again. */
public final class ModelMetadata {
  private static final String AXIS = "axis_";
  private static final String LABELS = "labels_";
  private static final String GEOMETRY = "nifti_geometry";

  /** The geometry is stored as five numbers, eight of {@code pixdim} and then the transforms. */
  private static final int PIXDIM_START = 5;

  private static final int TRANSFORMS_START = 13;
  private static final int GEOMETRY_LENGTH = 31;

  private ModelMetadata() {}

  public static void write(Metadata metadata, Shape shape, NpzWriter npz) throws IOException {
    npz.put("layout", metadata.layout().name().toLowerCase(Locale.ROOT));
    npz.put("variable", metadata.variable());
    npz.put("frame_rate", metadata.frameRate());
    for (int mode = 0; mode < shape.order(); mode++) {
      Axis axis = metadata.axes().get(mode);
      if (axis != null) {
        List<String> lines = new ArrayList<>();
        for (String label : axis.labels()) {
          lines.add(label.replace("\\", "\\\\").replace("\n", "\\n"));
        }
        npz.put(AXIS + mode, axis.name());
        npz.put(LABELS + mode, String.join("\n", lines));
      }
    }
    NiftiGeometry geometry = metadata.geometry();
    if (geometry != null) {
      npz.put(GEOMETRY, flatten(geometry));
    }
  }

  public static Metadata read(NpzReader npz, Shape shape) throws IOException {
    List<String> names = npz.names();
    if (!names.contains("layout")) {
      return Metadata.NONE;
    }
    String layout = npz.text("layout").toUpperCase(Locale.ROOT);
    Metadata metadata =
        Metadata.NONE
            .withLayout(Reading.byLibrary(() -> Layout.valueOf(layout)))
            .withVariable(npz.text("variable"))
            .withFrameRate(npz.tensor("frame_rate").get(0));
    for (int mode = 0; mode < shape.order(); mode++) {
      if (names.contains(AXIS + mode)) {
        String[] lines = npz.text(LABELS + mode).split("\n", -1);
        List<String> labels =
            Reading.byLibrary(() -> Arrays.stream(lines).map(String::translateEscapes).toList());
        if (labels.size() != shape.length(mode)) {
          throw Reading.damaged("mode " + mode + " has " + labels.size() + " labels");
        }
        metadata = metadata.withAxis(mode, new Axis(npz.text(AXIS + mode), labels));
      }
    }
    return names.contains(GEOMETRY)
        ? metadata.withGeometry(geometry(npz.tensor(GEOMETRY).toArray()))
        : metadata;
  }

  private static Tensor flatten(NiftiGeometry geometry) {
    List<Number> numbers =
        new ArrayList<>(
            List.of(
                geometry.version(),
                geometry.units(),
                geometry.timeOffset(),
                geometry.qformCode(),
                geometry.sformCode()));
    numbers.addAll(geometry.pixdim());
    numbers.addAll(geometry.transforms());
    return Tensor.wrap(numbers.stream().mapToDouble(Number::doubleValue).toArray(), numbers.size());
  }

  private static NiftiGeometry geometry(double[] flat) {
    if (flat.length != GEOMETRY_LENGTH) {
      throw Reading.damaged("its geometry has " + flat.length + " numbers");
    }
    List<Double> numbers = Arrays.stream(flat).boxed().toList();
    return new NiftiGeometry(
        (int) flat[0],
        numbers.subList(PIXDIM_START, TRANSFORMS_START),
        (int) flat[1],
        flat[2],
        (int) flat[3],
        (int) flat[4],
        numbers.subList(TRANSFORMS_START, GEOMETRY_LENGTH));
  }
}

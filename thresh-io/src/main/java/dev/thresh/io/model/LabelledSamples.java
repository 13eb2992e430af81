package dev.thresh.io.model;

import dev.thresh.BadInputException;
import dev.thresh.io.Axis;
import dev.thresh.io.Layout;
import dev.thresh.io.Metadata;
import dev.thresh.io.ModelFile;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * New samples with what their file said about them. A table of them may list its labels in another
 * order than the one that a model was fitted to, or lack some.
 */
public record LabelledSamples(TensorSource data, Metadata metadata) {
  /** The modes that have a label which the model lacks, as the sample mode usually does. */
  public List<Integer> modesWithNewLabels(ModelFile saved) {
    List<Integer> modes = new ArrayList<>();
    int order = data.shape().order();
    for (int mode = 0; mode < order && order == saved.model().shape().order(); mode++) {
      Axis own = metadata.axes().get(mode);
      Axis known = saved.metadata().axes().get(mode);
      if (own != null && known != null && !Set.copyOf(known.labels()).containsAll(own.labels())) {
        modes.add(mode);
      }
    }
    return modes;
  }

  /**
   * These samples with the model's labels, in its order, in every other mode that both label. What
   * the samples lack is missing. The metadata is that of their parts, which have the sample mode.
   *
   * @throws BadInputException if such a mode has another name, or a label that the model lacks
   */
  public LabelledSamples arrangedLike(ModelFile saved, int sampleMode) {
    // A single sample may leave the sample mode out, which moves the later modes down.
    boolean single = data.shape().order() < saved.model().shape().order();
    TensorSource arranged = data;
    Map<Integer, Axis> axes = new HashMap<>();
    for (Map.Entry<Integer, Axis> own : metadata.axes().entrySet()) {
      int mode = single && own.getKey() >= sampleMode ? own.getKey() + 1 : own.getKey();
      Axis known = mode == sampleMode ? null : saved.metadata().axes().get(mode);
      if (known != null && !known.equals(own.getValue())) {
        arranged = arranged(arranged, own.getKey(), own.getValue(), known);
      }
      axes.put(mode, known == null ? own.getValue() : known);
    }
    Layout layout = single ? saved.metadata().layout() : metadata.layout();
    return new LabelledSamples(
        arranged,
        new Metadata(
            metadata.extension(),
            layout,
            metadata.variable(),
            axes,
            metadata.frameRate(),
            metadata.geometry(),
            metadata.attributes()));
  }

  private static Tensor arranged(TensorSource data, int mode, Axis own, Axis known) {
    if (!own.name().equalsIgnoreCase(known.name())) {
      throw new BadInputException(
          "mode %d is '%s' in the samples but '%s' in the model; give the columns in its order"
              .formatted(mode, own.name(), known.name()));
    }
    Map<String, Integer> places = new HashMap<>();
    for (int place = 0; place < known.labels().size(); place++) {
      places.putIfAbsent(known.labels().get(place), place);
    }
    Shape shape = data.shape().with(mode, known.labels().size());
    Tensor all = Tensor.zeros(shape, Precision.DOUBLE);
    Buffer slice = Buffer.zeros(Precision.DOUBLE, shape.size() / shape.length(mode));
    slice.fill(Double.NaN, slice.length());
    for (int place = 0; place < shape.length(mode); place++) {
      all.write(Box.whole(shape).with(mode, place, place + 1), slice);
    }
    for (int index = 0; index < own.labels().size(); index++) {
      Integer place = places.get(own.labels().get(index));
      if (place == null) {
        throw new BadInputException(
            "the model knows no %s '%s'; leave it out, or fit the model again with it"
                .formatted(known.name(), own.labels().get(index)));
      }
      data.read(Box.whole(data.shape()).with(mode, index, index + 1), slice);
      all.write(Box.whole(shape).with(mode, place, place + 1), slice);
    }
    return all;
  }
}

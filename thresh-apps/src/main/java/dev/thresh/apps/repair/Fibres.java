package dev.thresh.apps.repair;

import dev.thresh.tensor.Shape;

/** The fibres along one mode of a row-major array. */
record Fibres(Shape shape, int mode) {
  /** Work on a copy of one fibre. */
  @FunctionalInterface
  interface Edit {
    void apply(float[] fibre);
  }

  static float mean(float[] values) {
    double sum = 0;
    for (float value : values) {
      sum += value;
    }
    return (float) (sum / values.length);
  }

  /** Edits each fibre in turn. */
  void forEach(float[] values, Edit edit) {
    int stride = (int) shape.stride(mode);
    float[] fibre = new float[shape.length(mode)];
    for (int block = 0; block < values.length; block += stride * fibre.length) {
      for (int first = block; first < block + stride; first++) {
        for (int i = 0; i < fibre.length; i++) {
          fibre[i] = values[first + i * stride];
        }
        edit.apply(fibre);
        for (int i = 0; i < fibre.length; i++) {
          values[first + i * stride] = fibre[i];
        }
      }
    }
  }
}

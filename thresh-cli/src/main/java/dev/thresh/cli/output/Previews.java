package dev.thresh.cli.output;

import dev.thresh.cli.report.Shades;
import dev.thresh.io.Layout;
import dev.thresh.io.Tensors;
import dev.thresh.io.WriteOptions;
import dev.thresh.linalg.Buffer;
import dev.thresh.model.Decomposition;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSink;
import java.io.IOException;
import java.nio.file.Path;

/**
 * The two parts of a picture or a video in a form that any viewer opens, for inputs whose own
 * format holds no floats. The sparse part is shown by its magnitude. Transparency is left out.
 */
record Previews(Path lowRank, Path sparse, WriteOptions options) {
  /** Whether there is anything to preview; {@code options} holds the input's metadata. */
  static boolean suit(WriteOptions options) {
    return options.metadata().layout() != Layout.ARRAY;
  }

  static Previews in(Path folder, Outputs outputs, WriteOptions options) throws IOException {
    String extension = options.metadata().layout() == Layout.PICTURE ? ".png" : ".mp4";
    return new Previews(
        outputs.file(folder.resolve("preview-lowrank" + extension)),
        outputs.file(folder.resolve("preview-sparse" + extension)),
        options.withLossy(true));
  }

  void write(Decomposition<?> result) throws IOException {
    Shape shape = result.data().shape();
    double gain = ElementType.UINT8.max() / white(result);
    var low = new Eight(options.allocator().zeros(shape, ElementType.UINT8), gain, false);
    var outliers = new Eight(options.allocator().zeros(shape, ElementType.UINT8), gain, true);
    result.writeTo(low, outliers);
    Tensors.write(lowRank, opaque(low.bytes()), options);
    Tensors.write(sparse, opaque(outliers.bytes()), options);
  }

  /** Deeper pictures seldom use their whole range, so theirs is taken from the data. */
  private static double white(Decomposition<?> result) {
    ElementType type = result.data().type();
    return type == ElementType.UINT8 ? type.max() : Shades.white(result.data(), result.split());
  }

  private Tensor opaque(Tensor bytes) {
    int channelMode = options.metadata().layout() == Layout.PICTURE ? 2 : 3;
    int channels = bytes.shape().order() > channelMode ? bytes.shape().length(channelMode) : 1;
    int visible = channels < 3 ? 1 : 3;
    return channels == visible
        ? bytes
        : bytes.crop(Box.whole(bytes.shape()).with(channelMode, 0, visible));
  }

  /** Scales what is written to it into a tensor of bytes, which rounds and clamps. */
  private record Eight(Tensor bytes, double gain, boolean magnitudes) implements TensorSink {
    @Override
    public Shape shape() {
      return bytes.shape();
    }

    @Override
    public void write(long offset, Buffer from, int at, int count) {
      float[] scaled = new float[count];
      for (int i = 0; i < count; i++) {
        double value = from.get(at + i);
        scaled[i] = (float) (gain * (magnitudes ? Math.abs(value) : value));
      }
      bytes.write(offset, Buffer.wrap(scaled), 0, count);
    }
  }
}

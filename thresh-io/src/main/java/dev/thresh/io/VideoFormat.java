package dev.thresh.io;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.format.Format;
import dev.thresh.io.format.PictureShapes;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** A video as frames, rows, columns and, unless it is grey, channels. */
record VideoFormat(String extension) implements Format {
  private static final String PIXEL_ASPECT = "video.pixel_aspect";
  private static final List<String> LOSSLESS = List.of(".avi", ".mkv");
  private static final List<String> LOSSY = List.of(".mp4", ".m4v", ".mov", ".gif");

  @Override
  public TensorFile read(Path file, ReadOptions options) throws IOException {
    try (VideoReader video = Videos.open(file)) {
      Tensor frame = Objects.requireNonNull(video.nextTensor());
      Shape shape = PictureShapes.stack(Videos.codec().countFrames(file), frame.shape());
      options.allocator().require((double) shape.size() * frame.type().bytes(), "reading it");
      Tensor frames = options.allocator().zeros(shape, frame.type());
      int count = 0;
      for (; frame != null; frame = video.nextTensor(), count++) {
        Workers.checkCancelled();
        frames.slices(count, count + 1).memory().copyFrom(frame.memory());
      }
      frames = frames.slices(0, count);
      if (count == 1 && extension.equals(".gif") && video.endedEarly().isEmpty()) {
        Tensor still = frames.reshape(PictureShapes.frameOf(shape));
        return new TensorFile(still, Metadata.NONE.withLayout(Layout.PICTURE));
      }
      Metadata metadata =
          Metadata.NONE
              .withLayout(Layout.FRAMES)
              .withFrameRate(video.frameRate())
              .withAttribute(PIXEL_ASPECT, Double.toString(video.pixelAspect()));
      return new TensorFile(frames, metadata, video.endedEarly());
    }
  }

  @Override
  public List<ElementType> types() {
    return isLossy() || LOSSLESS.contains(extension) ? List.of(ElementType.UINT8) : List.of();
  }

  @Override
  public boolean isLossy() {
    return LOSSY.contains(extension);
  }

  @Override
  public void checkRoom(Shape shape, ElementType type, Metadata metadata) {

    int channels = PictureShapes.channels(PictureShapes.frameOf(asFrames(shape, metadata)));
    if (channels != 1 && channels != 3) {
      throw new BadInputException(
          "a video has 1 or 3 channels, not " + channels + "; write .npy or .tif instead");
    }
  }

  @Override
  public void write(Path file, Tensor tensor, WriteOptions options) throws IOException {
    Tensor frames = tensor.reshape(asFrames(tensor.shape(), options.metadata()));
    int height = frames.shape().length(1);
    int width = frames.shape().length(2);
    int channels = PictureShapes.channels(PictureShapes.frameOf(frames.shape()));
    Metadata like = options.metadata();
    double aspect = Double.parseDouble(like.attributes().getOrDefault(PIXEL_ASPECT, "1"));
    try (VideoWriter video =
        Videos.create(file, width, height, channels, like.frameRate(), aspect)) {
      for (int i = 0; i < frames.shape().length(0); i++) {
        Workers.checkCancelled();
        byte[] pixels = frames.slices(i, i + 1).memory().toArray(JAVA_BYTE);
        video.write(new Frame(width, height, channels, pixels));
      }
    }
  }

  /** A picture is a video of one frame. */
  private static Shape asFrames(Shape shape, Metadata metadata) {
    boolean still = metadata.layout() == Layout.PICTURE || shape.order() == 2;
    return still ? PictureShapes.stack(1, shape) : shape;
  }
}

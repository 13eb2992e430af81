package dev.thresh.io.picture;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.Axis;
import dev.thresh.io.Layout;
import dev.thresh.io.Metadata;
import dev.thresh.io.PictureReader;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.WriteOptions;
import dev.thresh.io.format.Extension;
import dev.thresh.io.format.Format;
import dev.thresh.io.format.NaturalOrder;
import dev.thresh.io.format.PictureShapes;
import dev.thresh.io.format.Task;
import dev.thresh.io.tiff.TiffNotes;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A folder of images as one tensor, frames first. It is written as PNG files. */
public final class FolderFormat implements Format {
  /** Files that share a decoder; few enough that threads finish together. */
  private static final int BATCH = 32;

  @Override
  public TensorFile read(Path folder, ReadOptions options) throws IOException {
    List<Path> files = Pictures.list(folder);
    TensorFile head = new PictureReader().read(files.getFirst());
    // With a no-data value, only the pictures in which it occurs come as floats.
    boolean holed = TiffNotes.hasNoData(head.metadata());
    Tensor first = holed ? floating(head.tensor()) : head.tensor();
    Shape shape = PictureShapes.stack(files.size(), first.shape());
    options.allocator().require((double) shape.size() * first.type().bytes(), "reading it");
    Tensor stack = options.allocator().zeros(shape, first.type());
    // Failures are kept so that the first bad file is named, whichever thread meets one first.
    var failures = new BadInputException[Math.ceilDiv(files.size(), BATCH)];
    Task.forEach(
        options.workers(),
        failures.length,
        batch -> {
          try {
            readBatch(files, batch * BATCH, first, holed, stack);
          } catch (BadInputException e) {
            failures[batch] = e;
          }
        });
    for (BadInputException failure : failures) {
      if (failure != null) {
        throw failure;
      }
    }
    var names = new Axis("file", files.stream().map(f -> String.valueOf(f.getFileName())).toList());
    return new TensorFile(stack, head.metadata().withLayout(Layout.FRAMES).withAxis(0, names));
  }

  private static Tensor floating(Tensor picture) {
    return Tensor.copyOf(picture, ElementType.of(picture.type().precision()));
  }

  private static void readBatch(
      List<Path> files, int from, Tensor first, boolean holed, Tensor stack) throws IOException {
    var reader = new PictureReader();
    for (int i = from; i < Math.min(files.size(), from + BATCH); i++) {
      Tensor picture = i == 0 ? first : reader.tensor(files.get(i));
      picture = holed ? floating(picture) : picture;
      if (!picture.shape().equals(first.shape()) || picture.type() != first.type()) {
        throw new BadInputException(
            "%s: it is %s %s, but %s is %s %s; make all the images alike or move this one out"
                .formatted(
                    files.get(i),
                    picture.shape(),
                    picture.type(),
                    files.getFirst().getFileName(),
                    first.shape(),
                    first.type()));
      }
      Tensor slice = stack.slices(i, i + 1);
      if (picture.byteOrder() == slice.byteOrder()) {
        slice.memory().copyFrom(picture.memory());
      } else {
        Tensor.copy(picture, slice, new Workers(1));
      }
    }
  }

  @Override
  public List<ElementType> types() {
    return PictureFormat.PNG.types();
  }

  @Override
  public void checkRoom(Shape shape, ElementType type, Metadata metadata) {
    try {
      PictureFormat.PNG.checkRoom(PictureShapes.frameOf(shape), type, metadata);
    } catch (BadInputException noFrames) {
      throw new BadInputException(
          "a name with no extension is a folder of pictures, and a "
              + shape
              + " tensor is not frames x rows x columns [x channels]; add .npy to the name",
          noFrames);
    }
  }

  @Override
  public void write(Path folder, Tensor stack, WriteOptions options) throws IOException {
    Files.createDirectory(folder);
    Shape frame = PictureShapes.frameOf(stack.shape());
    List<String> names = names(stack.shape().length(0), options.metadata());
    Task.forEach(
        options.workers(),
        names.size(),
        i -> {
          Tensor picture = stack.slices(i, i + 1).reshape(frame);
          PictureFormat.PNG.write(folder.resolve(names.get(i)), picture, options);
        });
  }

  /** The names of the folder that was read, if they stay apart and in order; otherwise numbers. */
  private static List<String> names(int count, Metadata like) {
    List<String> names = new ArrayList<>();
    if (like.extension().isEmpty()) {
      for (String label : like.axis(0).map(Axis::labels).orElse(List.of())) {
        String stem = label.substring(0, label.length() - Extension.of(label).length());
        String name = Path.of(stem + ".png").getFileName().toString();
        if (names.isEmpty() || NaturalOrder.compare(names.getLast(), name) < 0) {
          names.add(name);
        }
      }
    }
    if (names.size() != count) {
      names.clear();
      String pattern = "%0" + Integer.toString(count - 1).length() + "d.png";
      for (int i = 0; i < count; i++) {
        names.add(String.format(Locale.ROOT, pattern, i));
      }
    }
    return names;
  }
}

package dev.thresh.io;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.format.Reading;
import dev.thresh.linalg.Buffer;
import dev.thresh.sweep.summary.Statistics;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fits a mask to the data that it belongs to. A mask may lack modes, or have length 1 in them, and
 * then holds for all of their indices.
 */
public final class Masks {
  private Masks() {}

  /**
   * Reads a mask as a view of the data's shape, which is zero or NaN where it is not set. Named
   * modes go to the data's of the same name, and labels to the data's same labels. A colour picture
   * that has alpha, or does not fit as it is, is set where it is neither transparent nor black; if
   * it shows nothing but black, where it is not transparent.
   *
   * @param like what the data's file said about it
   * @throws BadInputException if it fits the data in no way, or in several
   */
  public static TensorSource read(Path file, Shape data, Metadata like, ReadOptions options)
      throws IOException {
    return fit(file, Tensors.read(file, options), data, like);
  }

  /** The same for a file that has been read. */
  public static TensorSource fit(Path file, TensorFile read, Shape data, Metadata like)
      throws IOException {
    if (read.endedEarly().isPresent()) {
      throw new BadInputException(read.endedEarly().get());
    }
    return Reading.of(file, () -> fit(flattened(read, data), read.metadata(), data, like));
  }

  /**
   * A view of a mask in the data's shape.
   *
   * @throws BadInputException if it fits the data in no way, or in several
   */
  public static TensorSource fit(TensorSource mask, Shape data) {
    return fit(mask, Metadata.NONE, data, Metadata.NONE);
  }

  private static TensorSource fit(TensorSource mask, Metadata own, Shape data, Metadata like) {
    Shape shape = mask.shape();
    List<int[]> ways = named(shape, own, data, like);
    ways = ways.isEmpty() ? placements(shape, data) : ways;
    if (ways.size() > 1 && own.layout() == Layout.PICTURE && like.layout() != Layout.ARRAY) {
      int rows = like.layout() == Layout.FRAMES ? 1 : 0;
      ways = preferring(ways, modes -> modes[0] == rows && isRun(modes));
    }
    ways = preferring(ways, Masks::isRun);
    if (ways.size() != 1) {
      throw new BadInputException(
          "the mask is %s, which fits the %s data in %s; give it the data's shape, or 1 for a mode it lacks"
              .formatted(shape, data, ways.isEmpty() ? "no way" : "several ways"));
    }
    int[][] places = new int[data.order()][];
    boolean same = shape.equals(data);
    for (int k = 0; k < shape.order(); k++) {
      int mode = ways.getFirst()[k];
      places[mode] = places(shape.length(k), own.axes().get(k), like.axes().get(mode));
      same &= mode == k && isRun(places[mode]);
    }
    return same ? mask : new Spread(mask, ways.getFirst(), places, data);
  }

  /** The placement that the names of the mask's modes give, if they all have one that fits. */
  private static List<int[]> named(Shape mask, Metadata own, Shape data, Metadata like) {
    List<String> names = new ArrayList<>();
    for (int mode = 0; mode < data.order(); mode++) {
      names.add(like.axis(mode).map(Axis::name).orElse(""));
    }
    int[] modes = new int[mask.order()];
    for (int k = 0; k < modes.length; k++) {
      String name = own.axis(k).map(Axis::name).orElse("");
      modes[k] = name.isEmpty() ? -1 : names.indexOf(name);
      if (modes[k] < 0 || !fits(mask.length(k), data.length(modes[k]))) {
        return List.of();
      }
      names.set(modes[k], "");
    }
    return List.of(modes);
  }

  /** Each way to give the mask's modes, in order, to the data's; a few are enough to refuse. */
  private static List<int[]> placements(Shape mask, Shape data) {
    List<int[]> ways = List.of(new int[0]);
    for (int k = 0; k < mask.order(); k++) {
      List<int[]> longer = new ArrayList<>();
      int last = data.order() - mask.order() + k;
      for (int[] way : ways) {
        for (int mode = k == 0 ? 0 : way[k - 1] + 1; mode <= last; mode++) {
          if (fits(mask.length(k), data.length(mode)) && longer.size() < Short.MAX_VALUE) {
            longer.add(Arrays.copyOf(way, k + 1));
            longer.getLast()[k] = mode;
          }
        }
      }
      ways = longer;
    }
    return ways;
  }

  private static boolean fits(int mask, int data) {
    return mask == data || mask == 1;
  }

  private static List<int[]> preferring(List<int[]> ways, Predicate<int[]> better) {
    List<int[]> chosen = ways.stream().filter(better).toList();
    return chosen.isEmpty() ? ways : chosen;
  }

  private static boolean isRun(int[] numbers) {
    return IntStream.range(0, numbers.length).allMatch(i -> numbers[i] == numbers[0] + i);
  }

  /** The mask's index for each of the data's: the same, unless it has the labels in other order. */
  private static int[] places(int length, @Nullable Axis own, @Nullable Axis like) {
    int[] places = IntStream.range(0, length).toArray();
    if (own != null && like != null) {
      Map<String, Integer> indices = new HashMap<>();
      for (int index : places) {
        indices.put(own.labels().get(index), index);
      }
      if (indices.size() == like.labels().size()
          && indices.keySet().equals(new HashSet<>(like.labels()))) {
        Arrays.setAll(places, index -> indices.getOrDefault(like.labels().get(index), 0));
      }
    }
    return places;
  }

  /** The mask without its channels, if they are a picture's colours and not the data's bands. */
  private static Tensor flattened(TensorFile file, Shape data) {
    Tensor mask = file.tensor();
    Shape shape = mask.shape();
    Layout layout = file.metadata().layout();
    int last = shape.order() - 1;
    int channels = shape.length(last);
    if (layout == Layout.ARRAY || last != (layout == Layout.PICTURE ? 2 : 3) || channels > 4) {
      return mask;
    }
    // A TIFF's fourth sample may be a band like the others.
    boolean alpha =
        channels % 2 == 0 && Set.of(".png", ".bmp", "").contains(file.metadata().extension());
    if (!alpha && !placements(shape, data).isEmpty()) {
      return mask;
    }
    Shape pixels = Shape.of(Arrays.copyOf(shape.lengths(), last));
    Tensor painted = pixels(mask, pixels, true);
    boolean blank = Statistics.of(painted, new Workers(1)).max() == 0;
    Tensor visible = blank ? pixels(mask, pixels, false) : painted;
    // Black all over is an empty mask; black strokes on a clear layer are not.
    return blank && Statistics.of(visible, new Workers(1)).min() == 0 ? visible : painted;
  }

  /** The pixels that are not transparent and, if {@code coloured}, not black either. */
  private static Tensor pixels(Tensor picture, Shape pixels, boolean coloured) {
    int channels = picture.shape().length(pixels.order());
    int colours = channels % 2 == 0 ? channels - 1 : channels;
    int width = pixels.length(pixels.order() - 1);
    Tensor set = Tensor.zeros(pixels, ElementType.BOOL);
    double[] samples = new double[width * channels];
    double[] row = new double[width];
    for (long offset = 0; offset < pixels.size(); offset += width) {
      picture.read(offset * channels, Buffer.wrap(samples), 0, samples.length);
      for (int x = 0; x < width; x++) {
        boolean any = !coloured;
        for (int channel = 0; channel < colours; channel++) {
          any |= Math.abs(samples[x * channels + channel]) > 0;
        }
        row[x] = any && (colours == channels || samples[x * channels + colours] > 0) ? 1 : 0;
      }
      set.write(offset, Buffer.wrap(row), 0, width);
    }
    return set;
  }
}

package dev.thresh.cli.report;

import dev.thresh.Workers;
import dev.thresh.io.Frame;
import dev.thresh.io.picture.Pictures;
import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/**
 * The pictures of one view.
 *
 * @param mode the mode that the slider moves along, or -1
 * @param axis that mode's name
 * @param caption which modes run down and across, and where the others are held
 * @param aspect the width of a whole slice over its height
 * @param coloured whether the input and the low-rank part are in colour rather than shades
 * @param slices in the order of the mode
 */
record Gallery(
    int mode, String axis, String caption, double aspect, boolean coloured, List<Slice> slices) {
  /**
   * One position of the slider.
   *
   * @param pictures the input and its two parts, as PNG files, in the bytes of {@link Shades}
   */
  record Slice(int index, String label, List<byte[]> pictures) {
    /** Its size on the page, where Base64 turns three bytes into four. */
    int bytes() {
      return pictures.stream().mapToInt(png -> Math.ceilDiv(png.length, 3) * 4).sum();
    }
  }

  static Gallery paint(
      View view, Lattice lattice, Specimen specimen, Shades shades, Names names, Workers workers) {
    var easel = new Easel(view, lattice.shape(), shades, names.metadata().geometry() != null);
    int slider = view.slider();
    int[] indices = slider == View.NONE ? new int[1] : lattice.indices()[slider];
    var slices = new Slice[indices.length];
    workers.forEach(
        slices.length,
        i -> {
          List<byte[]> pictures =
              List.of(
                  easel.values(specimen.input(), i),
                  easel.values(specimen.lowRank(), i),
                  easel.outliers(specimen.sparse(), i));
          String label = slider == View.NONE ? "" : names.label(slider, indices[i]);
          slices[i] = new Slice(indices[i], label, pictures);
        });
    Shape shape = names.shape();
    return new Gallery(
        slider,
        slider == View.NONE ? "whole" : names.mode(slider),
        caption(view, lattice, names),
        (double) length(shape, view.columns()) / length(shape, view.rows()),
        view.colour() != View.NONE,
        new ArrayList<>(Arrays.asList(slices)));
  }

  long bytes() {
    return slices.stream().mapToLong(Slice::bytes).sum();
  }

  private static String caption(View view, Lattice lattice, Names names) {
    var caption = new StringJoiner("; ");
    for (int mode = 0; mode < names.shape().order(); mode++) {
      int shown = lattice.indices()[mode].length;
      int length = names.shape().length(mode);
      if (mode == view.rows() || mode == view.columns()) {
        String upright = names.metadata().geometry() == null ? " down" : " up";
        String sampled = shown < length ? " (" + shown + " of " + length + ")" : "";
        caption.add(names.mode(mode) + (mode == view.rows() ? upright : " across") + sampled);
      } else if (mode == view.slider() && shown < length) {
        caption.add("the slider skips some slices");
      } else if (mode != view.slider() && mode != view.colour() && length > 1) {
        caption.add(names.mode(mode) + " at " + names.label(mode, lattice.indices()[mode][0]));
      }
    }
    return caption.toString();
  }

  private static int length(Shape shape, int mode) {
    return mode == View.NONE ? 1 : shape.length(mode);
  }

  /** Draws the slices of a specimen that has the given shape. */
  private record Easel(View view, Shape shape, Shades shades, boolean rowsRunUp) {
    byte[] values(Buffer values, int slice) {
      int[] places = places(slice);
      int channels = view.channels();
      int deep = stride(view.colour());
      byte[] pixels = new byte[places.length * channels];
      for (int i = 0; i < places.length; i++) {
        for (int channel = 0; channel < channels; channel++) {
          pixels[i * channels + channel] = shades.ofValue(values.get(places[i] + channel * deep));
        }
      }
      return encode(pixels, channels);
    }

    /** A coloured pixel shows its largest outlier. */
    byte[] outliers(Buffer values, int slice) {
      int[] places = places(slice);
      int deep = stride(view.colour());
      byte[] pixels = new byte[places.length];
      for (int i = 0; i < places.length; i++) {
        double largest = values.get(places[i]);
        for (int channel = 1; channel < view.channels(); channel++) {
          double value = values.get(places[i] + channel * deep);
          largest = Math.abs(value) > Math.abs(largest) ? value : largest;
        }
        pixels[i] = shades.ofOutlier(largest);
      }
      return encode(pixels, 1);
    }

    private int[] places(int slice) {
      int height = length(shape, view.rows());
      int width = length(shape, view.columns());
      int across = stride(view.columns());
      int[] places = new int[height * width];
      for (int y = 0; y < height; y++) {
        int row = rowsRunUp ? height - 1 - y : y;
        int start = slice * stride(view.slider()) + row * stride(view.rows());
        for (int x = 0; x < width; x++) {
          places[y * width + x] = start + x * across;
        }
      }
      return places;
    }

    private int stride(int mode) {
      return mode == View.NONE ? 0 : (int) shape.stride(mode);
    }

    private byte[] encode(byte[] pixels, int channels) {
      var frame =
          new Frame(length(shape, view.columns()), length(shape, view.rows()), channels, pixels);
      return Pictures.png(frame);
    }
  }
}

package dev.thresh.io.tiff;

import dev.thresh.io.Axis;
import dev.thresh.io.Layout;
import dev.thresh.io.Metadata;
import dev.thresh.io.format.PictureShapes;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * How a TIFF's pages make a tensor, by the description that ImageJ, OME or tifffile leaves.
 *
 * @param names those of the first modes, where the description has any
 */
record TiffStack(Shape shape, List<String> names) {
  /** ImageJ's words for time, depth and channel, from the slowest to the fastest. */
  private static final List<String> IMAGEJ_MODES = List.of("frames", "slices", "channels");

  /** OME's letters for the same. */
  private static final String OME_MODES = "TZC";

  private static final String NUMBER = "(\\d{1,9})\\b";

  /** One mode for the pages, if there are several. */
  static TiffStack plain(Shape page, int pages) {
    return new TiffStack(pages == 1 ? page : PictureShapes.stack(pages, page), List.of());
  }

  /** What the first page's description says, which the pages may not bear out. */
  static Optional<TiffStack> described(TiffPage first) {
    String text = first.description();
    Map<String, Long> modes = new LinkedHashMap<>();
    if (text.startsWith("ImageJ=")) {
      IMAGEJ_MODES.forEach(mode -> modes.put(mode, number(text, "\n" + mode + "=")));
      if (modes.values().stream().allMatch(length -> length == 1)) {
        modes.put("", number(text, "\nimages="));
      }
      return Optional.of(of(modes, first.shape()));
    }
    Optional<String> fastestFirst = find(text, "DimensionOrder=[\"']XY([TZC]{3})");
    if (fastestFirst.isPresent()) {
      for (char letter : new StringBuilder(fastestFirst.get()).reverse().toString().toCharArray()) {
        long length = number(text, "\\sSize" + letter + "=[\"']");
        String name = IMAGEJ_MODES.get(OME_MODES.indexOf(letter));
        modes.put(name, letter == 'C' ? length / first.samples() : length);
      }
      return Optional.of(of(modes, first.shape()));
    }
    return find(text, "^\\{.{0,200}\"shape\": ?\\[(\\d{1,10}(, ?\\d{1,10}){0,31})]")
        .map(lengths -> shaped(lengths, first));
  }

  /** The description of a tensor: ImageJ's if it came as a hyperstack, otherwise tifffile's. */
  static String describe(Shape shape, Shape page, Metadata like, boolean imageJType) {
    List<String> names = new ArrayList<>();
    var text = new StringBuilder("ImageJ=1.11a\nimages=" + shape.size() / page.size() + "\n");
    for (int mode = 0; mode < shape.order() - page.order(); mode++) {
      names.add(shape.length(mode) > 1 ? like.axis(mode).map(Axis::name).orElse("") : "");
      text.append(names.getLast()).append('=').append(shape.length(mode)).append('\n');
    }
    boolean hyperstack = names.equals(IMAGEJ_MODES.stream().filter(names::contains).toList());
    return hyperstack && imageJType && !names.isEmpty()
        ? text + "hyperstack=true\n"
        : "{\"shape\": " + Arrays.toString(shape.lengths()) + "}";
  }

  Metadata metadata(Shape page) {
    int leading = shape.order() - page.order();
    Layout layout =
        shape.equals(page) ? Layout.PICTURE : leading == 1 ? Layout.FRAMES : Layout.ARRAY;
    Metadata metadata = Metadata.NONE.withLayout(layout);
    for (int mode = 0; mode < names.size(); mode++) {
      if (!names.get(mode).isEmpty()) {
        var labels = IntStream.range(0, shape.length(mode)).mapToObj(Integer::toString).toList();
        metadata = metadata.withAxis(mode, new Axis(names.get(mode), labels));
      }
    }
    return metadata;
  }

  private static TiffStack of(Map<String, Long> modes, Shape page) {
    modes.values().removeIf(length -> length <= 1);
    Shape shape = page;
    for (long length : new ArrayList<>(modes.values()).reversed()) {
      shape = PictureShapes.stack(length, shape);
    }
    return new TiffStack(shape, List.copyOf(modes.keySet()));
  }

  private static TiffStack shaped(String list, TiffPage first) {
    long[] lengths = Arrays.stream(list.split("[, ]+")).mapToLong(Long::parseLong).toArray();
    Shape page = first.shape();
    int leading = lengths.length - page.order();
    if (first.isPlanar() && leading >= 0) {
      // The description has the samples before the rows; here they come last.
      for (int mode = 0; mode < page.order(); mode++) {
        lengths[leading + mode] = page.length(mode);
      }
    }
    return new TiffStack(Shape.of(lengths), List.of());
  }

  private static long number(String text, String before) {
    return find(text, before + NUMBER).map(Long::parseLong).orElse(1L);
  }

  private static Optional<String> find(String text, String pattern) {
    Matcher matcher = Pattern.compile(pattern).matcher(text);
    return matcher.find() ? Optional.of(matcher.group(1)) : Optional.empty();
  }
}

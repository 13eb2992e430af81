package dev.thresh.io.tiff;

import dev.thresh.io.Axis;
import dev.thresh.io.Layout;
import dev.thresh.io.Metadata;
import dev.thresh.io.format.Labels;
import dev.thresh.io.format.PictureShapes;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Variable;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Pages that make one tensor, by the description that ImageJ, OME or tifffile leaves.
 *
 * @param name by which it is chosen among several
 * @param places for each page, its place in the stack; none if they come in order
 * @param names those of the first modes, where the description has any
 */
record TiffStack(
    String name,
    List<TiffPage> pages,
    List<Long> places,
    Shape shape,
    List<String> names,
    Calibration calibration) {
  /** ImageJ's words for time, depth and channel, from the slowest to the fastest. */
  static final List<String> MODES = List.of("frames", "slices", "channels");

  private static final String IMAGEJ = "ImageJ=";

  /** The keys of ImageJ's description that hold for any values. */
  private static final Set<String> CALIBRATING =
      Set.of(
          "unit",
          "yunit",
          "zunit",
          "tunit",
          "spacing",
          "finterval",
          "fps",
          "xorigin",
          "yorigin",
          "zorigin",
          "mode");

  /** The size of a voxel as ImageJ has it: lines of its description, and tags of resolution. */
  record Calibration(String lines, List<TiffTag> tags) {
    static final Calibration NONE = new Calibration("", List.of());
  }

  /** The stacks of a file: OME's images, or else its pages of each shape and type. */
  static List<TiffStack> all(List<TiffPage> pages) {
    String description = pages.getFirst().description();
    List<TiffStack> stacks = new ArrayList<>();
    if (description.stripLeading().startsWith("<") && description.contains("OME>")) {
      stacks.addAll(Ome.stacks(description, pages));
    }
    if (stacks.isEmpty()) {
      Map<String, List<TiffPage>> kinds = new LinkedHashMap<>();
      List<TiffPage> current = new ArrayList<>();
      Shape shape = null;
      ElementType type = null;
      for (TiffPage page : pages) {
        if (!page.shape().equals(shape) || page.type() != type) {
          shape = page.shape();
          type = page.type();
          current =
              kinds.computeIfAbsent(shape.toString().concat(type.name()), _ -> new ArrayList<>());
        }
        current.add(page);
      }
      kinds
          .values()
          .forEach(alike -> stacks.add(described(Integer.toString(stacks.size()), alike)));
    }
    return stacks;
  }

  /** The described shape if the pages fill it. Past 4 GB, ImageJ lists only the first page. */
  private static TiffStack described(String name, List<TiffPage> pages) {
    TiffPage first = pages.getFirst();
    String text = first.description();
    TiffStack plain =
        of(
            name,
            pages,
            List.of(),
            new LinkedHashMap<>(Map.of("", (long) pages.size())),
            Calibration.NONE);
    TiffStack described = text.startsWith(IMAGEJ) ? imageJ(plain, text) : shaped(plain, text);
    long size = described.shape.size();
    long pageSize = first.shape().size();
    if (size == plain.shape.size()) {
      return described;
    }
    boolean promised =
        size > plain.shape.size()
            && size % pageSize == 0
            && (text.startsWith(IMAGEJ) || text.contains("\"truncated\": true"));
    boolean unlisted =
        pages.size() == 1 && TiffPieces.canDecode(first) && new TiffPieces(first).plainOffset() > 0;
    if (promised && !unlisted) {
      throw Reading.damaged("it has " + pages.size() + " of its " + size / pageSize + " pages");
    }
    return promised ? described : plain;
  }

  private static TiffStack imageJ(TiffStack plain, String text) {
    Map<String, Long> counts = new HashMap<>();
    var calibration = new StringBuilder();
    for (String line : text.lines().toList()) {
      String key = line.substring(0, Math.max(0, line.indexOf('=')));
      if (CALIBRATING.contains(key)) {
        calibration.append(line).append('\n');
      } else if (MODES.contains(key) || key.equals("images")) {
        counts.put(key, (long) Labels.number(line.substring(key.length() + 1).strip()).orElse(1));
      }
    }
    Map<String, Long> modes = new LinkedHashMap<>();
    MODES.forEach(mode -> modes.put(mode, counts.getOrDefault(mode, 1L)));
    if (modes.values().stream().allMatch(length -> length == 1)) {
      modes.put("", counts.getOrDefault("images", 1L));
    }
    return of(
        plain.name,
        plain.pages,
        List.of(),
        modes,
        new Calibration(calibration.toString(), List.of()));
  }

  /** A stack with these modes before those of a page, less the ones of length 1. */
  static TiffStack of(
      String name,
      List<TiffPage> pages,
      List<Long> places,
      Map<String, Long> modes,
      Calibration calibration) {
    modes.values().removeIf(length -> length <= 1);
    Shape shape = pages.getFirst().shape();
    for (long length : new ArrayList<>(modes.values()).reversed()) {
      shape = PictureShapes.stack(length, shape);
    }
    return new TiffStack(name, pages, places, shape, List.copyOf(modes.keySet()), calibration);
  }

  private static TiffStack shaped(TiffStack plain, String text) {
    if (!text.startsWith("{")) {
      return plain;
    }
    Matcher list = Pattern.compile("\"shape\": ?\\[(\\d{1,10}(, ?\\d{1,10}){0,31})]").matcher(text);
    if (!list.find()) {
      return plain;
    }
    long[] lengths =
        Arrays.stream(list.group(1).split("[, ]+")).mapToLong(Long::parseLong).toArray();
    Shape page = plain.pages.getFirst().shape();
    int leading = lengths.length - page.order();
    if (plain.pages.getFirst().isPlanar() && leading >= 0) {
      // The description has the samples before the rows; here they come last.
      for (int mode = 0; mode < page.order(); mode++) {
        lengths[leading + mode] = page.length(mode);
      }
    }
    return new TiffStack(
        plain.name, plain.pages, List.of(), Shape.of(lengths), List.of(), Calibration.NONE);
  }

  /**
   * The description of a tensor: ImageJ's if it came as a hyperstack or with units, or tifffile's.
   */
  static String describe(Shape shape, Shape page, Metadata like, boolean imageJType) {
    List<String> names = new ArrayList<>();
    var text = new StringBuilder("ImageJ=1.11a\nimages=" + shape.size() / page.size() + "\n");
    int leading = shape.order() - page.order();
    for (int mode = 0; mode < leading; mode++) {
      names.add(shape.length(mode) > 1 ? like.axis(mode).map(Axis::name).orElse("") : "");
      text.append(
          names.getLast().isEmpty() ? "" : names.getLast() + "=" + shape.length(mode) + "\n");
    }
    String calibration = TiffNotes.of(like, shape).calibration();
    boolean hyperstack =
        leading > 0 && names.equals(MODES.stream().filter(names::contains).toList());
    boolean calibrated =
        !calibration.isEmpty() && (leading == 0 || (leading == 1 && shape.length(0) > 1));
    return imageJType && (hyperstack || calibrated)
        ? text + (hyperstack ? "hyperstack=true\n" : "") + calibration
        : "{\"shape\": " + Arrays.toString(shape.lengths()) + "}";
  }

  Variable variable() {
    return new Variable(name, Arrays.stream(shape.lengths()).asLongStream().toArray(), true);
  }

  Metadata metadata() {
    Shape page = pages.getFirst().shape();
    int leading = shape.order() - page.order();
    Layout layout =
        shape.equals(page) ? Layout.PICTURE : leading == 1 ? Layout.FRAMES : Layout.ARRAY;
    Metadata metadata = Metadata.NONE.withLayout(layout);
    for (int mode = 0; mode < names.size(); mode++) {
      if (!names.get(mode).isEmpty()) {
        metadata =
            metadata.withAxis(mode, new Axis(names.get(mode), Labels.indices(shape.length(mode))));
      }
    }
    return TiffNotes.addTo(metadata, pages.getFirst(), calibration);
  }
}

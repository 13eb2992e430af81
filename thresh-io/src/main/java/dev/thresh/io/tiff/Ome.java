package dev.thresh.io.tiff;

import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import dev.thresh.BadInputException;
import dev.thresh.io.format.Labels;
import dev.thresh.io.format.Reading;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Reads from an OME description which page is which plane of which image. */
final class Ome {
  /** In the order of {@link TiffStack#MODES}. */
  private static final String LETTERS = "TZC";

  /** An acquisition that stopped before this share of its planes gives only those that it has. */
  private static final double FEWEST_PLANES = 0.01;

  /** One element, with as much of its content as matters here. */
  private record Element(Map<String, String> attributes, List<Element> children) {
    String text(String name) {
      return attributes.getOrDefault(name, "");
    }

    int count(String name, int absent) {
      return (int) Math.max(0, Labels.number(text(name)).orElse(absent));
    }
  }

  private final Element pixels;
  private final String fastestFirst;
  private final int[] lengths = new int[LETTERS.length()];

  /** By the number of the plane, counting in the order of the modes. */
  private final Map<Long, TiffPage> planes = new TreeMap<>();

  private boolean elsewhere;

  private Ome(Element pixels, int samples) {
    this.pixels = pixels;
    String order = pixels.text("DimensionOrder");
    fastestFirst = order.matches("XY(ZCT|ZTC|CZT|CTZ|TZC|TCZ)") ? order.substring(2) : "CZT";
    for (int k = 0; k < lengths.length; k++) {
      char letter = fastestFirst.charAt(k);
      lengths[k] = Math.max(1, pixels.count("Size" + letter, 1) / (letter == 'C' ? samples : 1));
    }
  }

  /** The images that have planes in this file. */
  static List<TiffStack> stacks(String description, List<TiffPage> pages) {
    Map<Integer, TiffPage> byNumber = new HashMap<>();
    pages.forEach(page -> byNumber.put(page.number(), page));
    Element root = parse(description);
    List<TiffStack> stacks = new ArrayList<>();
    Set<String> names = new HashSet<>();
    String own = ownId(root);
    for (Element pixels : root.children) {
      List<Element> runs = pixels.children;
      TiffPage first = byNumber.get(runs.isEmpty() ? 0 : runs.getFirst().count("IFD", 0));
      var image =
          new Ome(pixels, Math.max(1, (first == null ? pages.getFirst() : first).samples()));
      for (Element run :
          runs.isEmpty() && stacks.isEmpty() ? List.of(new Element(Map.of(), List.of())) : runs) {
        String file = run.text("UUID");
        boolean here = file.isEmpty() || file.equals(own);
        image.elsewhere |= !here;
        if (here) {
          image.place(run, byNumber, pages.getLast().number() + 1);
        }
      }
      if (!image.planes.isEmpty()) {
        String name = pixels.text("Image");
        stacks.add(
            image.stack(
                !name.isEmpty() && names.add(name) ? name : Integer.toString(stacks.size())));
      }
    }
    return stacks;
  }

  /** This file's UUID. One that does not say is the only one named, or cannot be told. */
  private static String ownId(Element root) {
    List<String> named =
        root.children.stream()
            .flatMap(pixels -> pixels.children.stream())
            .map(run -> run.text("UUID"))
            .distinct()
            .toList();
    return root.text("UUID").isEmpty() && named.size() == 1 ? named.getFirst() : root.text("UUID");
  }

  /** A TiffData element gives a run of pages to a run of planes; by default, all to all. */
  private void place(Element run, Map<Integer, TiffPage> pages, int pageCount) {
    Shape grid = Shape.of(lengths[2], lengths[1], lengths[0]);
    long plane = 0;
    for (int k = 0; k < lengths.length; k++) {
      int index = run.count("First" + fastestFirst.charAt(k), 0);
      if (index >= lengths[k]) {
        return;
      }
      plane += index * grid.stride(2 - k);
    }
    int first = run.count("IFD", 0);
    int count = run.count("PlaneCount", run.text("IFD").isEmpty() ? pageCount : 1);
    for (int i = 0; i < Math.min(count, pageCount - first) && plane + i < grid.size(); i++) {
      TiffPage page = pages.get(first + i);
      if (page != null) {
        planes.put(plane + i, page);
      }
    }
  }

  /** Of an image that is spread over several files, only the indices that occur here are kept. */
  private TiffStack stack(String name) {
    Shape grid = Shape.of(lengths[2], lengths[1], lengths[0]);
    boolean part = elsewhere || planes.size() < FEWEST_PLANES * (double) grid.size();
    List<Long> places = new ArrayList<>(Collections.nCopies(planes.size(), 0L));
    Map<String, Long> modes = new LinkedHashMap<>();
    for (int mode = 0; mode < grid.order(); mode++) {
      long stride = grid.stride(mode);
      int length = grid.length(mode);
      long[] indices =
          planes.keySet().stream().mapToLong(plane -> plane / stride % length).toArray();
      long[] present = Arrays.stream(indices).distinct().sorted().toArray();
      long kept = part ? present.length : length;
      for (int i = 0; i < indices.length; i++) {
        places.set(
            i,
            places.get(i) * kept + (part ? Arrays.binarySearch(present, indices[i]) : indices[i]));
      }
      modes.put(TiffStack.MODES.get(LETTERS.indexOf(fastestFirst.charAt(2 - mode))), kept);
    }
    List<TiffPage> pages = List.copyOf(planes.values());
    checkAlike(pages);
    boolean whole = modes.values().stream().reduce(1L, (a, b) -> a * b) == planes.size();
    return TiffStack.of(name, pages, whole ? List.of() : places, modes, calibration());
  }

  private TiffStack.Calibration calibration() {
    double across = Labels.number(pixels.text("PhysicalSizeX")).orElse(0);
    double down = Labels.number(pixels.text("PhysicalSizeY")).orElse(across);
    var lines = new StringBuilder();
    List<TiffTag> tags = new ArrayList<>();
    if (across > 0 && down > 0) {
      lines.append("unit=").append(unit("X")).append('\n');
      tags.add(TiffTag.fraction(TIFF.TAG_X_RESOLUTION, 1 / across));
      tags.add(TiffTag.fraction(TIFF.TAG_Y_RESOLUTION, 1 / down));
      // The unit is neither of the two that TIFF knows.
      tags.add(TiffTag.of(TIFF.TAG_RESOLUTION_UNIT, Short.BYTES, 1));
    }
    Labels.number(pixels.text("PhysicalSizeZ"))
        .ifPresent(step -> lines.append("spacing=" + step + "\nzunit=" + unit("Z") + "\n"));
    String timeUnit = pixels.text("TimeIncrementUnit");
    Labels.number(pixels.text("TimeIncrement"))
        .ifPresent(step ->
            lines.append(
                "finterval="
                    + step
                    + "\n"
                    + (timeUnit.isEmpty() ? "" : "tunit=" + timeUnit + "\n")));
    return new TiffStack.Calibration(lines.toString(), tags);
  }

  private String unit(String axis) {
    String unit = pixels.text("PhysicalSize" + axis + "Unit");
    return unit.isEmpty() || unit.equals("\u00b5m") ? "micron" : unit;
  }

  /** The root, holding the Pixels with their Image's name, holding the TiffData with their UUID. */
  private static Element parse(String description) {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    var root = new Element(new HashMap<>(), new ArrayList<>());
    try {
      return Reading.byLibrary(() -> fill(root, factory, description));
    } catch (IOException e) {
      throw Reading.damaged("its OME description is malformed");
    }
  }

  private static Element fill(Element root, XMLInputFactory factory, String description)
      throws IOException {
    try {
      XMLStreamReader xml = factory.createXMLStreamReader(new StringReader(description.strip()));
      Element pixels = new Element(Map.of(), new ArrayList<>());
      for (String image = ""; xml.hasNext(); ) {
        if (xml.next() != XMLStreamConstants.START_ELEMENT) {
          continue;
        }
        var element = new Element(new HashMap<>(), new ArrayList<>());
        for (int i = 0; i < xml.getAttributeCount(); i++) {
          element.attributes.put(xml.getAttributeLocalName(i), xml.getAttributeValue(i));
        }
        switch (xml.getLocalName()) {
          case "OME" -> root.attributes.putAll(element.attributes);
          case "Image" -> image = element.text("Name");
          case "Pixels" -> {
            pixels = element;
            pixels.attributes.put("Image", image);
            root.children.add(pixels);
          }
          case "TiffData" -> pixels.children.add(element);
          case "UUID" -> {
            if (!pixels.children.isEmpty()) {
              pixels.children.getLast().attributes.put("UUID", xml.getElementText().strip());
            }
          }
          default -> {}
        }
      }
      return root;
    } catch (XMLStreamException e) {
      throw new IOException(e);
    }
  }

  private static void checkAlike(List<TiffPage> pages) {
    Shape shape = pages.getFirst().shape();
    ElementType type = pages.getFirst().type();
    for (TiffPage page : pages) {
      if (!page.shape().equals(shape) || page.type() != type) {
        throw new BadInputException(
            "page %d is %s %s, but the first is %s %s; save the pages of one kind on their own"
                .formatted(page.number(), page.shape(), page.type(), shape, type));
      }
    }
  }
}

package dev.thresh.cli.report;

import dev.thresh.Workers;
import dev.thresh.cli.report.Section.Row;
import dev.thresh.io.Axis;
import dev.thresh.io.Frame;
import dev.thresh.io.Layout;
import dev.thresh.io.Metadata;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/** Keeps a few small frames of a video of any length as it goes by, and reports on them. */
public final class Reel {
  /** Between half this many and this many evenly spaced frames are kept, besides the busiest. */
  private static final int EVEN_FRAMES = 20;

  private static final Viewer.Terms TERMS =
      new Viewer.Terms(
          List.of("Input", "Background", "Foreground"), "background", "foreground", "", true);

  private final TreeMap<Integer, Still> kept = new TreeMap<>();
  private final Moments moments = new Moments();
  private int spacing;

  /** With the number of frames to expect, if it is known, none is copied only to be dropped. */
  public Reel(long expected) {
    spacing = Math.clamp(Math.ceilDiv(expected, EVEN_FRAMES), 1, Integer.MAX_VALUE / EVEN_FRAMES);
  }

  /** Counts the next frame, of which a share is foreground. Returns whether to {@link #keep} it. */
  public boolean next(double share) {
    int index = moments.frames();
    spacing = index < EVEN_FRAMES * spacing ? spacing : 2 * spacing;
    moments.add(share);
    kept.keySet().removeIf(i -> !isWanted(i));
    return isWanted(index);
  }

  /** Copies the pictures of the frame that was counted last. */
  public void keep(Frame frame, Frame background, Frame mask) {
    kept.put(moments.frames() - 1, Still.of(frame, background, mask));
  }

  /** Writes the report; {@code nameOf} gives a frame's file name, or nothing if it has none. */
  public void write(Path file, Origin origin, LongFunction<String> nameOf, Workers workers)
      throws IOException {
    int count = moments.frames();
    Shape shape = kept.firstEntry().getValue().shape().with(0, count);
    Metadata metadata = Metadata.NONE.withLayout(Layout.FRAMES);
    if (!nameOf.apply(0).isEmpty()) {
      List<String> labels = IntStream.range(0, count).mapToObj(nameOf::apply).toList();
      metadata = metadata.withAxis(0, new Axis("", labels));
    }
    var names = new Names(shape, metadata);
    List<View> views = List.of(new View(1, 2, shape.length(3) > 1 ? 3 : View.NONE, 1, false));
    List<Row> rows = new ArrayList<>();
    for (int peak : moments.busiest()) {
      rows.add(
          Row.opening(
              place(peak, views),
              names.label(0, peak),
              Phrasing.percent(moments.share(peak)),
              names.range(0, moments.start(peak), moments.end(peak)),
              names.where(still(peak).moving().with(0, 0, count))));
    }
    var axis = Chart.Axis.along(names, 0, Chart.MOST_POINTS, moments::share);
    Chart.Line line = axis.line("% of the picture", i -> 100 * moments.share(i));
    Section busiest =
        Section.of(
                "Busiest moments",
                "The fullest frame of each spell of movement. frames.csv has every frame.",
                List.of("frame", "foreground", "spell", "where"),
                rows)
            .with(List.of(new Chart("Foreground, by frame", axis, line.name(), List.of(line))));
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("Frames", Phrasing.count(count));
    facts.put("Size", shape.length(2) + "x" + shape.length(1));
    facts.put("Foreground", Phrasing.percent(moments.mean()));
    Place opening = place(rows.isEmpty() ? 0 : moments.busiest().getFirst(), views);
    var viewer =
        new Viewer(TERMS, views, Shades.BYTES, CellFormat.BYTES, excerpts(workers), opening);
    new Report(finding(names), facts, List.of(busiest), viewer, List.of())
        .write(file, origin, names);
  }

  private String finding(Names names) {
    String frames = Phrasing.count(moments.frames());
    if (moments.busiest().isEmpty()) {
      return "Nothing moves against the background in these " + frames + " frames.";
    }
    int peak = moments.busiest().getFirst();
    return "In these %s frames, %s of the picture is foreground on average, and most, %s, in frame %s."
        .formatted(
            frames,
            Phrasing.percent(moments.mean()),
            Phrasing.percent(moments.share(peak)),
            names.label(0, peak));
  }

  private Place place(int frame, List<View> views) {
    Box box = still(frame).moving().with(0, frame, frame + 1);
    List<Integer> middle =
        List.of(frame, (box.start(1) + box.end(1)) / 2, (box.start(2) + box.end(2)) / 2, 0);
    return Place.of(box, middle, views);
  }

  /** Noise does not compress, so evenly spaced frames go, the most crowded first, until it fits. */
  private List<Excerpt> excerpts(Workers workers) {
    List<Integer> frames = List.copyOf(kept.keySet());
    List<Excerpt> excerpts =
        new ArrayList<>(workers.map(frames.size(), i -> still(frames.get(i)).at(frames.get(i))));
    while (excerpts.stream().mapToLong(excerpt -> excerpt.cells().length).sum()
        > Viewer.MOST_BYTES) {
      List<Integer> spare =
          IntStream.range(1, excerpts.size())
              .filter(i -> !moments.busiest().contains(excerpts.get(i).from()[0]))
              .boxed()
              .toList();
      Comparator<Integer> crowding =
          Comparator.comparingInt(i -> excerpts.get(i).from()[0] - excerpts.get(i - 1).from()[0]);
      excerpts.remove((int) Collections.min(spare, crowding));
    }
    return excerpts;
  }

  private Still still(int frame) {
    return Objects.requireNonNull(kept.get(frame));
  }

  private boolean isWanted(int index) {
    return index % spacing == 0 || moments.busiest().contains(index);
  }
}

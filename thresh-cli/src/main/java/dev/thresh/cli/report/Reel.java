package dev.thresh.cli.report;

import dev.thresh.Workers;
import dev.thresh.io.Axis;
import dev.thresh.io.Frame;
import dev.thresh.io.Layout;
import dev.thresh.io.Metadata;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Split;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongFunction;

/** Keeps a few small frames of a video of any length as it goes by, and reports on them. */
public final class Reel {
  /** Between half this many and this many evenly spaced frames are kept, besides the busiest. */
  private static final int EVEN_FRAMES = 40;

  private static final int LONGEST_SIDE = 400;

  private record Still(Frame frame, Frame background, Frame mask) {}

  private final TreeMap<Integer, Still> kept = new TreeMap<>();
  private final List<Integer> busiest = new ArrayList<>();
  private float[] shares = new float[EVEN_FRAMES];
  private int count;
  private int spacing = 1;

  /** Counts the next frame, of which a share is foreground. Returns whether to {@link #keep} it. */
  public boolean next(double share) {
    int index = count++;
    shares = index < shares.length ? shares : Arrays.copyOf(shares, 2 * index);
    shares[index] = (float) share;
    spacing = index < EVEN_FRAMES * spacing ? spacing : 2 * spacing;
    Ranking.enter(busiest, index, i -> shares[i]);
    kept.keySet().removeIf(i -> !isWanted(i));
    return isWanted(index);
  }

  /** Copies the pictures of the frame that was counted last. */
  public void keep(Frame frame, Frame background, Frame mask) {
    int channels = background.channels();
    kept.put(
        count - 1,
        new Still(shrink(frame, channels), shrink(background, channels), shrink(mask, channels)));
  }

  /** Writes the report; {@code nameOf} gives a frame's file name, or nothing if it has none. */
  public void write(
      Path file,
      Origin origin,
      LongFunction<String> nameOf,
      Collection<String> warnings,
      Workers workers)
      throws IOException {
    IntFunction<String> label =
        i -> nameOf.apply(i).isEmpty() ? Integer.toString(i) : nameOf.apply(i);
    double total = 0;
    for (int i = 0; i < count; i++) {
      total += shares[i];
    }
    double mean = total / count;
    List<Integer> order = new ArrayList<>(kept.keySet());
    List<Ranking.Entry> worst = new ArrayList<>();
    for (int i : busiest) {
      double score = mean > 0 ? shares[i] / mean : 0;
      worst.add(new Ranking.Entry(order.indexOf(i), label.apply(i), score, shares[i]));
    }
    List<Ranking> rankings = List.of(new Ranking(0, "frame", worst));
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("Frames", Integer.toString(count));
    facts.put("Foreground", Report.percent(mean));
    facts.put("Frames sampled for this page", Integer.toString(order.size()));
    var line = Chart.Line.of("% of the picture", count, i -> 100 * shares[i]);
    new Report(
            finding(mean, worst.getFirst()),
            List.copyOf(warnings),
            facts,
            List.of("Input", "Background", "Foreground"),
            true,
            figures(order.stream().map(label::apply).toList(), rankings, workers),
            List.of(Chart.along("Foreground, by frame", count, label, List.of(line))),
            rankings)
        .write(file, origin);
  }

  private String finding(double mean, Ranking.Entry peak) {
    return mean == 0
        ? "Nothing moves against the background in these " + count + " frames."
        : "In these %s frames, %s of the picture is foreground on average, and most, %s, in frame %s."
            .formatted(count, Report.percent(mean), Report.percent(peak.share()), peak.label());
  }

  private Figures figures(List<String> labels, List<Ranking> rankings, Workers workers) {
    Tensor frames = stack(Still::frame);
    var split = new Split.Stored(stack(Still::background), stack(Still::mask), Precision.SINGLE);
    Metadata metadata = Metadata.NONE.withLayout(Layout.FRAMES).withAxis(0, new Axis("", labels));
    var names = new Names(frames.shape(), metadata);
    Sweeper data = Sweeper.of(frames, workers);
    return Figures.of(data, split, names, rankings, null, workers);
  }

  private Tensor stack(Function<Still, Frame> part) {
    Frame first = part.apply(kept.firstEntry().getValue());
    Shape shape = Shape.of(kept.size(), first.height(), first.width(), first.channels());
    Tensor stack = Tensor.zeros(shape, ElementType.UINT8);
    int at = 0;
    for (Still still : kept.values()) {
      stack.slices(at, ++at).memory().copyFrom(part.apply(still).tensor().memory());
    }
    return stack;
  }

  private boolean isWanted(int index) {
    int place = busiest.indexOf(index);
    return index % spacing == 0 || (place >= 0 && place < Ranking.PICTURED);
  }

  private static Frame shrink(Frame frame, int channels) {
    int step = Math.ceilDiv(Math.max(frame.width(), frame.height()), LONGEST_SIDE);
    int width = Math.ceilDiv(frame.width(), step);
    int height = Math.ceilDiv(frame.height(), step);
    byte[] pixels = new byte[width * height * channels];
    for (int y = 0, at = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        int from = (y * frame.width() + x) * step * frame.channels();
        for (int channel = 0; channel < channels; channel++) {
          pixels[at++] = frame.pixels()[from + channel % frame.channels()];
        }
      }
    }
    return new Frame(width, height, channels, pixels);
  }
}

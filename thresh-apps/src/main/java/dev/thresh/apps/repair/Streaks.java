package dev.thresh.apps.repair;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Finds damage along a curve through a stack or volume: a hot pixel, the track of a cosmic ray, a
 * run. Its entries predict each other, so they are compared with the other entries around them.
 * What is real is blurred, or shows in the frames beside it, or varies along a pixel's time course.
 */
final class Streaks {
  /** A spike is this many usual changes from the entries around it, but for those of its streak. */
  private static final float HEIGHT = 3;

  /**
   * Streaks in clean clips, scans and cubes seldom pass this evidence, and by less than it in all.
   */
  private static final double PLAIN = 5;

  /** Beside those, a streak of their size is damage from this evidence, and doubted from half. */
  private static final double LIKELY = 3.5;

  /** A longer curve may be a wire or a contour. */
  private static final int MAX_TRACK = 32;

  /** A larger share of spikes is scattered damage, which touches by chance. */
  private static final double MAX_SHARE = 0.04;

  /** So many sampled spikes show what share of all are in streaks. */
  private static final int TELLING = 40;

  /** An entry's distance from the median of its ring, the ring's range, and about their ratio. */
  private record Spike(Plane plane, int entry, float offset, float range, float sharpness) {}

  private record Streak(List<Spike> spikes, double evidence) {}

  private final Canvas canvas;
  private final Grid grid;
  private final List<Plane> planes = new ArrayList<>();
  private final List<Streak> streaks = new ArrayList<>();
  private final List<Spike> seeds = new ArrayList<>();

  /** The share of the entries that are plain spikes. */
  private double scattered;

  private Streaks(Canvas canvas) {
    this.canvas = canvas;
    grid = canvas.grid;
  }

  /** Accuses the entries of streaks. */
  static void erase(Canvas canvas, float step) {
    var search = new Streaks(canvas);
    int[] strides = canvas.grid.orderedStrides(3);
    for (int first = 0; first < strides.length; first++) {
      for (int second = first + 1; second < strides.length; second++) {
        search.planes.add(search.new Plane(strides[first], strides[second], step));
      }
    }
    search.planes.forEach(Plane::search);
    search.link();
    search.judge();
  }

  /** Joins the spikes that touch, from the sharpest on. */
  private void link() {

    var taken = new BitSet();
    seeds.sort(Comparator.comparingDouble(spike -> -spike.sharpness));
    for (Spike seed : seeds) {
      List<Spike> group = taken.get(seed.entry) ? List.of() : grow(seed, taken);
      if (isLong(group)) {
        streaks.add(weigh(group));
      }
    }
  }

  /** Whether it is longer than the longest chain that scattered spikes should make. */
  private boolean isLong(List<Spike> group) {
    double byChance =
        1 - Math.log(1 + scattered * grid.entries()) / Math.log(8 * Math.min(MAX_SHARE, scattered));
    return group.size() > Math.max(2, byChance);
  }

  /** Whether a sample shows that too few spikes are in streaks for a search to convict any. */
  private boolean areScattered(List<Spike> sample) {
    var taken = new BitSet();
    return sample.size() >= TELLING
        && 8 * sample.stream().filter(spike -> isLong(grow(spike, taken))).count() < sample.size();
  }

  /** A run along an axis is best seen in the plane across it, and must be even. */
  private Streak weigh(List<Spike> group) {
    Plane cut = planes.stream().filter(plane -> plane.isPiercedBy(group)).findAny().orElse(null);
    List<Spike> spikes =
        cut == null ? group : group.stream().map(spike -> cut.compare(spike.entry, 0, 1)).toList();
    // Evidence grows with length, but not for long: the entries of a real line err together.
    double evidence =
        Math.min(2, Math.sqrt(spikes.size() / 3.0)) * median(spikes, Spike::sharpness);
    boolean plain = spikes.size() <= MAX_TRACK && (cut == null || isEven(spikes));
    return new Streak(spikes, plain ? evidence : Math.min(PLAIN, evidence));
  }

  private List<Spike> grow(Spike seed, BitSet taken) {
    List<Spike> group = new ArrayList<>(List.of(seed));
    taken.set(seed.entry);
    for (int next = 0; next < group.size(); next++) {
      for (int offset : seed.plane.ring) {
        int entry = grid.wrapEntry(group.get(next).entry, offset);
        Spike other = seed.plane.spike(entry);
        // The less sharp an entry is, the more of the seed's size it must have.
        if (!taken.get(entry) && other.sharpness * Math.min(1, other.offset / seed.offset) > 0.8) {
          taken.set(entry);
          group.add(other);
        }
      }
    }
    return group;
  }

  /** Whether offsets differ by little more than their rings explain, unlike a time course's. */
  private static boolean isEven(List<Spike> spikes) {
    double offset = median(spikes, Spike::offset);
    return median(spikes, spike -> Math.abs(spike.offset / offset - 1))
        < Math.max(0.08, 0.7 / median(spikes, Spike::sharpness));
  }

  private void judge() {
    // A line on a constant background is a drawing, or sparse data.
    List<Streak> plain =
        streaks.stream()
            .filter(streak -> streak.evidence > PLAIN && median(streak.spikes, Spike::range) > 0)
            .toList();
    // A scene with many faint streaks of its own has a few plain ones too.
    long faint =
        streaks.stream().filter(s -> s.evidence > LIKELY / 2 && s.evidence < LIKELY).count();
    double excess = plain.stream().mapToDouble(s -> s.evidence - PLAIN).sum() - faint / 4.0;
    // Among far more scattered spikes, streaks are spikes that met by chance.
    if (4.0 * plain.stream().mapToInt(s -> s.spikes.size()).sum() < scattered * grid.entries()) {
      return;
    }
    double least = Ranks.quantile(plain.stream().mapToDouble(Streaks::size).toArray(), 0.25) / 2;

    for (Streak streak : streaks) {
      if (excess > PLAIN / 2 && streak.evidence > (size(streak) > least ? LIKELY / 2 : 2 * PLAIN)) {
        boolean sure = excess > PLAIN && streak.evidence > LIKELY;
        streak.spikes.forEach(spike -> canvas.accuse(spike.entry, sure));
      }
    }
  }

  private static double size(Streak streak) {
    return Math.abs(median(streak.spikes, Spike::offset));
  }

  private static double median(List<Spike> spikes, ToDoubleFunction<Spike> value) {
    return Ranks.quantile(
        spikes.stream().mapToDouble(value).filter(Double::isFinite).toArray(), 0.5);
  }

  /** The pictures along two ordered axes. They are stacked along the others, or are channels. */
  private final class Plane {
    private final int[] ring;
    private final int[] across;
    private final float usual;

    Plane(int down, int right, float step) {
      ring = Grid.ring(down, right);
      across = grid.axesAcross(down, right);
      usual = (float) Math.max(step, Math.min(canvas.usualChange(down), canvas.usualChange(right)));
    }

    void search() {
      for (int axis : across) {
        for (int fibre : canvas.select(grid.fibres(axis), i -> mostlyStandsOut(axis, i))) {
          List<Spike> spikes =
              grid.fibre(axis, fibre).mapToObj(entry -> compare(entry, 1, 1)).toList();
          if (isEven(spikes)) {
            streaks.add(new Streak(spikes, median(spikes, Spike::sharpness)));
          }
        }
      }

      if (across.length > 0 || grid.channels > 1) {
        List<Spike> plain =
            canvas
                .sample(0)
                .filter(i -> standsOut(i, 2))
                .mapToObj(this::spike)
                .filter(spike -> spike.sharpness > PLAIN)
                .toList();
        double share = (double) plain.size() / Canvas.SAMPLE;
        scattered = Math.max(scattered, share);
        boolean futile = share >= MAX_SHARE || areScattered(plain);
        int[] linked = canvas.select(futile ? 0 : grid.entries(), this::isLinked);
        Arrays.stream(linked)
            .mapToObj(this::spike)
            .filter(s -> s.sharpness > LIKELY / 2)
            .forEach(seeds::add);
      }
    }

    boolean isPiercedBy(List<Spike> spikes) {
      return Arrays.stream(across)
          .anyMatch(axis ->
              spikes.stream().map(s -> grid.fibreOf(axis, s.entry)).distinct().count() == 1);
    }

    private boolean isLinked(int entry) {
      return standsOut(entry, 2)
          && Arrays.stream(ring).anyMatch(by -> standsOut(grid.wrapEntry(entry, by), 2));
    }

    /** Three of five probes will do, so that other damage may lie on a fibre and beside it. */
    private boolean mostlyStandsOut(int axis, int fibre) {
      int misses = 0;
      for (int probe = 0; probe < 5 && misses < 3; probe++) {
        int along = (int) ((grid.length(axis) - 1L) * probe / 4) * grid.stride(axis);
        misses += standsOut(grid.fibreStart(axis, fibre) + along, 1) ? 0 : 1;
      }
      return misses < 3;
    }

    private boolean standsOut(int entry, int companions) {
      int above = 0;
      int below = 0;
      for (int k = 0; k < ring.length && k - Math.max(above, below) <= companions; k++) {
        float excess = canvas.observed[entry] - canvas.observed[grid.wrapEntry(entry, ring[k])];
        above += excess > HEIGHT * usual ? 1 : 0;
        below += excess < -HEIGHT * usual ? 1 : 0;
      }
      return Math.max(above, below) >= ring.length - companions;
    }

    /** An entry of a curve within one picture, which is not blurred and is in no other picture. */
    Spike spike(int entry) {
      Spike spike = compare(entry, 2, 1);
      if (spike.sharpness < 1) {
        return spike;
      }
      float size = Math.abs(spike.offset);
      float blur = Math.abs(compare(entry, 2, 2).offset) - size;
      float echo = across.length == 0 ? echo(spike, grid.cells, grid.channels) : 0;
      for (int axis : across) {
        echo = Math.max(echo, echo(spike, grid.stride(axis), grid.length(axis)));
      }
      float rest = Math.max(usual, Math.max(echo, 2 * blur));
      return new Spike(
          this, entry, spike.offset, spike.range, Math.min(spike.sharpness, size / rest));
    }

    /**
     * What the calmer of the pictures before and after shows, or all if one has the spike's value.
     */
    private float echo(Spike spike, int stride, int length) {
      int index = spike.entry / stride % length;
      float echo = Float.MAX_VALUE;
      for (int shift :
          new int[] {index > 0 ? -stride : stride, index < length - 1 ? stride : -stride}) {
        Spike other = compare(spike.entry + shift, 1, 1);
        if (Math.abs(canvas.observed[spike.entry] - canvas.observed[other.entry])
            < Math.abs(spike.offset) / 4) {
          return Math.abs(spike.offset);
        }
        echo = Math.min(echo, Math.max(other.range, 3 * Math.abs(other.offset)));
      }
      return echo;
    }

    /** The range leaves out the entry's companions, and the furthest value on the other side. */
    private Spike compare(int entry, int companions, int radius) {
      float[] around = new float[ring.length];
      for (int k = 0; k < ring.length; k++) {
        around[k] = canvas.observed[grid.wrapEntry(entry, radius * ring[k])];
      }
      Arrays.sort(around);
      float offset = canvas.observed[entry] - (around[3] + around[4]) / 2;
      float range =
          offset > 0 ? around[7 - companions] - around[1] : around[6] - around[companions];
      float sharpness = Math.abs(offset) / Math.max(usual, range);
      return new Spike(this, entry, offset, range, sharpness > 0 ? sharpness : 0);
    }
  }
}

package dev.thresh.apps.foreground;

/**
 * A set of pixels, one bit each. Unlike {@link java.util.BitSet} it can shift, so growing and
 * shrinking handle 64 pixels a step. Not thread-safe while it is being changed.
 */
final class PixelSet {
  private static final int RIM = 3;

  final PixelGrid grid;
  private final long[] words;

  /** An empty region. */
  PixelSet(PixelGrid grid) {
    this(grid, new long[grid.all.length]);
  }

  private PixelSet(PixelGrid grid, long[] words) {
    this.grid = grid;
    this.words = words;
  }

  /** The pixels whose value exceeds a bound. */
  static PixelSet above(PixelGrid grid, float[] values, float bound) {
    var region = new PixelSet(grid);
    for (int from = 0; from < grid.pixels; from += Long.SIZE) {
      region.words[from / Long.SIZE] =
          bitsAbove(values, from, Math.min(from + Long.SIZE, grid.pixels), bound);
    }
    return region;
  }

  /** The same among some pixels. */
  static PixelSet above(PixelGrid grid, int[] pixels, float[] values, float bound) {
    long[] words = new long[grid.all.length];
    for (int i : pixels) {
      words[i >> 6] |=
          (long) (Float.floatToRawIntBits(bound - values[i]) >>> (Float.SIZE - 1)) << i;
    }
    return new PixelSet(grid, words);
  }

  /** The pixels at which two planes differ by more than a multiple of a third. */
  static PixelSet apart(PixelGrid grid, float[] one, float[] other, float factor, float[] unit) {
    var region = new PixelSet(grid);
    for (int from = 0; from < grid.pixels; from += Long.SIZE) {
      long bits = 0;
      for (int i = Math.min(from + Long.SIZE, grid.pixels) - 1; i >= from; i--) {
        float error = one[i] - other[i];
        float bound = factor * unit[i];
        bits +=
            bits + (Float.floatToRawIntBits(bound * bound - error * error) >>> (Float.SIZE - 1));
      }
      region.words[from / Long.SIZE] = bits;
    }
    return region;
  }

  private static long bitsAbove(float[] values, int from, int to, float bound) {
    long bits = 0;
    for (int i = to - 1; i >= from; i--) {
      bits = (bits << 1) | (Float.floatToRawIntBits(bound - values[i]) >>> (Float.SIZE - 1));
    }
    return bits;
  }

  static void fill(long[] words, int from, int to, boolean present) {
    for (int at = from; at < to; at = (at | (Long.SIZE - 1)) + 1) {
      long bits = (-1L >>> Math.max(0, Long.SIZE - (to - at))) << at;
      words[at >> 6] = present ? words[at >> 6] | bits : words[at >> 6] & ~bits;
    }
  }

  boolean has(int pixel) {
    return (words[pixel >> 6] & (1L << pixel)) != 0;
  }

  void add(int pixel) {
    words[pixel >> 6] |= 1L << pixel;
  }

  /** Adds or removes the pixels from {@code from} up to, but not including, {@code to}. */
  void set(int from, int to, boolean present) {
    fill(words, from, to, present);
  }

  /** The first pixel of a range that is present (or absent); the range's end if there is none. */
  int find(int from, int to, boolean present) {
    for (int at = from; at < to; at = (at | (Long.SIZE - 1)) + 1) {
      long bits = (present ? words[at >> 6] : ~words[at >> 6]) >>> at;
      if (bits != 0) {
        return Math.min(to, at + Long.numberOfTrailingZeros(bits));
      }
    }
    return to;
  }

  /** For each pixel, how many of the regions, at least one, have it. */
  static float[] count(PixelSet[] regions) {
    float[] counts = new float[regions[0].grid.pixels];
    for (PixelSet region : regions) {
      for (int pixel : region.pixels()) {
        counts[pixel]++;
      }
    }
    return counts;
  }

  int area() {
    int area = 0;
    for (long word : words) {
      area += Long.bitCount(word);
    }
    return area;
  }

  /** The pixels, in order. */
  int[] pixels() {
    int[] pixels = new int[area()];
    int count = 0;
    for (int at = find(0, grid.pixels, true); at < grid.pixels; at = find(at, grid.pixels, true)) {
      for (int end = find(at, grid.pixels, false); at < end; at++) {
        pixels[count++] = at;
      }
    }
    return pixels;
  }

  PixelSet copy() {
    return new PixelSet(grid, words.clone());
  }

  PixelSet complement() {
    return new PixelSet(grid, grid.all).without(this);
  }

  PixelSet with(PixelSet other) {
    return complement().without(other).complement();
  }

  PixelSet within(PixelSet other) {
    return without(other.complement());
  }

  PixelSet without(PixelSet other) {
    PixelSet rest = copy();
    for (int i = 0; i < words.length; i++) {
      rest.words[i] &= ~other.words[i];
    }
    return rest;
  }

  /** Dilation by a square: adds every pixel within so many steps. */
  PixelSet grown(int steps) {
    PixelSet grown = copy();
    long[] before = new long[words.length];
    for (int step = 0; step < steps; step++) {
      System.arraycopy(grown.words, 0, before, 0, before.length);
      grown.addShifted(before, 1, grid.withLeft);
      grown.addShifted(before, -1, grid.withRight);
      System.arraycopy(grown.words, 0, before, 0, before.length);
      grown.addShifted(before, grid.width, grid.all);
      grown.addShifted(before, -grid.width, grid.all);
    }
    return grown;
  }

  /** Objects with their faint rims: blur, ringing, and the parts that a mask has missed. */
  PixelSet withRim() {
    return grown(RIM);
  }

  /** Closed and then opened. */
  PixelSet withoutSpecks() {
    return grown(1).shrunk(2).grown(1);
  }

  /** Erosion by a square. The picture's border does not erode. */
  PixelSet shrunk(int steps) {
    return complement().grown(steps).complement();
  }

  private void addShifted(long[] source, int distance, long[] allowed) {
    int whole = Math.floorDiv(distance, Long.SIZE);
    int part = Math.floorMod(distance, Long.SIZE);
    int from = Math.max(0, whole);
    int to = Math.min(words.length, words.length + whole);
    long carried = whole < 0 ? source[-whole - 1] >>> 1 >>> (Long.SIZE - 1 - part) : 0;
    for (int i = from; i < to; i++) {
      long word = source[i - whole];
      words[i] |= ((word << part) | carried) & allowed[i];
      carried = word >>> 1 >>> (Long.SIZE - 1 - part);
    }
    if (whole < 0) {
      words[to] |= carried & allowed[to];
    }
  }
}

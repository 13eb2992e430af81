package dev.thresh.video;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The 256 colours of a GIF frame, by Heckbert's median cut. FFmpeg's fixed palette is off by 16
 * levels on average, and its better one is a filter that would need another library loaded.
 */
final class Palette {
  private static final int SIZE = 256;
  private static final int CHANNELS = 3;

  /** Colours are counted in cells of this many bits a channel. */
  private static final int BITS = 6;

  private static final int OPAQUE = 0xff;

  /** Some cells, sorted along the channel in which they spread furthest. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Group(int[] cells, double need) {}

  private final int[] counts = new int[1 << (CHANNELS * BITS)];
  private final int[] colours = new int[SIZE];
  private final byte[] indices = new byte[counts.length];

  /** The palette of some RGB pixels. */
  Palette(byte[] pixels) {
    for (int at = 0; at < pixels.length; at += CHANNELS) {
      counts[cell(pixels, at)]++;
    }
    List<Group> groups = new ArrayList<>();
    groups.add(group(IntStream.range(0, counts.length).filter(c -> counts[c] > 0).toArray()));
    while (groups.size() < SIZE) {
      Group neediest = Collections.max(groups, Comparator.comparingDouble(Group::need));
      if (neediest.need() == 0) {
        break;
      }
      groups.remove(neediest);
      int middle = median(neediest.cells());
      groups.add(group(Arrays.copyOf(neediest.cells(), middle)));
      groups.add(group(Arrays.copyOfRange(neediest.cells(), middle, neediest.cells().length)));
    }
    for (int index = 0; index < groups.size(); index++) {
      for (int cell : groups.get(index).cells()) {
        indices[cell] = (byte) index;
      }
    }
    average(pixels);
  }

  /** Packed as alpha, red, green and blue. */
  int[] colours() {
    return colours;
  }

  /** Each pixel's place in the palette. */
  byte[] index(byte[] pixels) {
    byte[] indexed = new byte[pixels.length / CHANNELS];
    for (int i = 0; i < indexed.length; i++) {
      indexed[i] = indices[cell(pixels, i * CHANNELS)];
    }
    return indexed;
  }

  private Group group(int[] cells) {
    int widest = 0;
    for (int channel = 1; channel < CHANNELS; channel++) {
      widest = spread(cells, channel) > spread(cells, widest) ? channel : widest;
    }
    int along = widest;
    int[] sorted =
        Arrays.stream(cells)
            .map(cell -> level(cell, along) * counts.length + cell)
            .sorted()
            .map(key -> key % counts.length)
            .toArray();
    return new Group(sorted, Math.pow(spread(cells, along), 2) * pixelsIn(cells));
  }

  /** Where to split so that both sides have cells, and about as many pixels. */
  private int median(int[] cells) {
    int middle = 0;
    for (int left = pixelsIn(cells) / 2; left > 0 && middle < cells.length - 1; ) {
      left -= counts[cells[middle++]];
    }
    return middle;
  }

  private int pixelsIn(int[] cells) {
    return Arrays.stream(cells).map(cell -> counts[cell]).sum();
  }

  private void average(byte[] pixels) {
    long[][] sums = new long[SIZE][CHANNELS + 1];
    for (int at = 0; at < pixels.length; at += CHANNELS) {
      long[] sum = sums[Byte.toUnsignedInt(indices[cell(pixels, at)])];
      for (int channel = 0; channel < CHANNELS; channel++) {
        sum[channel] += Byte.toUnsignedInt(pixels[at + channel]);
      }
      sum[CHANNELS]++;
    }
    for (int index = 0; index < SIZE; index++) {
      colours[index] = OPAQUE;
      for (int channel = 0; channel < CHANNELS; channel++) {
        double mean = (double) sums[index][channel] / (double) sums[index][CHANNELS];
        colours[index] = colours[index] << Byte.SIZE | (int) Math.round(mean);
      }
    }
  }

  private static int spread(int[] cells, int channel) {
    var levels = Arrays.stream(cells).map(cell -> level(cell, channel)).summaryStatistics();
    return levels.getMax() - levels.getMin();
  }

  private static int level(int cell, int channel) {
    return (cell >> (channel * BITS)) % (1 << BITS);
  }

  private static int cell(byte[] pixels, int at) {
    int cell = 0;
    for (int channel = 0; channel < CHANNELS; channel++) {
      cell = (cell << BITS) | (Byte.toUnsignedInt(pixels[at + channel]) >> (Byte.SIZE - BITS));
    }
    return cell;
  }
}

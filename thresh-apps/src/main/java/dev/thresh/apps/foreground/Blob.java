package dev.thresh.apps.foreground;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A 4-connected component of a set of pixels, held as runs along rows. */
final class Blob {
  /** The start and the end of each run. */
  private int[] runs = new int[16];

  private int used;
  private int area;

  private Blob() {}

  /** All the blobs of a region. */
  static List<Blob> of(PixelSet region) {
    List<Blob> blobs = new ArrayList<>();
    PixelSet left = region.copy();
    int end = region.grid.pixels;
    for (int seed = left.find(0, end, true); seed < end; seed = left.find(seed, end, true)) {
      var blob = new Blob();
      blob.flood(left, seed);
      blobs.add(blob);
    }
    return blobs;
  }

  int area() {
    return area;
  }

  int[] pixels() {
    int[] pixels = new int[area];
    int count = 0;
    for (int run = 0; run < used; run += 2) {
      for (int pixel = runs[run]; pixel < runs[run + 1]; pixel++) {
        pixels[count++] = pixel;
      }
    }
    return pixels;
  }

  void addTo(PixelSet region) {
    for (int run = 0; run < used; run += 2) {
      region.set(runs[run], runs[run + 1], true);
    }
  }

  private void flood(PixelSet left, int seed) {
    int width = left.grid.width;
    takeRuns(left, seed, seed + 1);
    for (int run = 0; run < used; run += 2) {
      for (int step = -width; step <= width; step += 2 * width) {
        takeRuns(left, Math.max(0, runs[run] + step), runs[run + 1] + step);
      }
    }
  }

  /** Moves every run that touches a range of one row out of {@code left} and into this blob. */
  private void takeRuns(PixelSet left, int from, int to) {
    int rowStart = from - from % left.grid.width;
    int last = Math.min(to, left.grid.pixels);
    for (int at = left.find(from, last, true); at < last; at = left.find(at, last, true)) {
      int start = at;
      while (start > rowStart && left.has(start - 1)) {
        start--;
      }
      int end = left.find(at, rowStart + left.grid.width, false);
      left.set(start, end, false);
      if (used == runs.length) {
        runs = Arrays.copyOf(runs, 2 * used);
      }
      runs[used++] = start;
      runs[used++] = end;
      area += end - start;
    }
  }
}

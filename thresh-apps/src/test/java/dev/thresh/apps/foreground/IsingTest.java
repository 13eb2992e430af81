package dev.thresh.apps.foreground;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IsingTest {
  @ParameterizedTest
  @CsvSource({"4, 3", "1, 9", "9, 1", "2, 5"})
  void findsTheBestOfAllSetsInOneProblemAfterAnother(int width, int height) {
    var grid = new PixelGrid(width, height, 1);
    var ising = new Ising(grid);
    var random = new SplittableRandom(width);
    int[] sites = IntStream.range(0, grid.pixels).toArray();
    for (int problem = 0; problem < 20; problem++) {
      double[] gains = random.doubles(grid.pixels, -2, 2).toArray();
      double[][] costs = new double[grid.pixels][grid.pixels];
      for (int site : sites) {
        ising.addGain(site, (float) gains[site]);
        for (int earlier : new int[] {grid.left(site), grid.above(site)}) {
          if (earlier != site) {
            costs[earlier][site] = random.nextDouble();
            ising.link(earlier, site, (float) costs[earlier][site]);
          }
        }
      }
      int found = IntStream.of(ising.solve(sites, 100).pixels()).map(site -> 1 << site).sum();
      double best =
          IntStream.range(0, 1 << grid.pixels)
              .mapToDouble(set -> worth(set, gains, costs))
              .max()
              .orElseThrow();
      assertThat(worth(found, gains, costs)).isCloseTo(best, within(1e-4));
    }
  }

  private static double worth(int set, double[] gains, double[][] costs) {
    double sum = 0;
    for (int site = 0; site < gains.length; site++) {
      sum += ((set >> site) & 1) * gains[site];
      for (int other = 0; other < site; other++) {
        sum -= (((set >> site) ^ (set >> other)) & 1) * costs[other][site];
      }
    }
    return sum;
  }
}

package dev.thresh.solve.tucker;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.sweep.summary.Magnitudes;
import dev.thresh.sweep.summary.Sample;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Tells a colour picture from a table: it has two long modes and three or four channels, and each
 * entry is close to its neighbours in all three. Rows in no order, or columns in their own units,
 * are not.
 */
record ColourPicture() implements Pass<ArrayList<Magnitudes>> {
  private static final int LEAST_SIDE = 32;

  /** Neighbours in a picture differ by far less than this share of the distance to its median. */
  private static final double SMOOTH = 0.4;

  /** Colours may differ by more. */
  private static final double COLOURFUL = 2;

  static boolean is(Sweeper data, Survey survey) {
    int[] lengths = data.shape().lengths();
    Arrays.sort(lengths);
    if (lengths.length != 3 || lengths[0] < 3 || lengths[0] > 4 || lengths[1] < LEAST_SIDE) {
      return false;
    }
    var spread = new Magnitudes();
    for (double value : survey.sample().values()) {
      spread.add(value - survey.median());
    }
    List<Magnitudes> steps = data.run(new ColourPicture());
    double usual = spread.quantile(0.5);
    // Channels in their own units pass for a wide spread, so the steps are held to a floor as well.
    boolean picture = survey.median() > 0 && usual > 0;
    for (int mode = 0; mode < lengths.length; mode++) {
      boolean colours = data.shape().length(mode) == lengths[0];
      picture &=
          steps.get(mode).quantile(colours ? 0.8 : 0.5) < (colours ? COLOURFUL : SMOOTH) * usual;
    }
    return picture;
  }

  /** The differences between neighbours along each mode. */
  @Override
  public ArrayList<Magnitudes> visit(TensorSource data, Box block) {
    var steps = new ArrayList<>(List.of(new Magnitudes(), new Magnitudes(), new Magnitudes()));
    int[] sides = block.shape().lengths();
    Arrays.setAll(sides, mode -> Math.min(sides[mode], 64));
    Buffer values = Buffer.zeros(Precision.DOUBLE, Shape.of(sides).size());
    long stride = Math.ceilDiv(data.shape().size(), Sample.SIZE);
    for (Box tile : block.tiles(Shape.of(sides))) {
      data.read(tile, values);
      for (int at : Sample.positions(data.shape(), tile, stride)) {
        for (int mode = 0; mode < steps.size(); mode++) {
          int step = (int) tile.shape().stride(mode);
          if (at / step % tile.length(mode) > 0) {
            steps.get(mode).add(values.get(at) - values.get(at - step));
          }
        }
      }
    }
    return steps;
  }

  @Override
  public ArrayList<Magnitudes> merge(ArrayList<Magnitudes> total, ArrayList<Magnitudes> next) {
    for (int mode = 0; mode < total.size(); mode++) {
      total.get(mode).plus(next.get(mode));
    }
    return total;
  }
}

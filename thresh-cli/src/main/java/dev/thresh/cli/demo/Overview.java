package dev.thresh.cli.demo;

import dev.thresh.io.Frame;
import dev.thresh.io.Tensors;
import dev.thresh.io.picture.Pictures;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** One picture of the demo: a row for each command, with its input and its two results. */
public final class Overview {
  private static final int COLUMNS = 3;
  private static final int GAP = 6;

  /** A moment at which every car is in view. */
  private static final int MOMENT = 44;

  private Overview() {}

  /** Draws it from the files that the demo's commands left in a folder. */
  public static Frame of(Path folder) throws IOException {
    List<Path> panels =
        List.of(
            folder.resolve("cloth.png"),
            folder.resolve("cloth-parts/preview-lowrank.png"),
            folder.resolve("cloth-parts/preview-sparse.png"),
            folder.resolve("hills.png"),
            folder.resolve("hills-repaired.png"),
            folder.resolve("hills-changes.png"),
            folder.resolve(Samples.frameName(MOMENT)),
            folder.resolve("street-parts/background.png"),
            Pictures.list(folder.resolve("street-parts/masks")).get(MOMENT));
    int width = COLUMNS * (Scenes.WIDTH + GAP) - GAP;
    int height = panels.size() / COLUMNS * (Scenes.HEIGHT + GAP) - GAP;
    var sheet = new Frame(width, height, 3, new byte[3 * width * height]);
    Arrays.fill(sheet.pixels(), (byte) -1);
    for (int i = 0; i < panels.size(); i++) {
      int left = i % COLUMNS * (Scenes.WIDTH + GAP);
      paste(Tensors.read(panels.get(i)), sheet, left, i / COLUMNS * (Scenes.HEIGHT + GAP));
    }
    return sheet;
  }

  private static void paste(Tensor panel, Frame sheet, int left, int top) {
    Buffer values = panel.toBuffer(Precision.SINGLE);
    int channels = (int) panel.shape().stride(1);
    for (int y = 0; y < Scenes.HEIGHT; y++) {
      for (int i = 0; i < 3 * Scenes.WIDTH; i++) {
        double value = values.get((y * Scenes.WIDTH + i / 3) * channels + i % channels);
        sheet.pixels()[3 * ((top + y) * sheet.width() + left) + i] = (byte) value;
      }
    }
  }
}

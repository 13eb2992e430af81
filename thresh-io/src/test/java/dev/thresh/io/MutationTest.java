package dev.thresh.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.tiff.TiffPieces;
import dev.thresh.sweep.summary.Statistics;
import dev.thresh.tensor.Allocator;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damaged files either read, or are refused in a line, without allocating what they claim. */
class MutationTest {
  private static final int MUTATIONS = Integer.getInteger("thresh.mutations", 300);

  /** The most that any compression and any widening of the type can make of one byte. */
  private static final int MAX_GROWTH = 8 * 8 * TiffPieces.MAX_SHRINKING;

  private static final byte[] EXTREMES = {0, 1, -1, 127, -128, '9', ',', '"', '\n'};

  @ParameterizedTest
  @ValueSource(
      strings = {
        "fortran.npy",
        "packed.npz",
        "scaled.nii",
        "two.nii.gz",
        "plain.mat:x",
        "nested.mat",
        "tiles.tif",
        "planes.tif",
        "imagej.tif",
        "ome.tif",
        "lzw.tif",
        "packbits.tif",
        "colour.ppm",
        "plain.pgm",
        "long.csv",
        "colour.bmp",
        "noted.nii",
        "earliest.h5:gzip",
        "earliest.h5:bitshuffle",
        "earliest.h5:scaleoffset",
        "latest.h5:first-lzf",
        "classic.nc",
        "wide.nc",
        "four.nc",
        "objects.mat:D",
        "objects73.mat:D",
        "four.mat",
        "sparse.tif",
        "series.tif:stopped",
        "palette.tif",
        "exif6.png",
        "exif8.jpg"
      })
  void onlyCleanRefusals(String sample, @TempDir Path folder) throws IOException {
    String name = sample.replaceFirst(":.*", "");
    byte[] original = Files.readAllBytes(Samples.file(name));
    String variable = sample.replaceFirst("[^:]*:?", "");
    var options = new ReadOptions(variable, new Watched(name, original.length), new Workers(1));
    var random = new Random(sample.hashCode());
    int refused = 0;
    for (int i = 0; i < MUTATIONS; i++) {
      Path file = Files.write(folder.resolve(i + name), mutate(original, random));
      try {
        Statistics.of(Tensors.read(file, options).tensor(), options.workers());
      } catch (BadInputException e) {
        assertThat(e.getMessage()).startsWith(file.toString()).doesNotContain("Exception");
        assertThat(e.getMessage()).hasLineCount(1).hasSizeLessThan(500);
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }

  /** Chunks and tiles may be absent from a sound file, so that only memory limits its array. */
  private record Watched(String name, long fileBytes) implements Allocator {
    @Override
    public Tensor zeros(Shape shape, ElementType type) {
      assertThat(shape.size() * type.bytes()).isLessThan(fileBytes * MAX_GROWTH);
      return Tensor.zeros(shape, type);
    }

    @Override
    public void require(double bytes, String job) {
      if (bytes > 1e7 && name.matches(".*\\.(h5|tif)|four.nc|objects73.mat")) {
        throw new BadInputException("too large for memory");
      }
    }
  }

  private static byte[] mutate(byte[] original, Random random) {
    int length = random.nextInt(8) == 0 ? 1 + random.nextInt(original.length) : original.length;
    byte[] bytes = Arrays.copyOf(original, length);
    for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
      int at = random.nextInt(random.nextBoolean() ? length : Math.min(length, 256));
      bytes[at] =
          random.nextBoolean()
              ? EXTREMES[random.nextInt(EXTREMES.length)]
              : (byte) random.nextInt();
    }
    return bytes;
  }
}

package dev.thresh.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.BadInputException;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import io.jhdf.HdfFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Hdf5Test {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"earliest.h5", "v110.h5", "latest.h5"})
  void everyLayoutAndFilterReadsAsH5pyWroteIt(String file) throws IOException {
    List<String> names =
        new ArrayList<>(
            List.of(
                "plain gzip lzf scaleoffset single checksum-first implicit compact".split(" ")));
    names.addAll(file.equals("earliest.h5") ? List.of("lz4", "zstd", "bitshuffle") : List.of());
    for (String growth : List.of("fixed", "roomy", "first", "last", "all")) {
      names.addAll(List.of(growth + "-plain", growth + "-lzf"));
    }
    for (String name : names) {
      Samples.assertRamp(Samples.read(file, name).tensor(), "5x6x7");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"fixed", "first", "all"})
  void aLargeIndexMayBeMostlyUnwritten(String name) throws IOException {
    Tensor tensor = Samples.read("paged.h5", name).tensor();
    int length = tensor.shape().length(0);
    Samples.assertRamp(tensor.slices(length - 200, length), "200x1");
    assertThat(Arrays.stream(tensor.slices(0, length - 200).toArray()).distinct())
        .containsExactly(-1.0);
  }

  @Test
  void aChangedChunkIsRefusedOrHarmless() throws IOException {
    byte[] original = Files.readAllBytes(Samples.file("latest.h5"));
    int refused = 0;
    for (int at = 0; at < original.length; at += 97) {
      byte[] bytes = original.clone();
      bytes[at] ^= 1;
      Path file = Files.write(folder.resolve(at + ".h5"), bytes);
      try {
        Samples.assertRamp(
            Tensors.read(file, ReadOptions.defaults().withVariable("lzf")).tensor(), "5x6x7");
      } catch (BadInputException e) {
        refused += e.getMessage().contains("checksum of a chunk") ? 1 : 0;
      }
    }
    assertThat(refused).isPositive();
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic.nc", "wide.nc", "four.nc"})
  void netcdfIsUnpackedAndLabelled(String name) throws IOException {
    TensorFile read = Samples.read(name, "");
    double[] expected = Samples.ramp(Shape.of(3, 4, 5), ElementType.FLOAT64).toArray();
    expected[1] = Double.NaN;
    for (TensorFile file :
        List.of(
            read,
            Samples.through(folder.resolve("a.nc"), read),
            Samples.through(folder.resolve("a.h5"), read))) {
      assertThat(file.tensor().toArray()).isEqualTo(expected);
      assertThat(file.metadata().variable()).isEqualTo("wind");
      assertThat(file.metadata().axes())
          .isEqualTo(
              Map.of(
                  0,
                      new Axis(
                          "time",
                          List.of(
                              "1948-01-01 00:00:00", "1948-01-01 06:00:00", "1948-01-02 00:00:00")),
                  1, new Axis("lat", List.of("0.1", "0.2", "0.3", "0.4")),
                  2, new Axis("site", List.of("sa", "sb", "sc", "sd", "se"))));
    }
    assertThat(folder.resolve("a.nc"))
        .content(ISO_8859_1)
        .startsWith(name.equals("four.nc") ? "\u0089HDF" : "CDF");
    try (var other = new HdfFile(folder.resolve("a.h5"))) {
      var wind = other.getDatasetByPath("wind");
      assertThat((double[]) wind.getDataFlat()).isEqualTo(expected);
      assertThat(wind.getAttribute("units").getData()).isEqualTo("m/s");
      assertThat(wind.getAttributes()).doesNotContainKeys("scale_factor", "add_offset");
      assertThat(other.getAttribute("title").getData()).isEqualTo("Ramp");
      assertThat(other.getDatasetByPath("lat_bounds").getDimensions()).containsExactly(4, 2);
      assertThat((String[]) other.getDatasetByPath("site").getData()).startsWith("sa", "sb");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"unwritten", "listed", "ranged", "unpacked_range", "unsigned"})
  void everyWayOfMarkingGapsIsHonoured(String name) throws IOException {
    assertThat(Samples.read("gaps.nc", name).tensor().toArray())
        .containsExactly(1, Double.NaN, Double.NaN);
  }

  @Test
  void aValueThatIsNetcdfsDefaultFillSurvives() throws IOException {
    Tensor tensor = Tensor.copyOf(Tensor.wrap(new double[] {-32767, 1}, 1, 2), ElementType.INT16);
    TensorFile back =
        Samples.through(folder.resolve("a.nc"), new TensorFile(tensor, Metadata.NONE));
    assertThat(back.tensor().toArray()).containsExactly(-32767, 1);
  }

  @Test
  void labelsBecomeCoordinatesAndReplaceThoseThatNoLongerHold() throws IOException {
    TensorFile read = Samples.read("four.nc", "");
    Metadata like =
        read.metadata()
            .withAxis(0, new Axis("time", List.of("2024-02-28", "2024-02-29")))
            .withAxis(1, new Axis("lat", List.of("00501", "00502", "7", "8")));
    Path file = folder.resolve("a.nc");
    TensorFile back = Samples.through(file, new TensorFile(read.tensor().slices(0, 2), like));
    assertThat(back.metadata().axes()).isEqualTo(like.axes());
    assertThat(file)
        .content(ISO_8859_1)
        .contains("m/s", "seconds since")
        .doesNotContain("lat_bounds");
  }
}

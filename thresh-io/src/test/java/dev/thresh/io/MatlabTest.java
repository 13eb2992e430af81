package dev.thresh.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MatlabTest {
  @ParameterizedTest
  @CsvSource({
    "objects.mat, T, 2x3x4",
    "objects.mat, T.data, 2x3x4",
    "objects.mat, D, 2x3x4",
    "objects.mat, C{2}, 2x3x4",
    "objects.mat, R(2).x, 2x3x4",
    "objects73.mat, D, 2x3x4",
    "objects73.mat, C, 2x3x4",
    "four.mat, '', 4x5"
  })
  void arraysAreFoundInsideObjectsAndCells(String file, String variable, String shape)
      throws IOException {
    Samples.assertRamp(Samples.read(file, variable).tensor(), shape);
  }

  @ParameterizedTest
  @ValueSource(strings = {"objects.mat", "objects73.mat"})
  void aDataSetLabelsItsModes(String file) throws IOException {
    assertThat(Samples.read(file, "D").metadata().axes())
        .isEqualTo(
            Map.of(
                0, new Axis("code", List.of("A1", "B")),
                1, new Axis("Em", List.of("300", "300.5", "301")),
                2, new Axis("Ex", List.of("0", "1", "2", "3"))));
  }

  @Test
  void whatCannotBeReadIsNotPassedOver() {
    assertThatThrownBy(() -> Samples.read("objects.mat", ""))
        .hasMessageContainingAll("T.data (2x3x4)", "S (sptensor)", "E (sparse matrix)", "small")
        .hasMessageNotContainingAny("subs", "userdata");
    assertThatThrownBy(() -> Samples.read("objects.mat", "S")).hasMessageContaining("full(");
    assertThatThrownBy(() -> Samples.read("objects73.mat", "S"))
        .hasMessageContaining("table2array");
  }

  @ParameterizedTest
  @CsvSource({"origin.hdr, -3 0 0 3 0 2 0 -4 0 0 4 -12", "moved.img, 0 2 0 1 3 0 0 2 0 0 4 3"})
  void anAnalyzeVolumeLiesWhereSpmPutIt(String file, String rows) throws IOException {
    NiftiGeometry geometry = Samples.read(file, "").metadata().geometry();
    assertThat(geometry.sformCode()).isPositive();
    assertThat(geometry.transforms().subList(6, 18).stream().map(term -> "" + term.intValue()))
        .containsExactly(rows.split(" "));
  }
}

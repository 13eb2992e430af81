package dev.thresh.io.table;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.thresh.io.Axis;
import dev.thresh.io.Metadata;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.Tensors;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** The workbook was written by openpyxl: see {@code make.py} beside it. */
class WorkbookTest {
  @Test
  void cellsHaveTheirValuesWhateverTheirFormat() throws Exception {
    TensorFile read = read("days");
    assertThat(read.tensor().toArray()).containsExactly(1234.5678, NaN, 0.125, NaN, 3, 4);
    assertThat(read.metadata().axis(0))
        .contains(new Axis("when", List.of("2023-12-31", "2024-01-31 08:30:00", "2024-02-01")));
    assertThat(read("Days/b").tensor().toArray()).containsExactly(NaN, NaN, 4);
  }

  @Test
  void aSheetAmongSeveralMustBeChosen() {
    assertThatThrownBy(() -> read("")).hasMessageEndingWith("COLUMN: 'Days', 'Formulas'");
  }

  @Test
  void aFormulaWithoutAValueIsNotAGap() {
    assertThatThrownBy(() -> read("Formulas")).hasMessageContaining("line 3: '=A2+1'");
  }

  @Test
  void aTensorTooLargeForASheetDoesNotFit() {
    Metadata like = Metadata.NONE.withExtension(".xlsx");
    assertThat(Tensors.holds(like, Shape.of(100, 100, 100), ElementType.FLOAT64)).isTrue();
    assertThat(Tensors.holds(like, Shape.of(100, 100, 110), ElementType.FLOAT64)).isFalse();
  }

  private TensorFile read(String variable) throws Exception {
    Path file = Path.of(Objects.requireNonNull(getClass().getResource("book.xlsx")).toURI());
    return Tensors.read(file, ReadOptions.defaults().withVariable(variable));
  }
}

package dev.thresh.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.thresh.BadInputException;
import dev.thresh.model.Decomposition;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Shape;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

final class ConvexOptionsTest {
  private static Decomposition<?> decompose(String options) {
    var method = new MethodOptions();
    new CommandLine(method).setCaseInsensitiveEnumValuesAllowed(true).parseArgs(options.split(" "));
    var data = new Planted(1).tucker(Shape.of(6, 7, 8), 2, 2, 2);
    return method.solver().withMaxIterations(2).decompose(data);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --method=rstd --eta=0.25        | eta=0.25
          --method=rstd --lambda=3,0,6    | weights=[1.0, 0.0, 2.0]
          --method=rstd --weights=1,0,2   | weights=[1.0, 0.0, 2.0]
          --method=rstd --alpha=0.001     | alpha=[0.001, 0.001, 0.001]
          --method=rstd --ranks=1,2,3     | [1, 2, 3]
          --method=snn --weights=1,0,2    | weights=[1.0, 0.0, 2.0]
          --method=snn --noise-bound=0.5  | noise_bound=0.5
          --method=snn --ranks=1,2,3      | [1, 2, 3]
          --method=tsvd --eta=0.25        | eta=0.25
          --method=tsvd --noise-bound=0.5 | noise_bound=0.5
          --method=tsvd --ranks=3         | [3]
          """)
  void optionsReachTheSolver(String options, String expected) {
    Decomposition<?> result = decompose(options);

    assertThat(result.diagnostics().parameters() + Arrays.toString(result.model().ranks()))
        .contains(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --method=snn --alpha=1                        | --alpha does not apply to snn
          --method=tsvd --weights=1,1,1                 | --weights does not apply to tsvd
          --method=rstd --noise-bound=1                 | use --method snn
          --method=rstd --weights=1,1,1 --paper-weights | give only one
          --method=tsvd --ranks=2,2,2                   | one number
          --method=snn --weights=1,1                    | each of its 3 modes
          --method=snn --eta=-1                         | positive
          """)
  void refusalsNameTheCause(String options, String expected) {
    assertThatThrownBy(() -> decompose(options))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(expected);
  }
}

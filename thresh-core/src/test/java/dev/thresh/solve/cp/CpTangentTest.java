package dev.thresh.solve.cp;

import dev.thresh.fit.Slopes;
import dev.thresh.linalg.Matrix;
import dev.thresh.tensor.Shape;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CpTangentTest {
  @ParameterizedTest
  @CsvSource({"7, 5, 6, 9", "61, 53, 47, 1"})
  void theSlopeIsThatOfTheLoss(int first, int second, int third, int fourth) {
    Shape shape = Shape.of(first, second, third, fourth);
    var random = new SplittableRandom(3);
    CpFactors factors = CpFactors.of(4, mode -> Matrix.gaussian(shape.length(mode), 3, random));
    Slopes.check(new CpIterate(factors, CpFactors.zeros(shape, 0), false, 0, 0), shape);
  }
}

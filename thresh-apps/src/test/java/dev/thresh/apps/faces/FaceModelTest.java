package dev.thresh.apps.faces;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.Metadata;
import dev.thresh.io.ModelFile;
import dev.thresh.io.Provenance;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FaceModelTest {
  private static final int PEOPLE = 10;

  /** Person 1 was never taken in the last pose under the first light. */
  private static final FaceModel MODEL = trainWithoutFace(25);

  private static FaceModel trainWithoutFace(int absent) {
    List<LabelledFace> faces = Studio.sitting(PEOPLE);
    faces.remove(absent);
    return FaceTrainer.defaults().train(faces);
  }

  private static List<FaceImage> everyone(IntFunction<Tensor> picture) {
    return IntStream.range(0, PEOPLE).mapToObj(picture).map(FaceImage::of).toList();
  }

  private static void assertAllNamed(IntFunction<Tensor> picture) {
    assertThat(MODEL.identify(everyone(picture)))
        .extracting(Identity::person)
        .isEqualTo(MODEL.people());
  }

  @Test
  void tensorIsFactorsByPeopleByPixelsWithFewerLightsThanWereUsed() {
    assertThat(MODEL.tucker().shape()).isEqualTo(Shape.of(3, 5, PEOPLE, 32, 32));
    assertThat(MODEL.tucker().ranks()[1]).isEqualTo(2);
    assertThat(MODEL.tucker().ranks()[2]).isEqualTo(PEOPLE);
  }

  @Test
  void namesPersonPoseAndLightOfAbsentCombination() {
    Identity found = MODEL.identify(Studio.face(1, 0.25, -0.9));
    assertThat(found.person()).isEqualTo("p1");
    assertThat(found.factors()).isEqualTo(Map.of("pose", "0.25", "light", "-0.9"));
  }

  @Test
  void namesPeopleUnderNewLightBadlyCroppedAndLarger() {
    assertAllNamed(person -> Studio.picture(person, 0.05, 1.3, 0.09, 150, 130));
  }

  @Test
  void namesPeopleWithOneFifthCovered() {
    assertAllNamed(p -> Studio.covered(Studio.picture(p, 0, 0.2, 0, 32, 32), 2 * p, 9, 25 * p));
  }

  @Test
  void strangerScoresBelowAnyoneKnown() {
    double stranger = MODEL.identify(Studio.face(PEOPLE, 0, 0)).score();
    assertThat(MODEL.identify(everyone(person -> Studio.picture(person, 0, 0.7, 0, 32, 32))))
        .allSatisfy(known -> assertThat(known.score()).isBetween(2 * stranger, 1.0));
  }

  @Test
  void blankPictureGetsLowScoreAndStaysBlank() {
    FaceImage black = FaceImage.of(Tensor.wrap(new double[32 * 32], 32, 32));
    assertThat(MODEL.identify(black).score()).isBetween(0.0, 0.5);
    assertThat(MODEL.clean(List.of(black)).getFirst().toArray()).containsOnly(0);
  }

  @Test
  void cleaningRemovesHighlightAndKeepsTheSize() {
    Tensor truth = Studio.picture(3, 0, 0.45, 0, 32, 32);
    Tensor large = Studio.picture(4, 0, 0, 0.05, 60, 50);
    List<Tensor> cleaned =
        MODEL.clean(List.of(FaceImage.of(Studio.covered(truth, 4, 6, 255)), FaceImage.of(large)));
    assertThat(Planted.error(truth, cleaned.getFirst())).isLessThan(0.05);
    assertThat(Planted.error(large, cleaned.getLast())).isLessThan(0.07);
  }

  @Test
  void plainMethodNamesFacesThatFitTheModel() {
    Tensor fitted = MODEL.tucker().toTensor().reshape(Shape.of(15 * PEOPLE, 32, 32));
    int cell = (2 * 5 + 4) * PEOPLE + 7;
    var face = FaceImage.of(fitted.slices(cell, cell + 1).reshape(Shape.of(32, 32)));
    Identity found = MODEL.identifyPlainly(List.of(face)).getFirst();
    assertThat(found.person()).isEqualTo("p7");
    assertThat(found.factors()).isEqualTo(Map.of("pose", "0.25", "light", "0.9"));
    assertThat(found.score()).isGreaterThan(0.999);
  }

  @Test
  void savedModelAnswersAlikeOnOneThread(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("faces.npz");
    MODEL.write(file);
    List<FaceImage> faces = everyone(person -> Studio.picture(person, 0.1, 0.3, 0.02, 32, 32));
    assertThat(FaceModel.read(file, new Workers(1)).identify(faces))
        .isEqualTo(MODEL.identify(faces));
    assertThat(ModelFile.read(file).metadata().label(2, 9)).isEqualTo("p9");
  }

  @Test
  void otherModelIsRefused(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("model.npz");
    new ModelFile(MODEL.tucker(), Provenance.UNKNOWN, Metadata.NONE).write(file);
    assertThatThrownBy(() -> FaceModel.read(file))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("model.npz", "faces train");
  }

  @Test
  void twoPeopleWithOneFaceEachAndNoFactorAreToldApart() {
    List<LabelledFace> faces = new ArrayList<>();
    for (int person = 0; person < 2; person++) {
      faces.add(new LabelledFace(Studio.face(person, 0, 0.5), "p" + person, Map.of()));
    }
    FaceModel model = FaceTrainer.defaults().train(faces);
    assertThat(model.identify(List.of(Studio.face(1, 0.05, -0.8), Studio.face(0, 0.05, -0.8))))
        .extracting(Identity::person)
        .containsExactly("p1", "p0");
  }
}

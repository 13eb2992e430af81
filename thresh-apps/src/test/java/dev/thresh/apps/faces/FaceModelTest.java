package dev.thresh.apps.faces;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.Metadata;
import dev.thresh.io.ModelFile;
import dev.thresh.io.Provenance;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
  void namesPeopleWithMostPixelsOverwrittenAtAnySize() {
    for (int side : new int[] {32, 200}) {
      assertAllNamed(p -> Studio.overwritten(Studio.picture(p, 0, 0.7, 0, side, side), 0.75, p));
    }
  }

  @Test
  void namesPeopleBehindBlackBarsOrWhiteStripes() {
    assertAllNamed(p -> Studio.barred(Studio.picture(p, 0, 0.7, 0, 32, 32), r -> r % 16 < 9, 0));
    assertAllNamed(p -> Studio.barred(Studio.picture(p, 0, 0.7, 0, 32, 32), r -> r % 2 == 0, 255));
  }

  @Test
  void namesPeopleBothDamagedAndBadlyCropped() {
    assertAllNamed(p -> Studio.overwritten(Studio.picture(p, 0, 0.2, 0.05, 32, 32), 0.3, p));
  }

  @Test
  void noiseAloneScoresLow() {
    Tensor noise = Studio.overwritten(Studio.picture(0, 0, 0, 0, 32, 32), 1, 0);
    assertThat(MODEL.identify(FaceImage.of(noise)).score()).isBetween(0.0, 0.2);
  }

  @Test
  void cleaningRestoresOverwrittenFaceAndLightIsStillNamed() {
    Tensor truth = Studio.picture(3, 0.25, -0.9, 0, 32, 32);
    FaceImage damaged = FaceImage.of(Studio.overwritten(truth, 0.7, 3));
    assertThat(Planted.error(truth, MODEL.clean(List.of(damaged)).getFirst())).isLessThan(0.1);
    assertThat(MODEL.identify(damaged).factors())
        .isEqualTo(Map.of("pose", "0.25", "light", "-0.9"));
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
  void picturesFromZeroToOneCleanLikeAnyOther() {
    Tensor picture = Studio.picture(3, 0, 0.45, 0, 32, 32);
    List<Tensor> cleaned =
        MODEL.clean(List.of(FaceImage.of(picture), FaceImage.of(picture.scaled(1 / 255.0))));
    assertThat(Planted.error(cleaned.get(0), cleaned.get(1))).isLessThan(1e-3);
  }

  @Test
  void cleaningRemovesHighlightAndKeepsTheSize() {
    Tensor truth = Studio.picture(3, 0, 0.45, 0, 32, 32);
    Tensor large = Studio.picture(4, 0, 0, 0.05, 60, 50);
    Tensor glaring = Studio.covered(truth, 4, 6, 255);
    List<Tensor> cleaned =
        MODEL.clean(Stream.of(truth, glaring, large).map(FaceImage::of).toList());
    assertThat(Planted.error(cleaned.get(0), cleaned.get(1))).isLessThan(0.02);
    // What is left is the detail that the ranks drop.
    assertThat(Planted.error(truth, cleaned.get(1))).isLessThan(Planted.error(truth, glaring) / 4);
    assertThat(Planted.error(large, cleaned.get(2))).isLessThan(0.1);
  }

  /** Saved models hold weights for these features: a change here needs a new format version. */
  @Test
  void featuresAreThoseOfTheFirstFormat() {
    float[] cells = Placement.CENTRED.describe(Ridges.of(Studio.face(0, 0, 0).at(Ridges.SIZE)));
    float[] region = Placement.region(List.of(cells), 6).buffer().floats();
    assertThat(new float[] {region[0], region[100], region[200], region[431]})
        .containsExactly(new float[] {0.7853f, 0.4127f, 0.2572f, 0.7572f}, within(1e-3f));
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

  /** The fixture is release 0.1.0's. It knows three people by six directions, to keep it small. */
  @Test
  void modelOfTheFirstFormatStillNamesItsPeople(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("faces.npz");
    try (InputStream in = getClass().getResourceAsStream("v1-faces.npz")) {
      Files.copy(Objects.requireNonNull(in), file);
    }
    List<FaceImage> faces = everyone(person -> Studio.picture(person, 0.25, 0.9, 0, 32, 32));
    FaceModel released = FaceModel.read(file);
    List<Identity> found = released.identify(faces.subList(0, 3));
    assertThat(found).extracting(Identity::person).containsExactly("p0", "p1", "p2");
    assertThat(found.getLast().factors()).isEqualTo(Map.of("pose", "0.25", "light", "0.9"));
    List<FaceImage> damaged =
        everyone(p -> Studio.overwritten(Studio.picture(p, 0.25, 0.9, 0, 32, 32), 0.75, p));
    assertThat(released.identify(damaged.subList(0, 3)))
        .extracting(Identity::person)
        .containsExactly("p0", "p1", "p2");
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

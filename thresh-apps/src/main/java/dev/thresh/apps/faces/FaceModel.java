package dev.thresh.apps.faces;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.io.Axis;
import dev.thresh.io.ModelFile;
import dev.thresh.io.Provenance;
import dev.thresh.linalg.Buffer;
import dev.thresh.model.Tucker;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/**
 * Names and cleans faces of the people that a {@link FaceTrainer} was shown. Faces must be cropped
 * like those, to about a tenth of their width, and may have any size. Immutable and thread-safe.
 */
public final class FaceModel {
  private final ModelFile saved;
  private final Tucker tucker;
  private final List<String> people;
  private final List<Axis> factors = new ArrayList<>();
  private final Gallery gallery;
  private final TensorFaces pictures;
  private final Recognition recognition;
  private final Workers workers;

  FaceModel(ModelFile saved, Gallery gallery, Workers workers) {
    int personMode = saved.model().shape().order() - 3;
    if (!(saved.model() instanceof Tucker model)
        || saved.metadata().axis(personMode).isEmpty()
        || model.shape().length(personMode) != gallery.people()) {
      throw Gallery.damaged();
    }
    this.saved = saved;
    this.gallery = gallery;
    this.workers = workers;
    tucker = model;
    people = saved.metadata().axis(personMode).orElseThrow().labels();
    for (int mode = 0; mode < personMode; mode++) {
      saved.metadata().axis(mode).ifPresent(factors::add);
    }
    pictures = new TensorFaces(model, workers);
    recognition = new Recognition(new Search(gallery), pictures);
  }

  /**
   * Loads a model that works on all processors.
   *
   * @throws BadInputException if the file is no face model, is damaged or is of a newer format
   */
  public static FaceModel read(Path file) throws IOException {
    return read(file, Workers.all());
  }

  /** The same on given threads, whose number never changes a result. */
  public static FaceModel read(Path file, Workers workers) throws IOException {
    return ModelFile.read(file, (saved, npz) -> new FaceModel(saved, Gallery.read(npz), workers));
  }

  /** Saves this as a {@link ModelFile} with more arrays, whole or not at all. */
  public void write(Path file) throws IOException {
    saved.write(file, gallery::writeTo);
  }

  /** The model of the tensor of factors, repeated shots if any, people, rows and columns. */
  public Tucker tucker() {
    return tucker;
  }

  /** How that model was fitted. */
  public Provenance provenance() {
    return saved.provenance();
  }

  /** The people's names. */
  public List<String> people() {
    return people;
  }

  /** The factors and their levels. */
  public List<Axis> factors() {
    return List.copyOf(factors);
  }

  /** Names one face. A list is several times quicker for each. */
  public Identity identify(FaceImage face) {
    return identify(List.of(face)).getFirst();
  }

  /** Names the person and the factors of each face, even if it is covered or mostly overwritten. */
  public List<Identity> identify(List<FaceImage> faces) {
    List<Recognition.Answer> answers = recognise(faces);
    List<List<Integer>> groups =
        List.copyOf(
            IntStream.range(0, faces.size())
                .boxed()
                .collect(Collectors.groupingBy(face -> answers.get(face).person()))
                .values());
    Identity[] named = new Identity[faces.size()];
    // A person's faces share the normal equations of every level.
    workers.forEach(
        groups.size(),
        group -> {
          List<Integer> members = groups.get(group);
          int person = answers.get(members.getFirst()).person();
          List<Buffer> fits = members.stream().map(i -> answers.get(i).coefficients()).toList();
          int[][] levels = new int[factors.size()][];
          Arrays.setAll(levels, mode -> pictures.levels(person, fits, mode));
          for (int k = 0; k < members.size(); k++) {
            int row = k;
            double score = answers.get(members.get(k)).score();
            named[members.get(k)] = identity(person, score, mode -> levels[mode][row]);
          }
        });
    return List.of(named);
  }

  /** Names each face by the paper's plain multilinear projection, which is far less accurate. */
  public List<Identity> identifyPlainly(List<FaceImage> faces) {
    var projection = new PlainProjection(tucker);
    return Parallel.map(
        workers,
        faces.size(),
        i -> {
          PlainProjection.Answer answer = projection.identify(faces.get(i));
          return identity(answer.indices().getLast(), answer.cosine(), answer.indices()::get);
        });
  }

  /**
   * Each face's low-rank part, without cast shadows, highlights or whatever covers it: rows by
   * columns of grey, at the size of the face. It is made of the faces of the person identified.
   */
  public List<Tensor> clean(List<FaceImage> faces) {
    List<Recognition.Answer> answers = recognise(faces);
    return Parallel.map(
        workers,
        faces.size(),
        i -> Tensor.copyOf(Resampling.resize(answers.get(i).lowRank(), faces.get(i).size())));
  }

  private Identity identity(int person, double score, IntUnaryOperator levels) {
    Map<String, String> named = new LinkedHashMap<>();
    for (int mode = 0; mode < factors.size(); mode++) {
      named.put(factors.get(mode).name(), factors.get(mode).labels().get(levels.applyAsInt(mode)));
    }
    return new Identity(people.get(person), score, named);
  }

  private List<Recognition.Answer> recognise(List<FaceImage> faces) {
    List<List<FaceImage>> batches =
        faces.stream().gather(Gatherers.windowFixed(Search.BATCH)).toList();
    return Parallel.map(workers, batches.size(), i -> recognition.of(batches.get(i))).stream()
        .flatMap(List::stream)
        .toList();
  }
}

package dev.thresh.apps.faces;

import dev.thresh.apps.faces.Mixture.Fit;
import dev.thresh.apps.faces.Search.Match;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Names a face, sound or damaged, as the person with the greatest
 *
 * <pre>s a + (1 - s) b + 0.1 e / s^3</pre>
 *
 * where s is the share of sound pixels, a and b are the {@link Search}'s matches with the picture
 * as given and as mended, and e is the {@link Mixture}'s evidence for the person's own model.
 * Ridges withstand expressions and loose crops, and the likelihood withstands damage. Immutable.
 */
final class Recognition {
  /** Evidence shrinks with s, and the ridges' reliability faster; both fit on training folds. */
  private static final double EVIDENCE_WEIGHT = 0.1;

  private static final int EVIDENCE_POWER = 3;

  /** On training folds the other terms overturned no lead in a of even 0.05. */
  private static final double DECISIVE_LEAD = 0.07;

  /** A match of less weight than this is not worth its time, and is left out. */
  private static final double MINOR_WEIGHT = 0.25;

  /** The finalists that each look at the ridges puts forward, and that the likelihood does. */
  private static final int MOST_ALIKE = 2;

  private static final int LIKELIEST = 3;

  /** Steps of EM for anyone's face, a round among everyone, one of finalists, and the winner. */
  private static final int FIRST_STEPS = 18;

  private static final int HEAT_STEPS = 2;
  private static final int FINAL_STEPS = 3;
  private static final int LAST_STEPS = 6;

  private final Search search;
  private final TensorFaces model;
  private final Shape size;
  private final Neighbourhoods neighbourhoods;

  /**
   * Who a face is, and how that person's model fits it.
   *
   * @param score the greater of a and s b
   * @param coefficients of the person's {@link Eigenfaces}
   * @param lowRank at the model's size, and placed like the face
   */
  record Answer(int person, double score, Buffer coefficients, Matrix lowRank) {}

  /**
   * A person at one placement.
   *
   * @param ridges s a + (1 - s) b
   */
  private record Candidate(int person, double ridges, double score, Fit fit) {
    Candidate with(Fit other) {
      return new Candidate(person, ridges, score, other);
    }
  }

  /**
   * A look at the picture as given or as mended.
   *
   * @param genuine the share of it that the model did not supply
   */
  private record Term(Search.Look look, double weight, double genuine) {}

  Recognition(Search search, TensorFaces model) {
    this.search = search;
    this.model = model;
    size = model.size();
    neighbourhoods = new Neighbourhoods(size);
  }

  /** Recognises up to {@link Search#BATCH} faces, on the calling thread. */
  List<Answer> of(List<FaceImage> faces) {
    List<Probe> probes = faces.stream().map(Probe::new).toList();
    look(probes, probe -> probe.sound > MINOR_WEIGHT, Probe::given, Probe::seeGiven);
    look(probes, Probe::needsMending, Probe::mended, Probe::seeMended);
    return probes.stream().map(Probe::answer).toList();
  }

  /** Looks at a picture of some of the faces, all at once. */
  private void look(
      List<Probe> probes,
      Predicate<Probe> needed,
      Function<Probe, Matrix> picture,
      BiConsumer<Probe, Search.Look> receiver) {
    List<Probe> some = probes.stream().filter(needed).toList();
    var looks = search.look(some.stream().map(picture).toList()).iterator();
    some.forEach(probe -> receiver.accept(probe, looks.next()));
  }

  /** One face on its way to a name. */
  private final class Probe {
    private final FaceImage face;
    private final Mixture mixture;
    private final Fit anyone;
    private final Matrix imputed;
    private final double sound;
    private final Comparator<Candidate> bestFirst;
    private final List<Term> terms = new ArrayList<>();
    private boolean decided;

    Probe(FaceImage face) {
      this.face = face;
      mixture = new Mixture(face.sampled(size), neighbourhoods);
      anyone = mixture.fit(model.anyone(), FIRST_STEPS);
      imputed = mixture.imputed(anyone);
      sound = anyone.soundShare();
      double weight = EVIDENCE_WEIGHT / Math.pow(sound, EVIDENCE_POWER);
      bestFirst = Comparator.comparingDouble(c -> -(c.ridges + weight * c.fit.evidence()));
    }

    Matrix given() {
      return face.at(Ridges.SIZE);
    }

    void seeGiven(Search.Look look) {
      List<Match> ranked = look.ranked();
      terms.add(new Term(look, sound, 1));
      decided = ranked.get(0).score() - ranked.get(1).score() > DECISIVE_LEAD;
    }

    boolean needsMending() {
      return !decided && 1 - sound > MINOR_WEIGHT;
    }

    Matrix mended() {
      return Resampling.resize(mixture.mended(anyone), Ridges.SIZE);
    }

    void seeMended(Search.Look look) {
      terms.add(new Term(look, 1 - sound, sound));
    }

    Answer answer() {
      IntStream alike =
          terms.stream()
              .flatMap(term -> term.look.ranked().stream().limit(decided ? 1 : MOST_ALIKE))
              .mapToInt(Match::person);
      IntStream likely = decided ? IntStream.empty() : likeliest();
      List<Candidate> finalists =
          IntStream.concat(alike, likely).distinct().boxed().flatMap(this::candidates).toList();
      Candidate best = race(finalists, FINAL_STEPS, 1).getFirst();
      Fit fit = mixture.refine(best.fit, LAST_STEPS);
      return new Answer(best.person, best.score, fit.coefficients(), mixture.lowRank(fit));
    }

    /** Those whose models fit the crop best as it is. */
    private IntStream likeliest() {
      List<Candidate> everyone =
          IntStream.range(0, model.people())
              .mapToObj(p -> new Candidate(p, 0, 0, fit(model.person(p), 1)))
              .toList();
      return race(everyone, HEAT_STEPS, LIKELIEST).stream()
          .limit(LIKELIEST)
          .mapToInt(Candidate::person);
    }

    /** Damage can mislead the search, so the crop as it is competes with the placement found. */
    private Stream<Candidate> candidates(int person) {
      List<Match> matches = terms.stream().map(term -> term.look.match(person)).toList();
      double ridges = 0;
      double score = 0;
      for (int k = 0; k < terms.size(); k++) {
        ridges += terms.get(k).weight * matches.get(k).score();
        score = Math.max(score, terms.get(k).genuine * matches.get(k).score());
      }
      Candidate centred =
          new Candidate(person, ridges, score, fit(model.person(person), FINAL_STEPS));
      Placement found = Collections.min(matches, Search.BEST_FIRST).placement();
      return found.isCentred()
          ? Stream.of(centred)
          : Stream.of(centred, centred.with(fit(model.person(person, found), FINAL_STEPS)));
    }

    private Fit fit(Eigenfaces faces, int steps) {
      return mixture.fit(faces, imputed, anyone, steps);
    }

    /** Successive halving: the better half takes more steps, while it is more than the places. */
    private List<Candidate> race(List<Candidate> entrants, int steps, int places) {
      List<Candidate> field = entrants.stream().sorted(bestFirst).toList();
      while (field.size() / 2 > places) {
        field =
            field.subList(0, field.size() / 2).stream()
                .map(candidate -> candidate.with(mixture.refine(candidate.fit, steps)))
                .sorted(bestFirst)
                .toList();
      }
      return field;
    }
  }
}

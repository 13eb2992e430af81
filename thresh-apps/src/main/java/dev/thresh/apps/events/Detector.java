package dev.thresh.apps.events;

import dev.thresh.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Finds the surprises in some series, and in one more that stands for them all. Each search starts
 * afresh, and masks what it finds for the next fit.
 */
final class Detector {
  /** Fewer series have no middle that one of them could not move. */
  static final int CROWD = 5;

  /** In the mean of all, a series counts for no more than so many deviations from the median. */
  private static final double CLIP = 3;

  /** A heavy tail makes surprises of so many ticks at most. */
  private static final int BRIEF = 2;

  /** With a median score this high, a series whose own is ordinary was spared. */
  private static final double PLAIN = 5;

  private static final double ORDINARY = 2;

  final List<Course> courses;
  final Limits limits;

  /** For each series, and last for all of them, if there are enough. */
  final Norm[] norms;

  /** The mean departure of all the series. */
  final Course common;

  private final Workers workers;

  /** For each series, its departures, with NaN in events. */
  private List<float[]> usual = List.of();

  Detector(List<Course> courses, Limits limits, Workers workers) {
    this.courses = courses;
    this.limits = limits;
    this.workers = workers;
    norms = new Norm[courses.size() + (courses.size() < CROWD ? 0 : 1)];
    common = new Course("all", new double[courses.getFirst().length()]);
  }

  Course course(int series) {
    return series < courses.size() ? courses.get(series) : common;
  }

  boolean hasCrowd() {
    return norms.length > courses.size();
  }

  /** A short series has few values in its tails, so the others lend it theirs. */
  void poolTails() {
    Tails all =
        Arrays.stream(norms, 0, courses.size())
            .map(norm -> norm.plain().tails())
            .reduce(Tails::plus)
            .orElseThrow();
    Arrays.setAll(norms, s -> s < courses.size() ? norms[s].pooled(all) : norms[s]);
  }

  /** Sets the values of {@link #common}, once the series have their expected values. */
  void gather() {
    workers.forEach(
        Math.ceilDiv(common.length(), 1024),
        part -> {
          double[] all = new double[courses.size()];
          double[] some = new double[all.length / Math.ceilDiv(all.length, 32)];
          for (int t = 1024 * part; t < Math.min(common.length(), 1024 * (part + 1)); t++) {
            int tick = t;
            Arrays.setAll(all, s -> courses.get(s).departure(tick));
            Arrays.setAll(some, i -> all[i * (all.length / some.length)]);
            double sampled = Trend.median(some);
            double median = Double.isNaN(sampled) ? Trend.median(all) : sampled;
            double sum = 0;
            int count = 0;
            for (double x : all) {
              sum += Double.isNaN(x) ? 0 : Math.clamp(x - median, -CLIP, CLIP) + median;
              count += Double.isNaN(x) ? 0 : 1;
            }
            // Fewer series give a noisier mean, so it counts for less.
            common.values[t] =
                count < CROWD ? Double.NaN : sum / Math.sqrt((double) count * all.length);
          }
        });
  }

  /** Learns each series' peers and persistence; robustly while what only they show is unmasked. */
  void learnContexts(boolean robust) {
    double[] redundancies =
        Arrays.stream(norms).mapToDouble(norm -> norm.persistence().redundancy()).toArray();
    List<int[]> members = Peers.choose(usual(), redundancies, workers);
    workers.forEach(
        norms.length,
        s -> {
          Course course = course(s);

          float[] own = course.noiseSample();
          boolean alone = s == courses.size() || members.get(s).length == 0;
          Peers peers = alone ? Peers.NONE : Peers.fit(members.get(s), own, usual);
          norms[s] = norms[s].with(peers, left(own, peers), course, limits, robust);
        });
  }

  /** The surprises of each series, and then those of all. */
  List<List<Surprise>> search(boolean inContext) {
    if (inContext) {
      usual();
    }
    // The series' trends err alike, as at the end of a bend, so their mean errs no less.
    double[] drifts = new double[common.length()];
    for (Course course : hasCrowd() ? courses : List.<Course>of()) {
      for (int t = 0; t < drifts.length; t++) {
        drifts[t] += course.noise[t] > 0 ? course.drift(t) / course.noise[t] : 0;
      }
    }
    IntStream.range(0, drifts.length).forEach(t -> common.setDrift(t, drifts[t] / courses.size()));
    List<List<Surprise>> found =
        new ArrayList<>(
            workers.map(
                norms.length,
                s -> Scan.of(s, course(s), norms[s].skew(), lenses(s, inContext), limits)));
    Map<Surprise, double[]> wide = hasCrowd() ? confirmed(found.removeLast()) : Map.of();
    if (hasCrowd()) {
      found.add(List.copyOf(wide.keySet()));
    }
    for (int s = 0; s < norms.length; s++) {
      course(s).masked.clear();
      // What only a context shows would narrow that context's chance, and so show more.
      if (!inContext) {
        course(s).excluded.clear();
      }
    }
    found.forEach(own -> own.forEach(surprise -> mask(surprise.series(), surprise, inContext)));
    wide.forEach((surprise, scores) -> {
      BitSet spared = spared(scores);
      IntStream.range(0, scores.length)
          .filter(s -> !spared.get(s))
          .forEach(s -> mask(s, surprise, inContext));
    });
    return found;
  }

  /** The series that a common surprise plainly missed, by their own scores: none, if it is weak. */
  static BitSet spared(double[] scores) {
    var spared = new BitSet();
    if (Trend.median(Arrays.stream(scores).map(Math::abs).toArray()) >= PLAIN) {
      IntStream.range(0, scores.length)
          .filter(s -> Math.abs(scores[s]) < ORDINARY)
          .forEach(spared::set);
    }
    return spared;
  }

  private void mask(int series, Surprise surprise, boolean inContext) {
    course(series).masked.set(surprise.from(), surprise.to());
    if (surprise.score() >= limits.reporting() || (surprise.length() > BRIEF && !inContext)) {
      course(series).excluded.set(surprise.from(), surprise.to());
    }
  }

  /** For each of some surprises, the signed score that each series has there by itself. */
  double[][] scores(List<Surprise> surprises) {
    double[][] scores = new double[surprises.size()][courses.size()];
    workers.forEach(
        surprises.isEmpty() ? 0 : courses.size(),
        s -> {
          var windows =
              new Windows(
                  lenses(s, false).getFirst(), course(s), norms[s].skew(), limits, new BitSet());
          for (int i = 0; i < scores.length; i++) {
            scores[i][s] = windows.scoreOfTicks(surprises.get(i).from(), surprises.get(i).to());
          }
        });
    return scores;
  }

  /**
   * Adds to each expected value what the peers and the neighbouring ticks show, outside events, and
   * narrows the noise to match. No search may follow.
   */
  void condition() {
    usual();
    workers.forEach(
        courses.size(),
        s -> {
          Course course = courses.get(s);
          Norm.Context context = Objects.requireNonNull(norms[s].context());
          Peers peers = context.peers();
          Persistence.Neighbourhood alone = norms[s].persistence().around(usual.get(s));
          float[] shared = peers.predict(usual, course.length());
          Persistence.Neighbourhood own = context.persistence().around(left(usual.get(s), peers));
          for (int t = 0; t < course.length(); t++) {
            boolean known = !Float.isNaN(shared[t]);
            double shift = known ? shared[t] + peers.rest() * own.means()[t] : alone.means()[t];
            double variance =
                known ? peers.rest() * peers.rest() * own.variances()[t] : alone.variances()[t];
            double expected = course.expected[t] + shift * course.noise[t];
            Skew skew = norms[s].skew();
            course.expected[t] = skew.amounts() ? Math.max(0, expected) : expected;
            double noise = course.noise[t];
            course.noise[t] =
                (float) Math.sqrt(Math.max(variance * noise * noise, skew.floor(expected)));
          }
        });
    usual = List.of();
  }

  private List<float[]> usual() {
    usual = List.of();
    usual =
        workers.map(courses.size(), s -> Course.without(course(s).masked, course(s).departures()));
    return usual;
  }

  private List<Lens> lenses(int series, boolean inContext) {
    Norm norm = norms[series];
    float[] departures = course(series).departures();
    List<Lens> lenses = new ArrayList<>(List.of(new Lens(departures, 1, null, norm.plain())));
    Norm.Context context = norm.context();
    if (inContext && context != null) {
      float[] left = left(departures, context.peers());
      if (!context.peers().isEmpty()) {
        lenses.add(new Lens(left, context.peers().rest(), null, context.own()));
      }
      if (!context.persistence().isWhite()) {
        lenses.add(
            new Lens(left, context.peers().rest(), context.persistence(), context.contrast()));
      }
    }
    return lenses;
  }

  /** What peers leave of some departures, in units of its usual size. */
  private float[] left(float[] departures, Peers peers) {
    if (peers.isEmpty()) {
      return departures;
    }
    float[] left = peers.predict(usual, departures.length);
    for (int t = 0; t < left.length; t++) {
      left[t] = (float) ((departures[t] - left[t]) / peers.rest());
    }
    return left;
  }

  /**
   * Those of the common surprises that most series share, with the series' scores. Those bound
   * each, since a mean of a few rare counts is far from normal.
   */
  private Map<Surprise, double[]> confirmed(List<Surprise> candidates) {
    double[][] scores = scores(candidates);
    Map<Surprise, double[]> confirmed = new LinkedHashMap<>();
    for (int i = 0; i < scores.length; i++) {
      Surprise wide = candidates.get(i);
      double[] sizes =
          Arrays.stream(scores[i]).filter(z -> !Double.isNaN(z)).map(Math::abs).toArray();
      double bound = Math.sqrt(Arrays.stream(sizes).map(z -> z * z).sum());
      boolean shared = Trend.median(sizes) >= 0.4 * Arrays.stream(sizes).average().orElse(0);
      double score = Math.min(wide.score(), bound);
      if (shared && bound >= limits.masking()) {
        confirmed.put(new Surprise(wide.series(), wide.from(), wide.to(), score), scores[i]);
      }
    }
    return confirmed;
  }
}

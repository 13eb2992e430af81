package dev.thresh.apps.faces;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds who in a {@link Gallery} a face is like, allowing for a crop that is a little off. A rough
 * look at everyone gives a shortlist, which is compared over a square of shifts; if that leaves a
 * doubt, zooms and further shifts settle it. Each region adds only what it finds alike, so a
 * covered one adds nothing and takes nothing away. Immutable.
 */
final class Search {
  /** Faces searched together, so that the gallery is read from memory once for all. */
  static final int BATCH = 8;

  /** The rough look takes only this many of each person's basis vectors. */
  private static final int ROUGH_RANK = 4;

  private static final int SHORTLIST = 8;

  /** The sides of the squares of shifts, whose steps are in pixels of {@link Ridges}. */
  private static final int WIDE_SIDE = 5;

  private static final int CLOSE_SIDE = 3;
  private static final double STEP = 1.3;
  private static final double ZOOM = 1.1;

  /** A closer look hardly ever overturns a lead of this factor over the second best. */
  private static final double CLEAR_LEAD = 1.15;

  /** What a region keeps of its match for a step that it takes away from the others. */
  private static final float STRAYING = 0.87f;

  /** What a face loses of its match for each square pixel of shift, and for a zoom. */
  private static final double SHIFT_COST = 0.008;

  private static final double ZOOM_COST = 0.03;

  private static final List<Placement> WIDE = Placement.CENTRED.square(WIDE_SIDE, STEP, 1);
  private static final List<List<Placement>> CLOSE = WIDE.stream().map(Search::around).toList();
  static final Comparator<Match> BEST_FIRST = Comparator.comparingDouble(Match::score).reversed();

  private final List<Region> regions;
  private final List<Region> sketches;
  private final int[] everyone;

  /**
   * A person's best match with a face.
   *
   * @param score from 0 to 1
   */
  record Match(int person, Placement placement, double score) {}

  Search(Gallery gallery) {
    regions = gallery.regions();
    sketches = regions.stream().map(region -> region.sketch(ROUGH_RANK)).toList();
    everyone = IntStream.range(0, gallery.people()).toArray();
  }

  private static List<Placement> around(Placement centre) {
    return Stream.of(1.0, ZOOM, 1 / ZOOM)
        .flatMap(zoom -> centre.square(CLOSE_SIDE, STEP, zoom).stream())
        .toList();
  }

  /** Looks at a few pictures of {@link Ridges#SIZE}, on the calling thread. */
  List<Look> look(List<Matrix> pictures) {
    if (pictures.isEmpty()) {
      return List.of();
    }
    List<Matrix> maps = pictures.stream().map(Ridges::of).toList();
    List<float[]> descriptions = new ArrayList<>();
    maps.forEach(face -> descriptions.addAll(Placement.describe(WIDE, face)));
    List<Matrix> codes = encode(descriptions);
    List<float[]> rough = new ArrayList<>();
    sketches.forEach(sketch -> rough.add(sketch.matches(codes.get(rough.size()))));
    List<Look> looks = new ArrayList<>();
    for (Matrix face : maps) {
      int first = looks.size() * WIDE.size();
      int[] shortlist =
          rank(WIDE, rough, first, everyone).limit(SHORTLIST).mapToInt(Match::person).toArray();
      looks.add(new Look(face, codes, first, shortlist));
    }
    return looks;
  }

  /** One picture, compared with its shortlist and ready to be compared with anyone else. */
  final class Look {
    private final List<Matrix> codes;
    private final int first;
    private final List<Placement> close;
    private final List<Matrix> closer;
    private final List<Match> ranked;

    private Look(Matrix maps, List<Matrix> codes, int first, int[] shortlist) {
      this.codes = codes;
      this.first = first;
      List<Match> wide = compare(WIDE, WIDE_SIDE, codes, first, shortlist).toList();
      boolean clear = wide.get(0).score() > CLEAR_LEAD * wide.get(1).score();
      close = clear ? List.of() : CLOSE.get(WIDE.indexOf(wide.getFirst().placement()));
      closer = clear ? List.of() : encode(Placement.describe(close, maps));
      ranked = withCloser(wide.stream(), shortlist);
    }

    /** The shortlist, best first. */
    List<Match> ranked() {
      return ranked;
    }

    Match match(int person) {
      int[] one = {person};
      return ranked.stream()
          .filter(match -> match.person() == person)
          .findAny()
          .orElseGet(() -> withCloser(compare(WIDE, WIDE_SIDE, codes, first, one), one).getFirst());
    }

    private List<Match> withCloser(Stream<Match> wide, int[] people) {
      if (close.isEmpty()) {
        return wide.toList();
      }
      Map<Integer, Match> best = new LinkedHashMap<>();
      Stream.concat(wide, compare(close, CLOSE_SIDE, closer, 0, people))
          .sorted(BEST_FIRST)
          .forEachOrdered(match -> best.putIfAbsent(match.person(), match));
      return List.copyOf(best.values());
    }
  }

  /** One matrix a region, with a row for each description. */
  private List<Matrix> encode(List<float[]> descriptions) {
    Matrix features = Matrix.zeros(Precision.SINGLE, descriptions.size(), Placement.FEATURES);
    List<Matrix> codes = new ArrayList<>();
    for (Region region : regions) {
      Placement.gather(descriptions, codes.size(), features);
      codes.add(region.encode(features));
    }
    return codes;
  }

  /** Some people, best first, over squares of placements whose codes start at row {@code first}. */
  private Stream<Match> compare(
      List<Placement> squares, int side, List<Matrix> codes, int first, int[] people) {
    List<float[]> matches = new ArrayList<>();
    for (Region region : regions) {
      Matrix own = codes.get(matches.size()).rows(first, first + squares.size());
      matches.add(strayed(region.only(people).matches(own), side, people.length));
    }
    return rank(squares, matches, 0, people);
  }

  /** Lets a region move a step by itself, down and across, as the mouth does in a smile. */
  private static float[] strayed(float[] matches, int side, int people) {
    float[] from = matches;
    for (int step : new int[] {people, people * side}) {
      float[] best = from.clone();
      for (int line = 0; line < from.length; line += step * side) {
        for (int at = line + step; at < line + step * side; at++) {
          best[at] = Math.max(best[at], STRAYING * from[at - step]);
          best[at - step] = Math.max(best[at - step], STRAYING * from[at]);
        }
      }
      from = best;
    }
    return from;
  }

  /** Adds up the regions' matches, whose rows from {@code first} on are those of the placements. */
  private static Stream<Match> rank(
      List<Placement> placements, List<float[]> matches, int first, int[] people) {
    float[] totals = new float[placements.size() * people.length];
    for (float[] region : matches) {
      for (int i = 0; i < totals.length; i++) {
        totals[i] += region[first * people.length + i];
      }
    }
    Match[] best = new Match[people.length];
    Arrays.setAll(best, k -> new Match(people[k], placements.getFirst(), -1));
    for (int i = 0; i < totals.length; i++) {
      Placement placement = placements.get(i / people.length);
      double score = plausibility(placement) * totals[i] / matches.size();
      int k = i % people.length;
      best[k] = score > best[k].score() ? new Match(people[k], placement, score) : best[k];
    }
    return Arrays.stream(best).sorted(BEST_FIRST);
  }

  private static double plausibility(Placement placement) {
    double shift = placement.down * placement.down + placement.right * placement.right;
    return (1 - SHIFT_COST * shift) * (placement.zoom == 1 ? 1 : 1 - ZOOM_COST);
  }
}

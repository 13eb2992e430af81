package dev.thresh.apps.faces;

import dev.thresh.linalg.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds who in a {@link Gallery} a face is, allowing for a crop that is a little off. A rough look
 * at everyone gives a shortlist and a position; a close one around there decides. Each region adds
 * only what it finds alike, so a covered one adds nothing and takes nothing away. Immutable.
 */
final class Search {
  /** Faces searched together, so that the gallery is read from memory once for all. */
  static final int BATCH = 8;

  /** The rough look's share of a region. */
  private static final int ROUGH_DIRECTIONS = 112;

  private static final int ROUGH_RANK = 6;
  private static final int SHORTLIST = 8;

  /**
   * Squares of placements, with steps in pixels of {@link Ridges}: they reach an eighth of a face.
   */
  private static final int ROUGH_SIDE = 5;

  private static final double ROUGH_STEP = 1.6;
  private static final int CLOSE_SIDE = 3;
  private static final double CLOSE_STEP = 1.2;
  private static final double ZOOM = 1.1;

  /** What a region keeps of its match for each step that it takes away from the others. */
  private static final float STRAYING = 0.7f;

  /** What a face loses of its match for each square pixel of shift, and for a zoom. */
  private static final double SHIFT_COST = 0.004;

  private static final double ZOOM_COST = 0.03;

  private static final List<Placement> ROUGH = Placement.CENTRED.square(ROUGH_SIDE, ROUGH_STEP, 1);
  private static final List<List<Placement>> CLOSE = ROUGH.stream().map(Search::around).toList();

  private final List<Region> regions;
  private final List<Region> sketches;

  /**
   * A person's best match with a face.
   *
   * @param score from 0 to 1
   */
  record Match(int person, Placement placement, double score) {}

  Search(Gallery gallery) {
    regions = gallery.regions();
    sketches = regions.stream().map(region -> region.sketch(ROUGH_DIRECTIONS, ROUGH_RANK)).toList();
  }

  private static List<Placement> around(Placement centre) {
    List<Placement> placements = new ArrayList<>();
    for (double zoom : new double[] {1, ZOOM, 1 / ZOOM}) {
      placements.addAll(centre.square(CLOSE_SIDE, CLOSE_STEP, zoom));
    }
    return List.copyOf(placements);
  }

  /** The best match of each of a few faces, on the calling thread. */
  List<Match> best(List<FaceImage> faces) {
    List<Matrix> maps = faces.stream().map(face -> Ridges.of(face.at(Ridges.SIZE))).toList();
    List<List<Match>> shortlists = shortlists(maps);
    List<float[]> descriptions = new ArrayList<>();
    for (int face = 0; face < maps.size(); face++) {
      descriptions.addAll(Placement.describe(closeTo(shortlists.get(face)), maps.get(face)));
    }
    List<Matrix> codes = encode(regions, descriptions);
    return IntStream.range(0, faces.size())
        .mapToObj(face -> decide(codes, face, shortlists.get(face)))
        .toList();
  }

  private List<List<Match>> shortlists(List<Matrix> maps) {
    List<float[]> descriptions = new ArrayList<>();
    maps.forEach(face -> descriptions.addAll(Placement.describe(ROUGH, face)));
    List<float[]> matches = new ArrayList<>();
    for (Matrix codes : encode(sketches, descriptions)) {
      matches.add(sketches.get(matches.size()).matches(codes));
    }
    int people = regions.getFirst().people();
    return IntStream.range(0, maps.size())
        .mapToObj(face -> rank(ROUGH, matches, face * ROUGH.size(), people))
        .map(ranked -> ranked.subList(0, Math.min(SHORTLIST, people)))
        .toList();
  }

  private static List<Placement> closeTo(List<Match> shortlist) {
    return CLOSE.get(ROUGH.indexOf(shortlist.getFirst().placement()));
  }

  private static List<Matrix> encode(List<Region> regions, List<float[]> descriptions) {
    List<Matrix> codes = new ArrayList<>();
    for (Region region : regions) {
      codes.add(region.encode(Placement.region(descriptions, codes.size())));
    }
    return codes;
  }

  private Match decide(List<Matrix> codes, int face, List<Match> shortlist) {
    List<Placement> placements = closeTo(shortlist);
    int[] people = shortlist.stream().mapToInt(Match::person).toArray();
    List<float[]> matches = new ArrayList<>();
    for (Region region : regions) {
      Matrix all = codes.get(matches.size());
      Matrix own = all.rows(face * placements.size(), (face + 1) * placements.size());
      matches.add(strayed(region.only(people).matches(own), people.length));
    }
    Match best = rank(placements, matches, 0, people.length).getFirst();
    return new Match(people[best.person()], best.placement(), best.score());
  }

  /** Lets a region move a step by itself, down and across, as the mouth does in a smile. */
  private static float[] strayed(float[] matches, int people) {
    float[] from = matches;
    for (int step : new int[] {people, people * CLOSE_SIDE}) {
      float[] best = from.clone();
      for (int line = 0; line < from.length; line += step * CLOSE_SIDE) {
        for (int at = line + step; at < line + step * CLOSE_SIDE; at++) {
          best[at] = Math.max(best[at], STRAYING * from[at - step]);
          best[at - step] = Math.max(best[at - step], STRAYING * from[at]);
        }
      }
      from = best;
    }
    return from;
  }

  /**
   * Everyone, best first, from each region's matches, whose rows from {@code first} are a face's.
   */
  private static List<Match> rank(
      List<Placement> placements, List<float[]> matches, int first, int people) {
    float[] totals = new float[placements.size() * people];
    for (float[] region : matches) {
      for (int i = 0; i < totals.length; i++) {
        totals[i] += region[first * people + i];
      }
    }
    Match[] best = new Match[people];
    Arrays.setAll(best, person -> new Match(person, placements.getFirst(), -1));
    for (int i = 0; i < totals.length; i++) {
      Placement placement = placements.get(i / people);
      double score = plausibility(placement) * totals[i] / matches.size();
      if (score > best[i % people].score()) {
        best[i % people] = new Match(i % people, placement, score);
      }
    }
    Arrays.sort(best, Comparator.comparingDouble(Match::score).reversed());
    return List.of(best);
  }

  private static double plausibility(Placement placement) {
    double shift = placement.down * placement.down + placement.right * placement.right;
    return (1 - SHIFT_COST * shift) * (placement.zoom == 1 ? 1 : 1 - ZOOM_COST);
  }
}

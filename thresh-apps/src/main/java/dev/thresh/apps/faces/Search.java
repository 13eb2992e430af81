package dev.thresh.apps.faces;

import dev.thresh.linalg.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds who in a {@link Gallery} a face is, allowing for a crop that is a little off. A coarse look
 * at everyone gives a shortlist and a rough position; a fine one around it decides. Each region
 * adds only what it finds alike, so a covered one adds nothing and takes nothing away.
 */
final class Search {
  /** Faces searched together, so that the gallery is read from memory once for all. */
  static final int BATCH = 8;

  private static final int SHORTLIST = 5;

  /**
   * Steps between placements, in pixels of {@link Ridges}; together they reach a tenth of a face.
   */
  private static final double COARSE_STEP = 2.4;

  private static final double FINE_STEP = 1.2;
  private static final double ZOOM = 1.1;

  /** What a region keeps of its match for each step that it takes away from the others. */
  private static final float STRAYING = 0.7f;

  /** What a face loses of its match for each square pixel of shift, and for a zoom. */
  private static final double SHIFT_COST = 0.004;

  private static final double ZOOM_COST = 0.03;

  private static final int SIDE = 3;
  private static final int SQUARE = SIDE * SIDE;
  private static final List<Placement> COARSE = Placement.CENTRED.neighbours(COARSE_STEP, 1);
  private static final List<List<Placement>> FINE = COARSE.stream().map(Search::around).toList();

  private Search() {}

  /**
   * A person's best match with a face.
   *
   * @param score from 0 to 1
   */
  record Match(int person, Placement placement, double score) {}

  private static List<Placement> around(Placement centre) {
    List<Placement> placements = new ArrayList<>();
    for (double zoom : new double[] {1, ZOOM, 1 / ZOOM}) {
      placements.addAll(centre.neighbours(FINE_STEP, zoom));
    }
    return List.copyOf(placements);
  }

  /** The best match of each of a few faces, on the calling thread. */
  static List<Match> best(Gallery gallery, List<FaceImage> faces) {
    List<Matrix> maps = faces.stream().map(face -> Ridges.of(face.at(Ridges.SIZE))).toList();
    List<float[]> coarse = new ArrayList<>();
    maps.forEach(map -> COARSE.forEach(placement -> coarse.add(placement.describe(map))));
    List<float[]> matches = new ArrayList<>();
    for (Matrix codes : encode(gallery, coarse)) {
      matches.add(gallery.regions().get(matches.size()).matches(codes));
    }
    List<List<Match>> shortlists = new ArrayList<>();
    List<float[]> fine = new ArrayList<>();
    for (Matrix map : maps) {
      List<Match> ranked = rank(matches, shortlists.size() * SQUARE, COARSE, gallery.people());
      shortlists.add(ranked.subList(0, Math.min(SHORTLIST, ranked.size())));
      fineFor(ranked).forEach(p -> fine.add(p.describe(map)));
    }
    List<Matrix> codes = encode(gallery, fine);
    return IntStream.range(0, faces.size())
        .mapToObj(face -> decide(gallery, codes, face, shortlists.get(face)))
        .toList();
  }

  private static List<Placement> fineFor(List<Match> coarse) {
    return FINE.get(COARSE.indexOf(coarse.getFirst().placement()));
  }

  private static List<Matrix> encode(Gallery gallery, List<float[]> descriptions) {
    List<Matrix> codes = new ArrayList<>();
    for (Region region : gallery.regions()) {
      codes.add(region.encode(Placement.region(descriptions, codes.size())));
    }
    return codes;
  }

  private static Match decide(
      Gallery gallery, List<Matrix> codes, int face, List<Match> shortlist) {
    List<Placement> placements = fineFor(shortlist);
    int[] people = shortlist.stream().mapToInt(Match::person).toArray();
    List<float[]> matches = new ArrayList<>();
    for (Region region : gallery.regions()) {
      Matrix all = codes.get(matches.size());
      Matrix own = all.rows(face * placements.size(), (face + 1) * placements.size());
      matches.add(region.only(people).matches(own));
    }
    Match best = rank(matches, 0, placements, people.length).getFirst();
    return new Match(people[best.person()], best.placement(), best.score());
  }

  /**
   * Everyone, best first, from each region's matches, whose rows from {@code first} are a face's.
   */
  private static List<Match> rank(
      List<float[]> matches, int first, List<Placement> placements, int people) {
    Match[] best = new Match[people];
    Arrays.setAll(best, person -> new Match(person, placements.get(SQUARE / 2), 0));
    for (int index = 0; index < placements.size(); index++) {
      float[] totals = new float[people];
      for (float[] region : matches) {
        addBestNearby(region, first + index / SQUARE * SQUARE, index % SQUARE, totals);
      }
      double weight = plausibility(placements.get(index)) / matches.size();
      for (int person = 0; person < people; person++) {
        if (weight * totals[person] > best[person].score()) {
          best[person] = new Match(person, placements.get(index), weight * totals[person]);
        }
      }
    }
    Arrays.sort(best, Comparator.comparingDouble(Match::score).reversed());
    return List.of(best);
  }

  /** Lets a region move a step by itself within a square of placements, as in a smile. */
  private static void addBestNearby(float[] matches, int square, int centre, float[] totals) {
    float[] best = new float[totals.length];
    for (int other = 0; other < SQUARE; other++) {
      int down = Math.abs(other / SIDE - centre / SIDE);
      int across = Math.abs(other % SIDE - centre % SIDE);
      if (down <= 1 && across <= 1) {
        float kept = (down == 0 ? 1 : STRAYING) * (across == 0 ? 1 : STRAYING);
        for (int person = 0, at = (square + other) * best.length; person < best.length; person++) {
          best[person] = Math.max(best[person], kept * matches[at + person]);
        }
      }
    }
    for (int person = 0; person < best.length; person++) {
      totals[person] += best[person];
    }
  }

  private static double plausibility(Placement placement) {
    double shift = placement.down * placement.down + placement.right * placement.right;
    return (1 - SHIFT_COST * shift) * (placement.zoom == 1 ? 1 : 1 - ZOOM_COST);
  }
}

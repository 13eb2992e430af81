package dev.thresh.apps.repair;

import dev.thresh.BadInputException;
import dev.thresh.model.Doubt;
import dev.thresh.tensor.Allocator;
import dev.thresh.tensor.Tensor;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Repairs a tensor that is too large for the memory in overlapping pieces, one after another. */
final class Pieces {
  /** The length of a local window. */
  private static final int MARGIN = 16;

  private Pieces() {}

  /** The repair of one piece, which counts only the entries that it owns. */
  @FunctionalInterface
  interface Job {
    Repaired run(Piece piece, int index, int count);
  }

  static Repaired repair(Tensor data, long entries, Allocator allocator, Job job) {
    int[] lengths = data.shape().lengths();
    Piece.halveUntil(lengths, (double) entries);
    int[] margins = Arrays.stream(lengths).map(length -> Math.min(MARGIN, length / 6)).toArray();
    List<Piece> pieces = Piece.cover(data.shape(), lengths, margins);
    MemorySegment memory = allocator.zeros(data.shape(), data.type()).memory();
    Tensor result = Tensor.wrap(memory, data.type(), data.byteOrder(), data.shape());
    Tensor uncertainty = null;
    Map<Doubt.Kind, Doubt> doubts = new EnumMap<>(Doubt.Kind.class);
    Set<Integer> unordered = new TreeSet<>();
    long replaced = 0;
    long filled = 0;
    int rounds = 0;
    boolean denoised = false;
    for (int index = 0; index < pieces.size(); index++) {
      Piece piece = pieces.get(index);
      Repaired part;
      try {
        part = job.run(piece, index, pieces.size());
      } catch (BadInputException refused) {
        throw new BadInputException(
            "in the piece " + piece.box() + ", " + refused.getMessage() + "; allow more memory",
            refused);
      }
      piece.paste(part.tensor(), result);
      Tensor deviations = part.uncertainty();
      if (deviations != null) {
        uncertainty =
            uncertainty == null ? allocator.zeros(data.shape(), deviations.type()) : uncertainty;
        piece.paste(deviations, uncertainty);
      }
      for (Doubt doubt : part.doubts()) {
        String finding = "in the piece " + piece.box() + ", " + doubt.finding();
        doubts.putIfAbsent(doubt.kind(), new Doubt(doubt.kind(), finding));
      }
      unordered.addAll(part.unorderedModes());
      replaced += part.replaced();
      filled += part.filled();
      rounds = Math.max(rounds, part.rounds());
      denoised |= part.denoised();
    }
    return new Repaired(
        data,
        result,
        replaced,
        filled,
        List.copyOf(unordered),
        rounds,
        !doubts.containsKey(Doubt.Kind.UNFINISHED),
        denoised,
        uncertainty,
        List.copyOf(doubts.values()));
  }
}

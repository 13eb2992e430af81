package dev.thresh.cli.report;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Split;
import dev.thresh.sweep.Pass;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** The input and its two parts at the entries of a lattice, row-major. */
record Specimen(Buffer input, Buffer lowRank, Buffer sparse) implements Serializable {
  /** Takes one specimen for each lattice, all in one sweep, wherever the data lives. */
  static List<Specimen> gather(Sweeper data, Split split, List<Lattice> lattices) {
    List<Piece> pieces = data.run(new Gathering(split, List.copyOf(lattices)));
    List<Specimen> specimens = new ArrayList<>();
    for (Lattice lattice : lattices) {
      specimens.add(zeros(split.precision(), lattice.shape().size()));
    }
    for (Piece piece : pieces) {
      specimens.get(piece.lattice()).paste(piece, lattices.get(piece.lattice()));
    }
    return specimens;
  }

  private static Specimen zeros(Precision precision, long size) {
    return new Specimen(
        Buffer.zeros(precision, size),
        Buffer.zeros(precision, size),
        Buffer.zeros(precision, size));
  }

  private void paste(Piece piece, Lattice lattice) {
    Tensor.wrap(input, lattice.shape()).write(piece.place(), piece.values().input());
    Tensor.wrap(lowRank, lattice.shape()).write(piece.place(), piece.values().lowRank());
    Tensor.wrap(sparse, lattice.shape()).write(piece.place(), piece.values().sparse());
  }

  /** What one tile holds of one lattice. */
  private record Piece(int lattice, Box place, Specimen values) implements Serializable {}

  private record Gathering(Split split, List<Lattice> lattices) implements Pass<ArrayList<Piece>> {
    @Override
    @SuppressWarnings("NonApiType") // a summary must be serializable
    public ArrayList<Piece> visit(TensorSource data, Box block) {
      var pieces = new ArrayList<Piece>();
      split.visit(
          data,
          block,
          (tile, values, lowRank, sparse) -> {
            for (int i = 0; i < lattices.size(); i++) {
              Box place = lattices.get(i).within(tile);
              if (place != null) {
                int[] offsets = offsets(lattices.get(i), place, tile);
                var picked =
                    new Specimen(
                        pick(values, offsets), pick(lowRank, offsets), pick(sparse, offsets));
                pieces.add(new Piece(i, place, picked));
              }
            }
          });
      return pieces;
    }

    @Override
    @SuppressWarnings("NonApiType")
    public ArrayList<Piece> merge(ArrayList<Piece> total, ArrayList<Piece> next) {
      total.addAll(next);
      return total;
    }

    /** Where in the tile each entry of that place of the lattice lies. */
    private static int[] offsets(Lattice lattice, Box place, Box tile) {
      int[] offsets = {0};
      for (int mode = 0; mode < tile.shape().order(); mode++) {
        int[] indices = lattice.indices()[mode];
        int count = place.length(mode);
        int[] longer = new int[offsets.length * count];
        for (int outer = 0; outer < offsets.length; outer++) {
          int base = offsets[outer] * tile.length(mode) - tile.start(mode);
          for (int i = 0; i < count; i++) {
            longer[outer * count + i] = base + indices[place.start(mode) + i];
          }
        }
        offsets = longer;
      }
      return offsets;
    }

    private static Buffer pick(Buffer from, int[] offsets) {
      Buffer picked = Buffer.zeros(from.precision(), offsets.length);
      for (int i = 0; i < offsets.length; i++) {
        picked.set(i, from.get(offsets[i]));
      }
      return picked;
    }
  }
}

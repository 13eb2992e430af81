package dev.thresh.cli.report;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.model.split.Split;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * One entry from each cell of a lattice, row-major: the cell's largest outlier, or else a missing
 * entry, or else its first.
 *
 * @param precedence what an entry was chosen by: 0 for none yet, then {@link #ORDINARY}, {@link
 *     #MISSING}, and above that a number that grows with the outlier's magnitude
 */
@SuppressWarnings("ArrayRecordComponent")
record Specimen(Buffer input, Buffer lowRank, int[] precedence) implements Serializable {
  static final int ORDINARY = 1;
  static final int MISSING = 2;
  static final int OUTLIER = 3;

  /** Takes one specimen for each lattice, all in one sweep, wherever the data lives. */
  static List<Specimen> gather(Sweeper data, Split split, List<Lattice> lattices) {
    List<Piece> pieces = data.run(new Gathering(split, List.copyOf(lattices)));
    List<Specimen> specimens = new ArrayList<>();
    for (Lattice lattice : lattices) {
      specimens.add(empty(split.precision(), lattice.shape()));
    }
    for (Piece piece : pieces) {
      Specimen whole = specimens.get(piece.lattice());
      piece
          .cells()
          .forEachRun(
              lattices.get(piece.lattice()).shape(),
              (offset, at, count) -> whole.merge((int) offset, piece.values(), at, count));
    }
    return specimens;
  }

  /** {@link #ORDINARY}, {@link #MISSING} or {@link #OUTLIER}. */
  int state(int cell) {
    return Math.min(precedence[cell], OUTLIER);
  }

  private static Specimen empty(Precision precision, Shape shape) {
    int size = (int) shape.size();
    return new Specimen(
        Buffer.zeros(precision, size), Buffer.zeros(precision, size), new int[size]);
  }

  private void merge(int offset, Specimen other, int at, int count) {
    for (int i = 0; i < count; i++) {
      offer(offset + i, other.precedence[at + i], other.input, other.lowRank, at + i);
    }
  }

  private void offer(int cell, int claim, Buffer values, Buffer model, int at) {
    if (claim > precedence[cell]) {
      precedence[cell] = claim;
      input.set(cell, values.get(at));
      lowRank.set(cell, model.get(at));
    }
  }

  /** The upper half of a positive double's bits rises with it, whatever the data's unit. */
  private static int precedence(double value, double outlier) {
    if (Double.isNaN(value)) {
      return MISSING;
    }
    return outlier == 0
        ? ORDINARY
        : OUTLIER + (int) (Double.doubleToRawLongBits(Math.abs(outlier)) >>> Integer.SIZE);
  }

  /** What one block holds of one lattice. */
  private record Piece(int lattice, Box cells, Specimen values) implements Serializable {}

  private record Gathering(Split split, List<Lattice> lattices) implements Pass<ArrayList<Piece>> {
    @Override
    @SuppressWarnings("NonApiType") // a summary must be serializable
    public ArrayList<Piece> visit(TensorSource data, Box block) {
      var pieces = new ArrayList<Piece>();
      for (int i = 0; i < lattices.size(); i++) {
        Box cells = lattices.get(i).within(block);
        if (cells != null) {
          pieces.add(new Piece(i, cells, empty(split.precision(), cells.shape())));
        }
      }
      split.visit(
          data,
          block,
          (tile, values, lowRank, sparse) -> {
            for (Piece piece : pieces) {
              Lattice lattice = lattices.get(piece.lattice());
              Box cells = lattice.within(tile);
              if (cells != null) {
                new Walk(lattice, cells, piece, tile, values, lowRank, sparse).along(0, 0, 0);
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
  }

  /** Offers each entry of a tile that lies in those cells to its cell of the piece. */
  private record Walk(
      Lattice lattice,
      Box cells,
      Piece piece,
      Box tile,
      Buffer values,
      Buffer lowRank,
      Buffer sparse) {
    /** The two offsets are over the modes before this one. */
    void along(int mode, int inTile, int inPiece) {
      int[] starts = lattice.starts()[mode];
      int width = lattice.widths()[mode];
      int first = tile.start(mode);
      int end = tile.end(mode);
      int source = inTile * (end - first) - first;
      int target = inPiece * piece.cells().length(mode) - piece.cells().start(mode);
      boolean last = mode == lattice.widths().length - 1;
      for (int cell = cells.start(mode), past = cells.end(mode); cell < past; cell++) {
        int to = starts[cell] + Math.min(width, end - starts[cell]);
        for (int i = Math.max(first, starts[cell]); i < to; i++) {
          int at = source + i;
          if (last) {
            int claim = precedence(values.get(at), sparse.get(at));
            piece.values().offer(target + cell, claim, values, lowRank, at);
          } else {
            along(mode + 1, at, target + cell);
          }
        }
      }
    }
  }
}

package dev.thresh.sweep.summary;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.pass.Blocks;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.zip.CRC32C;

/** Sweeps a caller's data, and refuses to read a block that has changed since this was made. */
public final class Checksummed implements Sweeper {
  private final TensorSource data;
  private final Workers workers;
  private final List<Box> blocks;
  private final List<Long> checksums;

  private Checksummed(TensorSource data, Workers workers) {
    this.data = data;
    this.workers = workers;
    blocks = Blocks.of(data.shape());
    checksums = workers.map(blocks.size(), i -> checksum(blocks.get(i)));
  }

  /** Takes one sweep, which a file that is mapped read-only is spared. */
  public static Sweeper of(TensorSource data, Workers workers) {
    return data instanceof Tensor tensor
            && tensor.memory().isMapped()
            && tensor.memory().isReadOnly()
        ? Sweeper.of(data, workers)
        : new Checksummed(data, workers);
  }

  @Override
  public Shape shape() {
    return data.shape();
  }

  @Override
  public ElementType type() {
    return data.type();
  }

  @Override
  public <S extends Serializable> S run(Pass<S> pass) {
    return workers.reduce(
        blocks.size(),
        i -> pass.visit(pass.readsData() ? verified(i) : data, blocks.get(i)),
        pass::merge);
  }

  private TensorSource verified(int block) {
    if (checksum(blocks.get(block)) != checksums.get(block)) {
      throw new BadInputException(
          "the data has changed since it was split; take the sparse part and the scores first, or split a copy");
    }
    return data;
  }

  private long checksum(Box block) {
    Shape most = block.rowTile(Blocks.TILE_ENTRIES);
    Buffer values = Buffer.zeros(data.type().precision(), most.size());
    byte[] bytes = new byte[(int) values.segment().byteSize()];
    var crc = new CRC32C();
    for (Box tile : block.tiles(most)) {
      Workers.checkCancelled();
      data.read(tile, values);
      MemorySegment.ofArray(bytes).copyFrom(values.segment());
      crc.update(bytes);
    }
    return crc.getValue();
  }
}

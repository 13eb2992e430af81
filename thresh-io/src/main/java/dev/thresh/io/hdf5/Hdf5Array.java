package dev.thresh.io.hdf5;

import dev.thresh.BadInputException;
import dev.thresh.Memory;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.format.RawArray;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Unpacking;
import dev.thresh.io.format.Unsupported;
import dev.thresh.io.format.Variable;
import dev.thresh.io.numpy.NpyDictionary;
import dev.thresh.linalg.Buffer;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import io.jhdf.api.Attribute;
import io.jhdf.api.Dataset;
import io.jhdf.api.dataset.ChunkedDataset;
import io.jhdf.api.dataset.ContiguousDataset;
import io.jhdf.dataset.DatasetBase;
import io.jhdf.exceptions.HdfException;
import io.jhdf.filter.ByteShuffleFilter;
import io.jhdf.filter.DeflatePipelineFilter;
import io.jhdf.filter.PipelineFilterWithData;
import io.jhdf.object.datatype.CompoundDataType;
import io.jhdf.object.datatype.DataType;
import io.jhdf.object.datatype.EnumDataType;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.FloatingPoint;
import io.jhdf.object.datatype.OrderedDataType;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** One dataset of an HDF5 file, mapped or read chunk by chunk, so that it may exceed 2 GB. */
record Hdf5Array(Dataset dataset, boolean matlab) {
  private static final int FLETCHER_CHECKSUM = 3;

  long[] lengths() {
    if (matlab && dataset.getAttribute("MATLAB_empty") != null) {
      return new long[] {0};
    }
    long[] stored = dataset.getDimensionsAsLong();
    long[] lengths = new long[stored.length];
    Arrays.setAll(lengths, k -> stored[matlab ? stored.length - 1 - k : k]);
    return lengths;
  }

  boolean isNumeric() {
    boolean encoded = matlab && dataset.getAttribute("MATLAB_object_decode") != null;
    return (type().isPresent() || isComplex()) && !matlabClass().equals("char") && !encoded;
  }

  Tensor read(Path file, ReadOptions options) throws IOException {
    ElementType type = type().orElseThrow(() -> Unsupported.complex("abs"));
    ByteOrder order = ((OrderedDataType) baseType()).getByteOrder();
    var array = new RawArray(new Variable("", lengths(), true).shape(), type, order, matlab);
    if (dataset.isEmpty()) {
      throw new BadInputException("nothing was ever written to " + dataset.getPath());
    }
    return switch (dataset) {
      case ContiguousDataset whole ->
          array.map(
              file, dataset.getHdfFile().getUserBlockSize() + whole.getDataAddress(), options);
      case ChunkedDataset chunked -> readChunks(chunked, array, Files.size(file), options);
      default -> {
        ByteBuffer compact = ((DatasetBase) dataset).getDataBuffer();
        yield array.view(MemorySegment.ofBuffer(compact), 0, options);
      }
    };
  }

  private Tensor readChunks(
      ChunkedDataset chunked, RawArray array, long fileBytes, ReadOptions options) {
    Shape shape = Shape.of(dataset.getDimensionsAsLong());
    Shape chunk = Shape.of(chunked.getChunkDimensions());
    int[] counts = new int[shape.order()];
    Arrays.setAll(counts, k -> Math.ceilDiv(shape.length(k), chunk.length(k)));
    Shape grid = Shape.of(counts);
    long chunkBytes = chunk.size() * array.type().bytes();
    if (grid.size() > Math.min(fileBytes, Integer.MAX_VALUE) || chunkBytes > Buffer.MAX_LENGTH) {
      throw Reading.damaged("its chunks do not fit the file");
    }
    array.checkWithin((double) fileBytes * RawArray.MAX_DEFLATION);
    Memory.require(3.0 * chunkBytes * options.workers().threads(), "reading it");
    Tensor stored = Tensor.wrap(array.allocate(options), array.type(), array.byteOrder(), shape);
    options
        .workers()
        .forEach(
            (int) grid.size(),
            number -> {
              int[] start = new int[counts.length];
              Arrays.setAll(
                  start, k -> (int) (number / grid.stride(k) % counts[k]) * chunk.length(k));
              place(unpack(chunked, start, chunk, stored), start, stored);
            });
    return array.arrange(stored.memory(), options);
  }

  /** Copies the part of a chunk that lies inside the dataset. */
  private static void place(Tensor chunk, int[] start, Tensor stored) {
    int[] lengths = new int[start.length];
    Arrays.setAll(
        lengths, k -> Math.min(chunk.shape().length(k), stored.shape().length(k) - start[k]));
    Shape inside = Shape.of(lengths);
    Tensor part = inside.equals(chunk.shape()) ? chunk : chunk.crop(Box.whole(inside));
    RawArray.paste(part, Box.at(start, inside), stored);
  }

  private Tensor unpack(ChunkedDataset chunked, int[] start, Shape shape, Tensor like) {
    int size = (int) shape.size() * like.type().bytes();
    try {
      MemorySegment bytes = MemorySegment.ofArray(decode(chunked, start, size)).asSlice(0, size);
      return Tensor.wrap(bytes, like.type(), like.byteOrder(), shape);
    } catch (HdfException e) {
      // jHDF has no other way to tell that a chunk was never written.
      if (!String.valueOf(e.getMessage()).startsWith("No chunk")) {
        throw e;
      }
      double[] fill = new double[(int) shape.size()];
      Arrays.fill(fill, fillValue());
      var bytes = MemorySegment.ofArray(new byte[size]);
      Tensor chunk = Tensor.wrap(bytes, like.type(), like.byteOrder(), shape);
      chunk.write(0, Buffer.wrap(fill), 0, fill.length);
      return chunk;
    }
  }

  private synchronized double fillValue() {
    return dataset.getFillValue() instanceof Number value ? value.doubleValue() : 0;
  }

  /** jHDF inflates without limit, so the usual filters are undone here, to the size expected. */
  private byte[] decode(ChunkedDataset chunked, int[] start, int size) {
    List<Integer> filters =
        dataset.getFilters().stream()
            .map(PipelineFilterWithData::getId)
            .filter(id -> id != FLETCHER_CHECKSUM)
            .toList();
    boolean shuffled = filters.equals(List.of(ByteShuffleFilter.ID, DeflatePipelineFilter.ID));
    if (!shuffled && !filters.equals(List.of(DeflatePipelineFilter.ID))) {
      return chunked.getDecompressedChunk(start);
    }
    byte[] bytes = Unpacking.inflate(chunked.getRawChunkBuffer(start), size);
    return shuffled
        ? new ByteShuffleFilter().decode(bytes, new int[] {baseType().getSize()})
        : bytes;
  }

  private Optional<ElementType> type() {
    int size = baseType().getSize();
    // h5py stores booleans as an enumeration.
    boolean truths =
        matlabClass().equals("logical")
            || (dataset.getDataType() instanceof EnumDataType names
                && names.getEnumMapping().containsValue("TRUE"));
    return switch (baseType()) {
      case FloatingPoint _ -> NpyDictionary.find('f', size);
      case FixedPoint whole ->
          NpyDictionary.find(truths ? 'b' : whole.isSigned() ? 'i' : 'u', size);
      default -> Optional.empty();
    };
  }

  private DataType baseType() {
    DataType type = dataset.getDataType();
    return type instanceof EnumDataType names ? names.getBaseType() : type;
  }

  private boolean isComplex() {
    return dataset.getDataType() instanceof CompoundDataType parts
        && parts.getMembers().size() == 2
        && List.of("r", "real").contains(parts.getMembers().getFirst().getName());
  }

  private String matlabClass() {
    Attribute attribute = matlab ? dataset.getAttribute("MATLAB_class") : null;
    return attribute == null ? "" : String.valueOf(attribute.getData());
  }
}

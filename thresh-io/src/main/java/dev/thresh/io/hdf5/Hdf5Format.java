package dev.thresh.io.hdf5;

import dev.thresh.BadInputException;
import dev.thresh.Memory;
import dev.thresh.io.Metadata;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.WriteOptions;
import dev.thresh.io.format.Format;
import dev.thresh.io.format.Variable;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.jhdf.api.Dataset;
import io.jhdf.api.DatasetCreationOptions;
import io.jhdf.api.Group;
import io.jhdf.api.Node;
import io.jhdf.exceptions.HdfException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * HDF5, through jHDF. No link is followed, so no other file is ever opened.
 *
 * @param matlab whether it is a MAT file of version 7.3, whose modes are stored in reverse
 */
public record Hdf5Format(boolean matlab) implements Format {
  /** What each row costs as a Java array of its own, which is how jHDF takes data. */
  private static final int ROW_OVERHEAD = 28;

  @Override
  public TensorFile read(Path file, ReadOptions options) throws IOException {
    // Given a path, jHDF maps every chunk on its own, and a process may have only 65,530 mappings.
    try (SeekableByteChannel channel = Files.newByteChannel(file);
        var hdf = new HdfFile(channel, file.toUri())) {
      Map<Variable, Hdf5Array> arrays = list(hdf);
      String asked = options.variable().replaceFirst("^/", "");
      Variable chosen = Variable.choose(List.copyOf(arrays.keySet()), asked);
      Hdf5Array array = Objects.requireNonNull(arrays.get(chosen));
      return new TensorFile(array.read(file, options), Metadata.NONE.withVariable(chosen.name()));
    } catch (HdfException | StackOverflowError | OutOfMemoryError e) {
      // jHDF allocates and recurses as a header tells it to; the array itself is checked first.
      throw new BadInputException(
          "it is damaged, or uses external data, a rare filter or HDF5 2.0's latest layout; copy"
              + " the array to a new file with h5py",
          e);
    }
  }

  private Map<Variable, Hdf5Array> list(HdfFile hdf) {
    Map<Variable, Hdf5Array> arrays = new LinkedHashMap<>();
    List<Group> groups = new ArrayList<>(List.of(hdf));
    Set<Long> seen = new HashSet<>(Set.of(hdf.getAddress()));
    while (!groups.isEmpty()) {
      for (Node node : groups.removeLast()) {
        // MATLAB keeps the insides of cells and objects in groups such as "#refs#".
        if (node.isLink() || (matlab && node.getName().startsWith("#"))) {
          continue;
        }
        String path = node.getPath().replaceAll("^/|/$", "");
        String name = matlab ? path.replace('/', '.') : path;
        if (node instanceof Dataset dataset) {
          var array = new Hdf5Array(dataset, matlab);
          arrays.put(new Variable(name, array.lengths(), array.isNumeric()), array);
        } else if (node instanceof Group group && seen.add(group.getAddress())) {
          if (!matlab || group.getAttribute("MATLAB_sparse") == null) {
            groups.add(group);
          }
        }
      }
    }
    return arrays;
  }

  @Override
  public List<ElementType> types() {
    return Format.typesWhere(type -> type != ElementType.BOOL && type != ElementType.FLOAT16);
  }

  @Override
  public void checkRoom(Shape shape, ElementType type, Metadata metadata) {
    if (copyBytes(shape, type) > Runtime.getRuntime().maxMemory() / 2.0) {
      throw new BadInputException(
          "writing HDF5 needs %s of memory; write .npy, .nii or .tif instead"
              .formatted(Memory.describe(2 * copyBytes(shape, type))));
    }
  }

  @Override
  public void write(Path file, Tensor tensor, WriteOptions options) throws IOException {
    Memory.require(copyBytes(tensor.shape(), tensor.type()), "writing " + file.getFileName());
    ValueLayout layout = layout(tensor.type()).withOrder(tensor.byteOrder()).withByteAlignment(1);
    Object nested = Array.newInstance(layout.carrier(), tensor.shape().lengths());
    fill(nested, tensor.memory(), layout);
    var creation = DatasetCreationOptions.builder();
    try (WritableHdfFile hdf = HdfFile.write(file)) {
      String name = Variable.nameFor(options.metadata());
      hdf.putDataset(
          name, nested, (tensor.type().min() < 0 ? creation : creation.unsigned()).build());
    } catch (HdfException e) {
      throw new IOException("cannot write " + file.getFileName() + "; is the disk full?", e);
    }
  }

  private static double copyBytes(Shape shape, ElementType type) {
    return (double) shape.size() * type.bytes()
        + (double) shape.size(0, shape.order() - 1) * ROW_OVERHEAD;
  }

  private static void fill(Object array, MemorySegment entries, ValueLayout layout) {
    if (array instanceof Object[] parts) {
      long size = entries.byteSize() / parts.length;
      for (int i = 0; i < parts.length; i++) {
        fill(parts[i], entries.asSlice(i * size, size), layout);
      }
    } else {
      MemorySegment.copy(entries, layout, 0, array, 0, Array.getLength(array));
    }
  }

  private static ValueLayout layout(ElementType type) {
    return switch (type) {
      case BOOL, INT8, UINT8 -> ValueLayout.JAVA_BYTE;
      case INT16, UINT16, FLOAT16 -> ValueLayout.JAVA_SHORT;
      case INT32, UINT32 -> ValueLayout.JAVA_INT;
      case INT64, UINT64 -> ValueLayout.JAVA_LONG;
      case FLOAT32 -> ValueLayout.JAVA_FLOAT;
      case FLOAT64 -> ValueLayout.JAVA_DOUBLE;
    };
  }
}

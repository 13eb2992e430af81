package dev.thresh.io.netcdf;

import dev.thresh.io.Metadata;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.WriteOptions;
import dev.thresh.io.format.Format;
import dev.thresh.io.format.Streams;
import dev.thresh.io.format.Values;
import dev.thresh.io.format.Variable;
import dev.thresh.io.hdf5.Hdf5Writer;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * netCDF and HDF5, either of which is read whatever the extension. No link is followed, so no other
 * file is ever opened.
 *
 * @param plain whether the extension is HDF5's, so that only what had named dimensions is written
 *     as netCDF
 */
public record NetcdfFormat(boolean plain) implements Format {
  @Override
  public TensorFile read(Path file, ReadOptions options) throws IOException {
    MemorySegment bytes = Streams.map(file, options);
    Contents contents =
        ClassicReader.recognises(bytes) ? new ClassicReader(bytes).read() : Netcdf4.read(bytes);
    String asked = options.variable();
    Field field = contents.choose(asked.startsWith("/") ? asked.substring(1) : asked);
    Tensor stored = field.content().tensor(options);
    Metadata metadata = Metadata.NONE.withVariable(field.name());
    boolean netcdf = contents.version() != Contents.HDF5;
    return new TensorFile(
        Packing.decode(field, stored, netcdf, options),
        field.dimensions().stream().anyMatch(dimension -> !dimension.name().isEmpty())
            ? Notes.of(contents, field).addTo(metadata)
            : metadata);
  }

  @Override
  public List<ElementType> types() {
    return Format.typesWhere(ClassicType::exists);
  }

  @Override
  public void write(Path file, Tensor tensor, WriteOptions options) throws IOException {
    Optional<Notes> notes = Notes.in(options.metadata());
    if (plain && notes.isEmpty()) {
      List<Long> lengths = Arrays.stream(tensor.shape().lengths()).asLongStream().boxed().toList();
      String name = Variable.nameFor(options.metadata());
      var array =
          new Hdf5Writer.Array(name, lengths, new Values.Numbers(tensor), Map.of(), List.of());
      new Hdf5Writer(List.of(array), Map.of()).write(file);
      return;
    }
    Contents contents = new Assembly(notes.orElse(Notes.NONE)).of(tensor, options);
    if (plain || !ClassicWriter.holds(contents)) {
      Netcdf4.write(contents, file);
      return;
    }
    try (OutputStream out = Files.newOutputStream(file)) {
      new ClassicWriter(contents, contents.version()).write(out);
    }
  }
}

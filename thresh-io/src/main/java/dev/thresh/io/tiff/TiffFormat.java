package dev.thresh.io.tiff;

import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import com.twelvemonkeys.imageio.plugins.tiff.TIFFImageReaderSpi;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.WriteOptions;
import dev.thresh.io.format.Coding;
import dev.thresh.io.format.Format;
import dev.thresh.io.format.PictureShapes;
import dev.thresh.io.format.RawArray;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Streams;
import dev.thresh.io.format.Unsupported;
import dev.thresh.io.format.Variable;
import dev.thresh.io.picture.Rasters;
import dev.thresh.linalg.Precision;
import dev.thresh.memory.Memory;
import dev.thresh.tensor.Allocator;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageReader;
import javax.imageio.stream.FileImageInputStream;

/**
 * TIFF and BigTIFF, as pages, rows, columns and samples. The kinds that hold measurements are
 * mapped or decoded here in parallel; TwelveMonkeys reads JPEG, fax and packed bits.
 */
public final class TiffFormat implements Format {
  /** What TwelveMonkeys reads: none, the fax codes, LZW, both JPEGs, both deflates and PackBits. */
  private static final List<Integer> KNOWN_COMPRESSIONS =
      List.of(1, 2, 3, 4, 5, 6, 7, 8, 32946, 32773);

  @Override
  public TensorFile read(Path file, ReadOptions options) throws IOException {
    MemorySegment bytes = Streams.map(file, options);
    List<TiffStack> stacks = TiffStack.all(TiffPage.all(bytes));
    List<Variable> variables = stacks.stream().map(TiffStack::variable).toList();
    TiffStack stack =
        stacks.get(
            stacks.size() == 1
                ? 0
                : variables.indexOf(Variable.choose(variables, options.variable())));
    List<TiffPage> pages = stack.pages();
    TiffPage first = pages.getFirst();
    Shape shape =
        stack.places().isEmpty() ? stack.shape() : PictureShapes.stack(pages.size(), first.shape());
    var array = new RawArray(shape, first.type(), first.order(), false);
    Tensor tensor;
    if (pages.stream().allMatch(TiffPieces::canDecode)) {
      tensor = decode(pages, array, bytes, options);
    } else {
      array.checkWithin((double) bytes.byteSize() * TiffPieces.MAX_SHRINKING * Byte.SIZE);
      tensor = decodeWithImageIo(file, pages, array, options);
    }
    tensor = Coding.missing(first.noData()).decode(tensor, options.allocator(), options.workers());
    return new TensorFile(
        stack.places().isEmpty() ? tensor : withGaps(tensor, stack, options), stack.metadata());
  }

  /** Puts pages in their places, with the planes between them missing. */
  private static Tensor withGaps(Tensor pages, TiffStack stack, ReadOptions options) {
    ElementType type = ElementType.of(pages.type().precision());
    Shape page = stack.pages().getFirst().shape();
    Shape shape = PictureShapes.stack(stack.shape().size() / page.size(), page);
    options.allocator().require((double) shape.size() * type.bytes(), "reading it");
    Tensor all = options.allocator().zeros(shape, type);
    // A float with every bit set is NaN.
    all.memory().fill((byte) -1);
    for (int i = 0; i < stack.places().size(); i++) {
      int place = stack.places().get(i).intValue();
      Tensor.copy(pages.slices(i, i + 1), all.slices(place, place + 1), options.workers());
    }
    return all.reshape(stack.shape());
  }

  @Override
  public List<ElementType> types() {
    return Format.typesWhere(type -> type != ElementType.BOOL);
  }

  @Override
  public void write(Path file, Tensor tensor, WriteOptions options) throws IOException {
    new TiffWriter(tensor, options.metadata(), false).write(file);
  }

  private static Tensor decode(
      List<TiffPage> pages, RawArray array, MemorySegment file, ReadOptions options) {
    List<TiffPieces> pieces = pages.stream().map(TiffPieces::new).toList();
    long pageBytes = pages.getFirst().shape().size() * array.type().bytes();
    long start = pieces.getFirst().plainOffset();
    boolean plain = start > 0;
    for (int page = 1; plain && page < pieces.size(); page++) {
      plain = pieces.get(page).plainOffset() == start + page * pageBytes;
    }
    if (plain) {
      return array.view(file, start, options);
    }
    double stored = pieces.stream().mapToDouble(TiffPieces::leastStoredBytes).sum();
    if (stored > (double) file.byteSize()) {
      array.checkWithin(0);
    }
    MemorySegment memory = array.allocate(options);
    // Threads share each page's pieces only when there are too few pages to go round.
    int shares = Math.ceilDiv(4 * options.workers().threads(), pages.size());
    options
        .workers()
        .forEach(
            pages.size() * shares,
            task -> {
              TiffPieces page = pieces.get(task / shares);
              MemorySegment target = memory.asSlice(task / shares * pageBytes, pageBytes);
              for (int piece = task % shares; piece < page.count(); piece += shares) {
                page.decode(piece, target);
              }
            });
    return array.arrange(memory, options);
  }

  private static Tensor decodeWithImageIo(
      Path file, List<TiffPage> pages, RawArray array, ReadOptions options) throws IOException {
    for (TiffPage page : pages) {
      if (new TiffPieces(page).lacksAny()) {
        throw Unsupported.tiff("absent tiles of this compression");
      }
      int compression = page.value(TIFF.TAG_COMPRESSION, 1);
      if (!KNOWN_COMPRESSIONS.contains(compression)) {
        throw Unsupported.tiff("compression " + compression);
      }
      if (array.type() != ElementType.UINT8 && array.type() != ElementType.UINT16) {
        throw Unsupported.tiff("such " + array.type() + " samples");
      }
    }
    Shape page = pages.getFirst().shape();
    Memory.require(2.0 * page.size() * array.type().bytes(), "reading it");
    Tensor stack = options.allocator().zeros(PictureShapes.stack(pages.size(), page), array.type());
    ImageReader reader = new TIFFImageReaderSpi().createReaderInstance();
    try (var in = new FileImageInputStream(file.toFile())) {
      reader.setInput(in);
      for (int i = 0; i < pages.size(); i++) {
        int number = pages.get(i).number();
        Tensor samples = Reading.byLibrary(() -> Rasters.samples(reader.read(number).getRaster()));
        if (!samples.shape().equals(page)) {
          throw Unsupported.tiff("this arrangement of samples");
        }
        if (pages.get(i).isWhiteZero() && pages.get(i).bits() > 1) {
          // TwelveMonkeys makes zero black, where the other pages are read as they are stored.
          double white = (1 << pages.get(i).bits()) - 1;
          samples =
              Coding.missing(List.of())
                  .scaled(-1, white, Precision.SINGLE)
                  .decode(samples, Allocator.memory(), options.workers());
        }
        Tensor.copy(samples, stack.slices(i, i + 1), options.workers());
      }
    } finally {
      reader.dispose();
    }
    return stack.reshape(array.shape());
  }
}

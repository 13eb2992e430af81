package dev.thresh.io.tiff;

import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import com.twelvemonkeys.imageio.plugins.tiff.TIFFImageReaderSpi;
import dev.thresh.BadInputException;
import dev.thresh.Memory;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.WriteOptions;
import dev.thresh.io.format.Format;
import dev.thresh.io.format.PictureShapes;
import dev.thresh.io.format.RawArray;
import dev.thresh.io.format.Reading;
import dev.thresh.io.format.Streams;
import dev.thresh.io.format.Unsupported;
import dev.thresh.io.picture.Rasters;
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
  /** None, the fax codes, LZW, both JPEGs, both deflates and PackBits. */
  private static final List<Integer> KNOWN_COMPRESSIONS =
      List.of(1, 2, 3, 4, 5, 6, 7, 8, 32946, 32773);

  @Override
  public TensorFile read(Path file, ReadOptions options) throws IOException {
    MemorySegment bytes = Streams.map(file);
    List<TiffPage> pages = TiffPage.all(bytes);
    TiffPage first = pages.getFirst();
    checkAlike(pages);
    TiffStack stack = stack(pages);
    var array = new RawArray(stack.shape(), first.type(), first.order(), false);
    Tensor tensor;
    if (pages.stream().allMatch(TiffPieces::canDecode)) {
      tensor = decode(pages, array, bytes, options);
    } else {
      array.checkWithin((double) bytes.byteSize() * TiffPieces.MAX_SHRINKING * Byte.SIZE);
      tensor = decodeWithImageIo(file, pages, array, options);
    }
    return new TensorFile(tensor, stack.metadata(first.shape()));
  }

  @Override
  public List<ElementType> types() {
    return Format.typesWhere(type -> type != ElementType.BOOL);
  }

  @Override
  public void write(Path file, Tensor tensor, WriteOptions options) throws IOException {
    new TiffWriter(tensor, options.metadata(), false).write(file);
  }

  private static void checkAlike(List<TiffPage> pages) {
    Shape shape = pages.getFirst().shape();
    ElementType type = pages.getFirst().type();
    for (TiffPage page : pages) {
      if (!page.shape().equals(shape) || page.type() != type) {
        throw new BadInputException(
            "page %d is %s %s, but the first is %s %s; save the pages of one kind on their own"
                .formatted(page.number(), page.shape(), page.type(), shape, type));
      }
    }
  }

  /** The described shape if the pages fill it. Past 4 GB, ImageJ lists only the first page. */
  private static TiffStack stack(List<TiffPage> pages) {
    TiffPage first = pages.getFirst();
    long pageSize = first.shape().size();
    TiffStack plain = TiffStack.plain(first.shape(), pages.size());
    TiffStack described = TiffStack.described(first).orElse(plain);
    long size = described.shape().size();
    if (size == plain.shape().size()) {
      return described;
    }
    String text = first.description();
    boolean promised =
        size > plain.shape().size()
            && size % pageSize == 0
            && (text.startsWith("ImageJ=") || text.contains("\"truncated\": true"));
    boolean unlisted =
        pages.size() == 1 && TiffPieces.canDecode(first) && new TiffPieces(first).plainOffset() > 0;
    if (promised && !unlisted) {
      throw Reading.damaged("it has " + pages.size() + " of its " + size / pageSize + " pages");
    }
    return promised ? described : plain;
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
    boolean compressed = pieces.stream().anyMatch(TiffPieces::isCompressed);
    array.checkWithin((double) file.byteSize() * (compressed ? TiffPieces.MAX_SHRINKING : 1));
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
        Tensor.copy(samples, stack.slices(i, i + 1), options.workers());
      }
    } finally {
      reader.dispose();
    }
    return stack.reshape(array.shape());
  }
}

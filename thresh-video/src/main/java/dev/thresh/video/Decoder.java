package dev.thresh.video;

import dev.thresh.BadInputException;
import dev.thresh.io.Frame;
import dev.thresh.io.VideoReader;
import dev.thresh.io.format.Orientation;
import dev.thresh.memory.Memory;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Optional;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avcodec.AVPacketSideData;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.avutil.AVPixFmtDescriptor;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.javacpp.IntPointer;
import org.jspecify.annotations.Nullable;

/** Decodes a video up to its end or its first damage; it never passes on a made-up frame. */
final class Decoder implements VideoReader {
  /** Four times 8K. A header that claims more is refused before FFmpeg allocates for it. */
  private static final long MAX_PIXELS = 1L << 27;

  private final Path file;
  private final Demuxer demuxer;
  private final AVCodecContext codec = avcodec.avcodec_alloc_context3(null);
  private final AVFrame decoded = avutil.av_frame_alloc();
  private final Scaler scaler = new Scaler();
  private int width;
  private int height;
  private int channels;
  private boolean deep;
  private Orientation orientation = Orientation.UPRIGHT;
  private byte[] samples = {};
  private long delivered;
  private boolean waiting;
  private boolean damaged;
  private boolean closed;

  Decoder(Path file, Demuxer demuxer) {
    this.file = file;
    this.demuxer = demuxer;
  }

  /** Decodes the first frame, which sets the size of all. */
  void start() throws IOException {
    AVCodecParameters parameters = demuxer.stream().codecpar();
    AVCodec decoder = avcodec.avcodec_find_decoder(parameters.codec_id());
    if (decoder == null) {
      throw new BadInputException("its codec is not supported; convert it to H.264 with ffmpeg");
    }
    Ffmpeg.check(avcodec.avcodec_parameters_to_context(codec, parameters));
    codec.max_pixels(MAX_PIXELS).thread_count(0);
    Ffmpeg.check(avcodec.avcodec_open2(codec, decoder, (AVDictionary) null));
    waiting = decode();
    if (!waiting) {
      throw new BadInputException("no frame of it can be decoded; copy or export it again");
    }
    width = decoded.width();
    height = decoded.height();
    AVPixFmtDescriptor pixel = avutil.av_pix_fmt_desc_get(decoded.format());
    boolean palette = (pixel.flags() & avutil.AV_PIX_FMT_FLAG_PAL) != 0;
    channels = pixel.nb_components() < 3 && !palette ? 1 : 3;
    deep = pixel.comp(0).depth() > Byte.SIZE;
    orientation = orientation(parameters);
  }

  @Override
  public @Nullable Frame next() {
    if (!advance(channels == 1 ? avutil.AV_PIX_FMT_GRAY8 : avutil.AV_PIX_FMT_RGB24, channels)) {
      return null;
    }
    return new Frame(uprightWidth(), uprightHeight(), channels, samples);
  }

  @Override
  public @Nullable Tensor nextTensor() {
    if (!deep) {
      Frame frame = next();
      return frame == null ? null : frame.tensor();
    }
    int format = channels == 1 ? avutil.AV_PIX_FMT_GRAY16 : avutil.AV_PIX_FMT_RGB48;
    if (!advance(format, channels * Short.BYTES)) {
      return null;
    }
    Shape shape =
        channels == 1
            ? Shape.of(uprightHeight(), uprightWidth())
            : Shape.of(uprightHeight(), uprightWidth(), channels);
    return Tensor.wrap(
        MemorySegment.ofArray(samples), ElementType.UINT16, ByteOrder.nativeOrder(), shape);
  }

  @Override
  public boolean skip() {
    if (closed || !(waiting || decode())) {
      return false;
    }
    waiting = false;
    delivered++;
    return true;
  }

  @Override
  public double frameRate() {
    return demuxer.frameRate();
  }

  @Override
  public double pixelAspect() {
    return orientation.transposed() ? 1 / demuxer.pixelAspect() : demuxer.pixelAspect();
  }

  @Override
  public long frameCount() {
    long count = demuxer.stream().nb_frames();
    return count > 0 ? count : -1;
  }

  @Override
  public Optional<String> endedEarly() {
    return damaged || demuxer.isCut()
        ? Optional.of(
            "%s: the video ends early, after %d frames: the file is cut short or damaged"
                .formatted(file, delivered))
        : Optional.empty();
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      scaler.close();
      avutil.av_frame_free(decoded);
      avcodec.avcodec_free_context(codec);
      demuxer.close();
    }
  }

  private boolean advance(int format, int pixelBytes) {
    if (!skip()) {
      return false;
    }
    try {
      copy(scaler.convert(decoded, format, width, height), pixelBytes);
    } catch (IOException e) {
      throw new BadInputException(
          file + ": its colours cannot be converted to RGB; convert it to H.264 with ffmpeg", e);
    }
    return true;
  }

  private boolean decode() {
    while (!damaged) {
      int status = avcodec.avcodec_receive_frame(codec, decoded);
      if (status == avutil.AVERROR_EOF) {
        return false;
      }
      if (status >= 0) {
        damaged = decoded.decode_error_flags() != 0;
        return !damaged;
      }
      if (status == avutil.AVERROR_EAGAIN()) {
        AVPacket packet = demuxer.next();
        status = avcodec.avcodec_send_packet(codec, packet);
      }
      // A recording may begin between key frames, with packets that cannot be decoded.
      damaged = status < 0 && status != avutil.AVERROR_EOF && delivered > 0;
    }
    return false;
  }

  private void copy(AVFrame frame, int pixelBytes) {
    int row = width * pixelBytes;
    if (samples.length != row * height) {
      Memory.require((double) row * height, "a frame of it");
      samples = new byte[row * height];
    }
    int stride = frame.linesize(0);
    ByteBuffer rows = frame.data(0).capacity((long) stride * height).asByteBuffer();
    orientation.copy(rows, stride, width, height, pixelBytes, samples);
  }

  private int uprightWidth() {
    return orientation.transposed() ? height : width;
  }

  private int uprightHeight() {
    return orientation.transposed() ? width : height;
  }

  /**
   * Phones store frames as the sensor lay, with a matrix that shows (x, y) at (ax + cy, bx + dy).
   */
  private static Orientation orientation(AVCodecParameters parameters) {
    AVPacketSideData matrix =
        avcodec.av_packet_side_data_get(
            parameters.coded_side_data(),
            parameters.nb_coded_side_data(),
            avcodec.AV_PKT_DATA_DISPLAYMATRIX);
    if (matrix == null) {
      return Orientation.UPRIGHT;
    }
    var terms = new IntPointer(matrix.data());
    long a = terms.get(0);
    long b = terms.get(1);
    long c = terms.get(3);
    long d = terms.get(4);
    boolean transposed = Math.abs(b) > Math.abs(a);
    return new Orientation(transposed, (transposed ? c : a) < 0, (transposed ? b : d) < 0);
  }
}

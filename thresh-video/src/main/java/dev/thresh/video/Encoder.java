package dev.thresh.video;

import dev.thresh.BadInputException;
import dev.thresh.io.Frame;
import dev.thresh.io.VideoWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Locale;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVIOContext;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.avutil.AVRational;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avformat;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.javacpp.IntPointer;
import org.jspecify.annotations.Nullable;

/** Encodes frames with the codec that suits a file's extension. */
final class Encoder implements VideoWriter {
  /** BT.601, which is also what readers that ignore the tag assume. */
  static final int COLOUR_MATRIX = avutil.AVCOL_SPC_SMPTE170M;

  /** A fixed quantiser at which H.264 shows no artefacts. */
  private static final int QUANTISER = 18;

  /** OpenH264 takes nothing smaller than one macroblock. */
  private static final int MIN_H264_SIDE = 16;

  /** Admits the television rates, such as 30000/1001, exactly. */
  private static final int MAX_RATE_TERM = 1_001_000;

  /** H.264 stores the two terms of a pixel's aspect in 16 bits each. */
  private static final int MAX_ASPECT_TERM = 65_535;

  private final Path file;
  private final int width;
  private final int height;
  private final int channels;
  private final AVFormatContext container = new AVFormatContext(null);
  private final AVIOContext output = new AVIOContext(null);
  private final AVCodecContext codec = avcodec.avcodec_alloc_context3(null);
  private final AVFrame source = avutil.av_frame_alloc();
  private final AVPacket packet = avcodec.av_packet_alloc();
  private final Scaler scaler = new Scaler();
  private long written;
  private boolean closed;

  Encoder(Path file, int width, int height, int channels) {
    this.file = file;
    this.width = width;
    this.height = height;
    this.channels = channels;
  }

  void start(double frameRate, double pixelAspect) throws IOException {
    AVCodec encoder = avcodec.avcodec_find_encoder_by_name(configure());
    Ffmpeg.check(avformat.avformat_alloc_output_context2(container, null, null, Ffmpeg.url(file)));
    container.flags(container.flags() | AVFormatContext.AVFMT_FLAG_BITEXACT);
    if ((container.oformat().flags() & avformat.AVFMT_GLOBALHEADER) != 0) {
      codec.flags(codec.flags() | avcodec.AV_CODEC_FLAG_GLOBAL_HEADER);
    }
    AVRational rate = avutil.av_d2q(Math.min(frameRate, fastestRate()), MAX_RATE_TERM);
    codec.framerate(rate).time_base(avutil.av_inv_q(rate));
    if (pixelAspect != 1) {
      codec.sample_aspect_ratio(avutil.av_d2q(pixelAspect, MAX_ASPECT_TERM));
    }
    if (avcodec.avcodec_open2(codec, encoder, (AVDictionary) null) < 0) {
      throw new BadInputException(
          "%s: this format cannot hold %dx%d frames; write .mkv or .npy instead"
              .formatted(file.getFileName(), height, width));
    }
    AVStream stream = avformat.avformat_new_stream(container, null);
    stream.time_base(codec.time_base()).avg_frame_rate(rate);
    stream.sample_aspect_ratio(codec.sample_aspect_ratio());
    Ffmpeg.check(avcodec.avcodec_parameters_from_context(stream.codecpar(), codec));
    Ffmpeg.check(avformat.avio_open(output, Ffmpeg.url(file), avformat.AVIO_FLAG_WRITE));
    container.pb(output);
    Ffmpeg.check(avformat.avformat_write_header(container, (AVDictionary) null));
    source.format(
        channels == 1
            ? avutil.AV_PIX_FMT_GRAY8
            : isIndexed() ? avutil.AV_PIX_FMT_PAL8 : avutil.AV_PIX_FMT_RGB24);
    source.width(width).height(height).color_range(avutil.AVCOL_RANGE_JPEG);
    Ffmpeg.check(avutil.av_frame_get_buffer(source, 0));
  }

  /** Frames that come faster than a container's clock can tell apart are all kept, and slowed. */
  private double fastestRate() {
    return switch (container.oformat().name().getString()) {
      // Delays are in hundredths of a second, and players take a delay of one for ten.
      case "gif" -> 50;
      case "matroska" -> 1000;
      default -> MAX_RATE_TERM;
    };
  }

  /** Sets the size and pixel format, and returns the codec's name. */
  private String configure() {
    String name = file.toString().toLowerCase(Locale.ROOT);
    codec.width(width).height(height);
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "avi", "mkv" -> {
        codec.pix_fmt(channels == 1 ? avutil.AV_PIX_FMT_GRAY8 : avutil.AV_PIX_FMT_0RGB32);
        yield "ffv1";
      }
      case "gif" -> {
        codec.pix_fmt(channels == 1 ? avutil.AV_PIX_FMT_GRAY8 : avutil.AV_PIX_FMT_PAL8);
        yield "gif";
      }
      case "mp4", "m4v", "mov" -> {
        codec.width(h264Side(width)).height(h264Side(height)).qmin(QUANTISER).qmax(QUANTISER);
        codec.pix_fmt(avutil.AV_PIX_FMT_YUV420P).colorspace(COLOUR_MATRIX);
        yield "libopenh264";
      }
      default ->
          throw new BadInputException(
              file.getFileName() + ": a video is written as .mp4, .mov, .avi, .mkv or .gif");
    };
  }

  /** Colour is stored for blocks of two by two pixels. */
  private static int h264Side(int side) {
    return Math.max(MIN_H264_SIDE, side + side % 2);
  }

  @Override
  public void write(Frame frame) throws IOException {
    if (closed) {
      throw new IOException("the video is closed");
    }
    if (frame.width() != width || frame.height() != height || frame.channels() != channels) {
      throw new IllegalArgumentException("the frame differs in size from the video");
    }
    Ffmpeg.check(avutil.av_frame_make_writable(source));
    AVFrame ready = source;
    if (isIndexed()) {
      var palette = new Palette(frame.pixels());
      fill(palette.index(frame.pixels()));
      new IntPointer(source.data(1)).put(palette.colours());
    } else {
      fill(frame.pixels());
      ready = scaler.convert(source, codec.pix_fmt(), codec.width(), codec.height());
    }
    send(ready.pts(written++).duration(1));
  }

  private boolean isIndexed() {
    return codec.pix_fmt() == avutil.AV_PIX_FMT_PAL8;
  }

  private void fill(byte[] samples) {
    int stride = source.linesize(0);
    int row = samples.length / height;
    ByteBuffer rows = source.data(0).capacity((long) stride * height).asByteBuffer();
    for (int y = 0; y < height; y++) {
      rows.put(y * stride, samples, y * row, row);
    }
  }

  @Override
  public void close() throws IOException {
    if (!closed) {
      try {
        send(null);
        Ffmpeg.check(avformat.av_write_trailer(container));
      } finally {
        free();
      }
    }
  }

  void free() {
    closed = true;
    scaler.close();
    avcodec.av_packet_free(packet);
    avutil.av_frame_free(source);
    avcodec.avcodec_free_context(codec);
    avformat.avio_closep(output);
    avformat.avformat_free_context(container);
  }

  /** Null makes the codec give up the frames that it has held back. */
  private void send(@Nullable AVFrame frame) throws IOException {
    Ffmpeg.check(avcodec.avcodec_send_frame(codec, frame));
    int status;
    while ((status = avcodec.avcodec_receive_packet(codec, packet)) >= 0) {
      packet.duration(1);
      avcodec.av_packet_rescale_ts(packet, codec.time_base(), container.streams(0).time_base());
      Ffmpeg.check(avformat.av_interleaved_write_frame(container, packet));
    }
    if (status != avutil.AVERROR_EAGAIN() && status != avutil.AVERROR_EOF) {
      Ffmpeg.check(status);
    }
  }
}

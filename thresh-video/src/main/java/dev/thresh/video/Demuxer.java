package dev.thresh.video;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import java.nio.file.Path;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avformat;
import org.bytedeco.ffmpeg.global.avutil;
import org.jspecify.annotations.Nullable;

/** The packets of a file's video stream, and whether the file was cut short. */
final class Demuxer implements AutoCloseable {
  /** Containers that hold their own frames. Playlists and scripts name other files, so are out. */
  private static final String CONTAINERS =
      "mov,avi,matroska,gif,mpegts,mpeg,mpegvideo,asf,flv,ogg,yuv4mpegpipe";

  /** A stated duration is rounded, and may count a last frame that has no duration of its own. */
  private static final double SLACK_FRAMES = 2.5;

  private static final byte GIF_TRAILER = ';';

  private final AVFormatContext container = new AVFormatContext(null);
  private final AVStream stream;
  private final AVPacket packet;
  private double secondsReached;
  private long lastTick;
  private boolean cut;

  Demuxer(Path file) {
    var options = new AVDictionary(null);
    avutil.av_dict_set(options, "protocol_whitelist", "file", 0);
    avutil.av_dict_set(options, "format_whitelist", CONTAINERS, 0);
    int status = avformat.avformat_open_input(container, Ffmpeg.url(file), null, options);
    avutil.av_dict_free(options);
    if (status < 0) {
      throw new BadInputException("not a video, or a damaged one; copy or export it again");
    }
    avformat.avformat_find_stream_info(container, (AVDictionary) null);
    int index =
        avformat.av_find_best_stream(
            container, avutil.AVMEDIA_TYPE_VIDEO, -1, -1, (AVCodec) null, 0);
    if (index < 0) {
      avformat.avformat_close_input(container);
      throw new BadInputException("it holds no video stream; check that it is the right file");
    }
    stream = container.streams(index);
    packet = avcodec.av_packet_alloc();
  }

  AVStream stream() {
    return stream;
  }

  double frameRate() {
    double rate = avutil.av_q2d(stream.avg_frame_rate());
    if (isOf("gif")) {
      // Its delays are whole hundredths of a second, and right only on average.
      rate = (double) stream.nb_frames() / (double) container.duration() * avutil.AV_TIME_BASE;
    } else if (isOf("avi") || !(rate > 0)) {
      rate = avutil.av_q2d(avformat.av_guess_frame_rate(container, stream, null));
    }
    return rate > 0 && Double.isFinite(rate) ? rate : Double.NaN;
  }

  double pixelAspect() {
    double aspect = avutil.av_q2d(avformat.av_guess_sample_aspect_ratio(container, stream, null));
    return aspect > 0 ? aspect : 1;
  }

  /** The next packet, valid until the next call; null at the end or at the first damage. */
  @Nullable AVPacket next() {
    while (!cut) {
      Workers.checkCancelled();
      avcodec.av_packet_unref(packet);
      int status = avformat.av_read_frame(container, packet);
      if (status < 0) {
        cut = status != avutil.AVERROR_EOF || fellShort();
        return null;
      }
      noteTime();
      if (packet.stream_index() == stream.index()) {
        cut = (packet.flags() & avcodec.AV_PKT_FLAG_CORRUPT) != 0 || isCutGif();
        lastTick = packet.dts();
        return cut ? null : packet;
      }
    }
    return null;
  }

  boolean isCut() {
    return cut;
  }

  @Override
  public void close() {
    avcodec.av_packet_free(packet);
    avformat.avformat_close_input(container);
  }

  private void noteTime() {
    long time = Math.max(packet.pts(), packet.dts());
    if (time != avutil.AV_NOPTS_VALUE) {
      double tick = avutil.av_q2d(container.streams(packet.stream_index()).time_base());
      secondsReached = Math.max(secondsReached, (double) (time + packet.duration()) * tick);
    }
  }

  /** A file cut between two packets ends quietly, but sooner than its header says. */
  private boolean fellShort() {
    double slack = SLACK_FRAMES / frameRate();
    if (isOf("avi")) {
      // FFmpeg shortens a cut AVI's duration, but leaves its count of ticks.
      return (double) (stream.nb_frames() - lastTick) * avutil.av_q2d(stream.time_base()) > slack;
    }
    return container.duration_estimation_method() == avformat.AVFMT_DURATION_FROM_STREAM
        && (double) container.duration() / avutil.AV_TIME_BASE - secondsReached > slack;
  }

  /** FFmpeg decodes half a GIF frame without complaint; only the last one ends with the trailer. */
  private boolean isCutGif() {
    return isOf("gif")
        && packet.pos() + packet.size() >= avformat.avio_size(container.pb())
        && packet.data().get(packet.size() - 1L) != GIF_TRAILER
        && packet.data().get(packet.size() - 1L) != 0;
  }

  private boolean isOf(String format) {
    return container.iformat().name().getString().equals(format);
  }
}

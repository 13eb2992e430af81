package dev.thresh.video;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.thresh.io.VideoReader;
import dev.thresh.io.VideoWriter;
import dev.thresh.io.spi.VideoCodec;
import java.io.IOException;
import java.nio.file.Path;
import org.bytedeco.ffmpeg.global.avutil;

/** Reads and writes video with FFmpeg. Use it through {@link dev.thresh.io.Videos}. */
public final class Ffmpeg implements VideoCodec {
  /** Loads FFmpeg and silences its log, for the whole process. */
  public Ffmpeg() {
    avutil.av_log_set_level(avutil.AV_LOG_QUIET);
  }

  @Override
  public VideoReader open(Path file) throws IOException {
    var decoder = new Decoder(file, new Demuxer(file));
    try {
      decoder.start();
      return decoder;
    } catch (IOException | RuntimeException e) {
      decoder.close();
      throw e;
    }
  }

  @Override
  public long countFrames(Path file) throws IOException {
    try (var demuxer = new Demuxer(file)) {
      long count = 0;
      while (demuxer.next() != null) {
        count++;
      }
      return count;
    }
  }

  @Override
  public VideoWriter create(
      Path file, int width, int height, int channels, double frameRate, double pixelAspect)
      throws IOException {
    var encoder = new Encoder(file, width, height, channels);
    try {
      encoder.start(frameRate, pixelAspect);
      return encoder;
    } catch (IOException | RuntimeException e) {
      encoder.free();
      throw e;
    }
  }

  /** With the protocol spelled out, no file name is ever taken for an address. */
  static String url(Path file) {
    return "file:" + file.toAbsolutePath();
  }

  static void check(int status) throws IOException {
    if (status < 0) {
      throw new IOException(describe(status));
    }
  }

  static String describe(int status) {
    byte[] text = new byte[avutil.AV_ERROR_MAX_STRING_SIZE];
    avutil.av_strerror(status, text, text.length);
    return new String(text, UTF_8).trim();
  }
}

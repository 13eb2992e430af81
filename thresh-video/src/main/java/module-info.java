/** Video files as one more format, through FFmpeg. */
module dev.thresh.video {
  requires dev.thresh.io;
  requires org.bytedeco.ffmpeg;
  requires static org.jspecify;

  provides dev.thresh.io.spi.VideoCodec with
      dev.thresh.video.Ffmpeg;
}

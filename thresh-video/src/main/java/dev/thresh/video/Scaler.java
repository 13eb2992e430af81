package dev.thresh.video;

import java.io.IOException;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.ffmpeg.global.swscale;
import org.bytedeco.ffmpeg.swscale.SwsContext;

/** Converts frames to one size and pixel format, honouring their colour matrix and range. */
final class Scaler implements AutoCloseable {
  private final SwsContext context = swscale.sws_alloc_context().flags(swscale.SWS_BICUBIC);
  private final AVFrame result = avutil.av_frame_alloc();

  /** The converted frame, valid until the next call. */
  AVFrame convert(AVFrame source, int format, int width, int height) throws IOException {
    avutil.av_frame_unref(result);
    boolean video = format == avutil.AV_PIX_FMT_YUV420P;
    result.format(format).width(width).height(height);
    result.color_range(video ? avutil.AVCOL_RANGE_MPEG : avutil.AVCOL_RANGE_JPEG);
    result.colorspace(video ? Encoder.COLOUR_MATRIX : avutil.AVCOL_SPC_UNSPECIFIED);
    result.color_primaries(source.color_primaries()).color_trc(source.color_trc());
    Ffmpeg.check(avutil.av_frame_get_buffer(result, 0));
    // Fields are not taken apart: an interlaced frame is converted as it is stored.
    source.flags(source.flags() & ~AVFrame.AV_FRAME_FLAG_INTERLACED);
    Ffmpeg.check(swscale.sws_scale_frame(context, result, source));
    return result;
  }

  @Override
  public void close() {
    avutil.av_frame_free(result);
    swscale.sws_freeContext(context);
  }
}

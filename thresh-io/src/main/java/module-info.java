/** Reads and writes tensors and models. */
@SuppressWarnings("module") // The modules that share its internals are built after it.
module dev.thresh.io {
  requires transitive dev.thresh.core;
  requires aircompressor;
  requires ch.randelshofer.fastdoubleparser;
  requires com.twelvemonkeys.imageio.core;
  requires com.twelvemonkeys.imageio.jpeg;
  requires com.twelvemonkeys.imageio.metadata;
  requires com.twelvemonkeys.imageio.tiff;
  requires de.siegmar.fastcsv;
  requires java.desktop;
  requires jdk.unsupported; // For Aircompressor, which declares nothing itself.
  requires org.dhatim.fastexcel;
  requires org.dhatim.fastexcel.reader;
  requires static org.jspecify;

  exports dev.thresh.io;
  exports dev.thresh.io.calendar;
  exports dev.thresh.io.format to
      dev.thresh.video,
      dev.thresh.apps;
  exports dev.thresh.io.model to
      dev.thresh.apps;
  exports dev.thresh.io.numpy to
      dev.thresh.apps;
  exports dev.thresh.io.picture to
      dev.thresh.apps;
  exports dev.thresh.io.spi to
      dev.thresh.video;
  exports dev.thresh.io.table to
      dev.thresh.apps;
  exports dev.thresh.io.time to
      dev.thresh.apps;

  uses dev.thresh.io.spi.VideoCodec;
}

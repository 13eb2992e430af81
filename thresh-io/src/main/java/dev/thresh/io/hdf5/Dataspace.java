package dev.thresh.io.hdf5;

import dev.thresh.io.format.Cursor;
import dev.thresh.io.format.Reading;

/**
 * The extent of an array.
 *
 * @param lengths none for a single entry
 * @param limits how long each mode may grow; {@link Hdf5File#UNDEFINED} if without end
 */
@SuppressWarnings("ArrayRecordComponent")
record Dataspace(long[] lengths, long[] limits) {
  private static final int NULL = 2;

  static Dataspace read(Hdf5File file, Cursor message) {
    int version = message.u8();
    long[] lengths = new long[message.u8()];
    boolean limited = (message.u8() & 1) != 0;
    if (message.u8() == NULL && version > 1) {
      return new Dataspace(new long[1], new long[1]);
    }
    message.skip(version == 1 ? 4 : 0);
    for (int mode = 0; mode < lengths.length; mode++) {
      lengths[mode] = file.length(message);
    }
    long[] limits = lengths.clone();
    for (int mode = 0; mode < lengths.length; mode++) {
      limits[mode] = limited ? file.length(message) : lengths[mode];
      if (lengths[mode] < 0 || Long.compareUnsigned(lengths[mode], limits[mode]) > 0) {
        throw Reading.damaged("an array is larger than its limit");
      }
    }
    return new Dataspace(lengths, limits);
  }

  /** The number of entries, which stops at the greatest long. */
  long size() {
    double size = 1;
    for (long length : lengths) {
      size *= (double) length;
    }
    return (long) size;
  }
}

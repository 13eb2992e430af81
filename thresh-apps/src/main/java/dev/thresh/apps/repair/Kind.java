package dev.thresh.apps.repair;

/** The kinds of entry, each with its own prior chance of being corrupted; a byte an entry. */
final class Kind {
  static final byte ORDINARY = 0;

  /** Missing, infinite, marked as damaged, or part of a dead line or block: its value is unused. */
  static final byte UNKNOWN = 1;

  /** Far outside the range of the data. */
  static final byte WILD = 2;

  /** Equal to the least value, the greatest, or 0: the values that faults get stuck at. */
  static final byte LEAST = 4;

  static final byte GREATEST = 6;
  static final byte ZERO = 8;

  /** Added to those three where many neighbours are the same: a background or a highlight. */
  static final byte CROWDED = 1;

  static final int COUNT = 10;

  /** What the last round leaves on the entries that it finds corrupted. */
  static final byte CORRUPTED = 3;

  private Kind() {}

  static boolean isLoneStuck(byte kind) {
    return kind >= LEAST && (kind & CROWDED) == 0;
  }

  static boolean isUsable(byte kind) {
    return kind != UNKNOWN && kind != WILD && kind != CORRUPTED;
  }
}

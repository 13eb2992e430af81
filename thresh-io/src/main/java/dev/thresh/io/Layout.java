package dev.thresh.io;

/** What the modes of a tensor stand for, as far as its file tells. */
public enum Layout {
  /** Nothing is known. */
  ARRAY,
  /** Rows, columns and, unless it is grey, channels. */
  PICTURE,
  /** Frames, rows, columns and, unless they are grey, channels. */
  FRAMES
}

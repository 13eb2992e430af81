package dev.thresh.io.format;

import dev.thresh.io.Metadata;

/** The sample that stands for white in a picture whose type does not tell, as in a 10-bit PGM. */
public final class WhiteLevel {
  private static final String ATTRIBUTE = "picture.white";

  private WhiteLevel() {}

  public static Metadata addTo(Metadata metadata, int white) {
    return metadata.withAttribute(ATTRIBUTE, Integer.toString(white));
  }

  /** NaN if the file gave none. */
  public static double of(Metadata metadata) {
    String text = metadata.attributes().get(ATTRIBUTE);
    return text == null ? Double.NaN : Integer.parseInt(text);
  }
}

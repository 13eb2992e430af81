package dev.thresh.sweep.journal;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamException;
import java.io.Serializable;
import java.util.Optional;

/** Passes and summaries as bytes. */
public final class Serial {
  /** Thresh's own classes and the plain containers that they are built of: nothing that acts. */
  private static final String ALLOWED =
      String.join(
          ";",
          "maxdepth=32",
          "dev.thresh.**",
          "java.lang.Object",
          "java.lang.Enum",
          "java.lang.Number",
          "java.lang.Integer",
          "java.lang.Long",
          "java.lang.Double",
          "java.util.ArrayList",
          "java.util.Arrays$ArrayList",
          "java.util.CollSer",
          "java.util.ImmutableCollections$*",
          "!*");

  private Serial() {}

  public static byte[] bytes(Serializable value) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return bytes.toByteArray();
  }

  /** What the bytes hold, unless that has a class which is not allowed or no longer exists. */
  public static Optional<Object> value(byte[] bytes) throws IOException {
    try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      String limits = "maxarray=" + bytes.length + ";";
      in.setObjectInputFilter(ObjectInputFilter.Config.createFilter(limits + ALLOWED));
      return Optional.of(in.readObject());
    } catch (ObjectStreamException | ClassNotFoundException unusable) {
      return Optional.empty();
    }
  }
}

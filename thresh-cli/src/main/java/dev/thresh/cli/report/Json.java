package dev.thresh.cli.report;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes maps, records, lists, arrays of int, numbers, booleans and text; and, in Base64, bytes and
 * buffers of doubles.
 */
public final class Json {
  private Json() {}

  /** Writes a file for people to read too. */
  public static void write(Path file, Object value) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      JsonGenerator json = new JsonFactory().createGenerator(out).useDefaultPrettyPrinter();
      emit(json, value);
      json.writeRaw('\n');
      json.flush();
    }
  }

  /** Writes the content of a script element, which no text in it can end. */
  static void embed(OutputStream out, Object value) throws IOException {
    JsonGenerator json = new JsonFactory().createGenerator(out).setCharacterEscapes(new NoMarkup());
    emit(json, value);
    json.flush();
  }

  private static void emit(JsonGenerator json, @Nullable Object value) throws IOException {
    switch (value) {
      case null -> json.writeNull();
      case Map<?, ?> map -> {
        json.writeStartObject();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
          json.writeFieldName(entry.getKey().toString());
          emit(json, entry.getValue());
        }
        json.writeEndObject();
      }
      case Record fields -> emitFields(json, fields);
      case Iterable<?> list -> {
        json.writeStartArray();
        for (Object element : list) {
          emit(json, element);
        }
        json.writeEndArray();
      }
      case byte[] bytes -> json.writeBinary(bytes);
      case DoubleBuffer numbers -> {
        var bytes = ByteBuffer.allocate(numbers.capacity() * Double.BYTES).order(LITTLE_ENDIAN);
        bytes.asDoubleBuffer().put(numbers.array());
        json.writeBinary(bytes.array());
      }
      case int[] numbers -> json.writeArray(numbers, 0, numbers.length);
      case Number _, Boolean _ -> json.writeObject(value);
      default -> json.writeString(value.toString());
    }
  }

  private static void emitFields(JsonGenerator json, Record fields) throws IOException {
    json.writeStartObject();
    for (RecordComponent field : fields.getClass().getRecordComponents()) {
      json.writeFieldName(field.getName());
      try {
        emit(json, field.getAccessor().invoke(fields));
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException("cannot read " + field, e);
      }
    }
    json.writeEndObject();
  }

  private static final class NoMarkup extends CharacterEscapes {
    private static final long serialVersionUID = 1;

    @Override
    public int[] getEscapeCodesForAscii() {
      int[] codes = standardAsciiEscapesForJSON();
      codes['<'] = ESCAPE_STANDARD;
      codes['>'] = ESCAPE_STANDARD;
      codes['&'] = ESCAPE_STANDARD;
      return codes;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int character) {
      return null;
    }
  }
}

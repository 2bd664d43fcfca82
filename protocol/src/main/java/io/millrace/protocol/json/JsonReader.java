package io.millrace.protocol.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.types.CanonicalForm;
import io.millrace.protocol.types.ContainerType;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.ElementWriter;
import io.millrace.protocol.types.Literals;
import io.millrace.protocol.types.MapType;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.TupleType;
import io.millrace.protocol.types.UserType;
import io.millrace.protocol.types.VectorType;
import io.millrace.protocol.wire.WireWriter;
import java.io.IOException;
import java.util.Arrays;

/**
 * Reads JSON into valid wire values, with sets and maps in order. Bad text is an Invalid error. As
 * in Cassandra, whatever follows the first value is not read.
 *
 * <p>The type leads the recursion, so no text nests deeper than its type. Any thread may call.
 */
public final class JsonReader {
  /** The length of a column whose member is {@code null}. */
  public static final int NULL = -1;

  /** The length of a column that has no member. */
  public static final int ABSENT = -2;

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              // The size of a frame bounds names and strings already.
              StreamReadConstraints.builder()
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNumberLength(Literals.MAX_NUMBER_LENGTH)
                  .build())
          .build();

  private JsonReader() {}

  /** Appends the value that the UTF-8 holds, with no length before it; returns false for null. */
  public static boolean append(CqlType type, byte[] json, int offset, int length, WireWriter out) {
    try (JsonParser parser = FACTORY.createParser(json, offset, length)) {
      if (first(parser) == JsonToken.VALUE_NULL) {
        return false;
      }
      appendValue(type, parser, out);
      return true;
    } catch (IOException e) {
      throw CqlException.invalid("Could not decode JSON string: " + reason(e));
    }
  }

  /**
   * Reads the object of an INSERT JSON, and appends its values in no fixed order. Afterwards {@code
   * spans[2 * i]} is the offset in {@code out} of column i's value, and {@code spans[2 * i + 1]}
   * its length, {@link #NULL} or {@link #ABSENT}. A negative {@code length} is a null text.
   */
  public static void readRow(
      JsonColumns columns, byte[] json, int offset, int length, WireWriter out, int[] spans) {
    if (length < 0) {
      throw nullRow();
    }
    Arrays.fill(spans, 0, 2 * columns.size(), ABSENT);
    try (JsonParser parser = FACTORY.createParser(json, offset, length)) {
      if (first(parser) != JsonToken.START_OBJECT) {
        throw parser.hasToken(JsonToken.VALUE_NULL) ? nullRow() : notARow("it is not an object");
      }
      for (String member; (member = parser.nextFieldName()) != null; ) {
        String name = MemberNames.read(member);
        int index = columns.indexOf(name);
        if (index < 0) {
          throw CqlException.invalid(
              "JSON values map contains unrecognized column: "
                  + name
                  + "; a name with capitals needs double quotes within its string");
        }
        try {
          readMember(columns.type(index), parser, out, spans, index);
        } catch (CqlException e) {
          throw CqlException.invalid(
              "Error decoding JSON value for " + name + ": " + e.getMessage());
        }
      }
    } catch (IOException e) {
      throw notARow(reason(e));
    }
  }

  private static void readMember(
      CqlType type, JsonParser parser, WireWriter out, int[] spans, int index) throws IOException {
    int start = out.length();
    boolean isNull = parser.nextToken() == JsonToken.VALUE_NULL;
    if (!isNull) {
      appendValue(type, parser, out);
    }
    spans[2 * index] = start;
    spans[2 * index + 1] = isNull ? NULL : out.length() - start;
  }

  private static void appendValue(CqlType type, JsonParser parser, WireWriter out)
      throws IOException {
    if (type instanceof NativeType simple) {
      JsonScalars.append(simple, parser, out);
    } else if (parser.hasToken(JsonToken.VALUE_STRING) || parser.hasToken(JsonToken.FIELD_NAME)) {
      // A key can only be a string, so a container may come as JSON inside one.
      try (JsonParser inner = FACTORY.createParser(parser.getText())) {
        first(inner);
        appendContainer((ContainerType) type, inner, out);
      }
    } else {
      appendContainer((ContainerType) type, parser, out);
    }
  }

  private static void appendContainer(ContainerType type, JsonParser parser, WireWriter out)
      throws IOException {
    boolean isObject = type instanceof MapType || type instanceof UserType;
    if (!parser.hasToken(isObject ? JsonToken.START_OBJECT : JsonToken.START_ARRAY)) {
      throw JsonScalars.mismatch(type, parser);
    }
    int start = out.length();
    if (type instanceof UserType user) {
      appendFields(user, parser, out);
    } else {
      appendElements(type, parser, out);
    }
    CanonicalForm.sortFrom(type, start, out);
  }

  private static void appendElements(ContainerType type, JsonParser parser, WireWriter out)
      throws IOException {
    int expected =
        switch (type) {
          case TupleType tuple -> tuple.elements().size();
          case VectorType vector -> vector.dimension();
          default -> -1;
        };
    ElementWriter elements = new ElementWriter(type, out);
    int count = 0;
    for (; !parser.nextToken().isStructEnd(); count++) {
      if (count == expected) {
        throw wrongCount(type, "contains extra items", expected);
      }
      if (parser.hasToken(JsonToken.VALUE_NULL)) {
        elements.addNull();
      } else {
        appendValue(elements.beginElement(), parser, out);
        elements.endElement();
      }
    }
    if (count < expected) {
      throw wrongCount(type, "is missing items", expected);
    }
    elements.finish();
  }

  private static void appendFields(UserType type, JsonParser parser, WireWriter out)
      throws IOException {
    int start = out.length();
    int[] spans = new int[2 * type.fieldNames().size()];
    Arrays.fill(spans, ABSENT);
    for (String member; (member = parser.nextFieldName()) != null; ) {
      String name = MemberNames.read(member);
      int index = type.fieldNames().indexOf(name);
      if (index < 0) {
        throw CqlException.invalid(
            "Unknown field '" + name + "' in value of user defined type " + type.name());
      }
      readMember(type.elementType(index), parser, out, spans, index);
    }
    byte[] values = out.array();
    int unordered = out.length() - start;
    ElementWriter fields = new ElementWriter(type, out);
    for (int at = 0; at < spans.length; at += 2) {
      fields.add(values, spans[at], spans[at + 1]);
    }
    out.remove(start, unordered);
  }

  private static JsonToken first(JsonParser parser) throws IOException {
    JsonToken token = parser.nextToken();
    if (token == null) {
      throw new IOException("it is empty");
    }
    return token;
  }

  private static String reason(IOException e) {
    return String.valueOf(
        e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage());
  }

  private static CqlException wrongCount(ContainerType type, String fault, int expected) {
    return CqlException.invalid(
        "%s %s (expected %d)"
            .formatted(type instanceof TupleType ? "Tuple" : "Vector", fault, expected));
  }

  private static CqlException nullRow() {
    return CqlException.invalid(
        "Got null for INSERT JSON values; give an object of columns and values");
  }

  private static CqlException notARow(String reason) {
    return CqlException.invalid("Could not decode JSON string as a map: " + reason);
  }
}

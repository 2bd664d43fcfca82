package io.millrace.protocol.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.LiteralKind;
import io.millrace.protocol.types.Literals;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.Values;
import io.millrace.protocol.wire.WireWriter;
import java.io.IOException;
import java.math.BigDecimal;

/** Turns one JSON token into a native value. A string holds any type, spelled as in CQL. */
final class JsonScalars {
  private JsonScalars() {}

  /** Appends the value of the parser's current token, which may be a map's key. */
  static void append(NativeType type, JsonParser parser, WireWriter out) throws IOException {
    JsonToken token = parser.currentToken();
    if (!accepts(type, token)) {
      throw mismatch(type, parser);
    }
    if (token == JsonToken.VALUE_NUMBER_FLOAT && type == NativeType.DECIMAL) {
      out.writeRaw(Values.encode(type, decimal(parser)));
      return;
    }
    int start = out.length();
    appendText(parser, out);
    int length = out.length() - start;
    if (length == 0 && type == NativeType.BOOLEAN) {
      out.writeByte(0);
    } else if (length == 0 && (type == NativeType.VARINT || type == NativeType.BLOB)) {
      throw mismatch(type, parser);
    } else if (type != NativeType.TEXT) {
      // The text is read from the writer's array as it is now, which stays whole if it grows.
      Literals.append(type, out.array(), start, length, out);
      out.remove(start, length);
    }
  }

  static CqlException mismatch(CqlType type, JsonParser parser) throws IOException {
    String found =
        switch (parser.currentToken()) {
          case START_ARRAY -> "an array";
          case START_OBJECT -> "an object";
          case VALUE_STRING, FIELD_NAME -> "the string '" + parser.getText() + "'";
          default -> parser.getText();
        };
    return CqlException.invalid(
        "Expected a value of type " + type.cqlName() + ", but got " + found);
  }

  private static boolean accepts(NativeType type, JsonToken token) {
    return switch (token) {
      case VALUE_STRING, FIELD_NAME -> true;
      case VALUE_TRUE, VALUE_FALSE -> type == NativeType.BOOLEAN;
      case VALUE_NUMBER_FLOAT -> Literals.accepts(type, LiteralKind.FLOAT);
      case VALUE_NUMBER_INT ->
          Literals.accepts(type, LiteralKind.INTEGER)
              && type != NativeType.DATE
              && type != NativeType.TIME;
      default -> false;
    };
  }

  /**
   * Cassandra reads such a number as a double, so 1.10 becomes 1.1. That scale is kept wherever the
   * double loses no digit.
   */
  private static BigDecimal decimal(JsonParser parser) throws IOException {
    byte[] value = Literals.parse(NativeType.DECIMAL, parser.getText());
    BigDecimal exact = Values.decimal(value, 0, value.length);
    double nearest = parser.getDoubleValue();
    return Double.isFinite(nearest) && BigDecimal.valueOf(nearest).compareTo(exact) == 0
        ? BigDecimal.valueOf(nearest)
        : exact;
  }

  private static void appendText(JsonParser parser, WireWriter out) throws IOException {
    char[] characters = parser.getTextCharacters();
    int offset = parser.getTextOffset();
    int length = parser.getTextLength();
    int start = out.extend(length);
    byte[] bytes = out.array();
    int seen = 0;
    for (int i = 0; i < length; i++) {
      seen |= characters[offset + i];
      bytes[start + i] = (byte) characters[offset + i];
    }
    if (seen >= 0x80) {
      out.truncate(start);
      out.writeRaw(new String(characters, offset, length).getBytes(UTF_8));
    }
  }
}

package io.millrace.protocol.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.types.ContainerType;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.ElementReader;
import io.millrace.protocol.types.MapType;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.UserType;
import io.millrace.protocol.types.ValueText;
import io.millrace.protocol.wire.BigEndian;
import io.millrace.protocol.wire.WireWriter;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Writes values as JSON, spaced as Cassandra spaces it. Values are UTF-8 already, so they go
 * straight to the output with no generator between. Any thread may call.
 */
public final class JsonWriter {
  /** A key that is not a string is escaped as one, which doubles its quotes at each nesting. */
  public static final int MAX_KEY_BYTES = 1 << 20;

  private static final byte[] NULL = "null".getBytes(UTF_8);
  private static final byte[] COMMA = ", ".getBytes(UTF_8);
  private static final byte[] COLON = ": ".getBytes(UTF_8);
  private static final String SHORT_ESCAPED = "\"\\\b\t\n\f\r";
  private static final String SHORT_ESCAPES = "\"\\btnfr";

  private JsonWriter() {}

  /**
   * What stands before the value of an object's member: the comma unless it is the first, the name
   * and the colon. A name with capitals is quoted twice, so that it reads back in its own case.
   */
  public static byte[] memberPrefix(int index, String name) {
    WireWriter out = new WireWriter();
    appendMemberPrefix(index, name, out);
    return out.toByteArray();
  }

  /** Appends a valid value; a negative length is a null. */
  public static void append(CqlType type, byte[] bytes, int offset, int length, WireWriter out) {
    if (length < 0) {
      out.writeRaw(NULL);
    } else if (type instanceof NativeType simple) {
      appendNative(simple, bytes, offset, length, out);
    } else if (length == 0) {
      appendString(bytes, offset, 0, out);
    } else {
      appendContainer((ContainerType) type, bytes, offset, length, out);
    }
  }

  private static void appendNative(
      NativeType type, byte[] bytes, int offset, int length, WireWriter out) {
    if (type == NativeType.TEXT || type == NativeType.ASCII) {
      appendString(bytes, offset, length, out);
    } else if (length == 0 || isQuoted(type)) {
      out.writeByte('"');
      ValueText.append(type, bytes, offset, length, out);
      out.writeByte('"');
    } else if (isFinite(type, bytes, offset)) {
      ValueText.append(type, bytes, offset, length, out);
    } else {
      out.writeRaw(NULL);
    }
  }

  private static boolean isQuoted(NativeType type) {
    return switch (type) {
      case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, COUNTER, VARINT, FLOAT, DOUBLE, DECIMAL ->
          false;
      default -> true;
    };
  }

  private static boolean isFinite(NativeType type, byte[] bytes, int offset) {
    return switch (type) {
      case FLOAT -> Float.isFinite(Float.intBitsToFloat(BigEndian.getInt(bytes, offset)));
      case DOUBLE -> Double.isFinite(Double.longBitsToDouble(BigEndian.getLong(bytes, offset)));
      default -> true;
    };
  }

  private static void appendContainer(
      ContainerType type, byte[] bytes, int offset, int length, WireWriter out) {
    boolean isMap = type instanceof MapType;
    boolean isObject = isMap || type instanceof UserType;
    int fields = type.hasFields() ? type.parts().size() : 0;
    out.writeByte(isObject ? '{' : '[');
    ElementReader elements = new ElementReader().wrap(type, bytes, offset, length);
    // Fields that are missing from the end read as nulls.
    for (int index = 0; elements.next() || index < fields; index++) {
      if (type instanceof UserType user) {
        appendMemberPrefix(index, user.fieldNames().get(index), out);
      } else if (index > 0) {
        out.writeRaw(isMap && index % 2 == 1 ? COLON : COMMA);
      }
      int start = out.length();
      append(type.elementType(index), bytes, elements.offset(), elements.length(), out);
      if (isMap && index % 2 == 0 && out.array()[start] != '"') {
        quoteFrom(start, out);
      }
    }
    out.writeByte(isObject ? '}' : ']');
  }

  private static void appendMemberPrefix(int index, String name, WireWriter out) {
    if (index > 0) {
      out.writeRaw(COMMA);
    }
    byte[] text = MemberNames.written(name).getBytes(UTF_8);
    appendString(text, 0, text.length, out);
    out.writeRaw(COLON);
  }

  private static void quoteFrom(int start, WireWriter out) {
    if (out.length() - start > MAX_KEY_BYTES) {
      throw CqlException.invalid(
          "A map key is longer as JSON than the limit of " + MAX_KEY_BYTES + " bytes");
    }
    byte[] key = Arrays.copyOfRange(out.array(), start, out.length());
    out.truncate(start);
    appendString(key, 0, key.length, out);
  }

  private static void appendString(byte[] text, int offset, int length, WireWriter out) {
    out.writeByte('"');
    int end = offset + length;
    int copied = offset;
    for (int at = offset; at < end; at++) {
      int c = text[at] & 0xFF;
      if (c < ' ' || c == '"' || c == '\\') {
        out.writeRaw(text, copied, at - copied);
        appendEscape(c, out);
        copied = at + 1;
      }
    }
    out.writeRaw(text, copied, end - copied);
    out.writeByte('"');
  }

  private static void appendEscape(int c, WireWriter out) {
    out.writeByte('\\');
    int index = SHORT_ESCAPED.indexOf(c);
    if (index >= 0) {
      out.writeByte(SHORT_ESCAPES.charAt(index));
    } else {
      out.writeByte('u');
      out.writeRaw(HexFormat.of().withUpperCase().toHexDigits((char) c).getBytes(UTF_8));
    }
  }
}

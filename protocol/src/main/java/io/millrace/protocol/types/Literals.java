package io.millrace.protocol.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.wire.WireWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.HexFormat;

/**
 * Turns the text of CQL constants into wire values. Any thread may call. Integers, text, blobs and
 * UUIDs allocate nothing.
 */
public final class Literals {
  /** The longest varint or decimal constant. Reading one takes time quadratic in its length. */
  public static final int MAX_NUMBER_LENGTH = 10_000;

  private static final int UUID_LENGTH = 36;
  private static final int DIGITS_THAT_FIT_A_LONG = 18;

  /** Each byte's value as a hex digit, or -1. */
  private static final byte[] HEX_VALUES = hexValues();

  private Literals() {}

  /** Whether a constant of this kind can stand for a value of this type. */
  public static boolean accepts(NativeType type, LiteralKind kind) {
    return switch (type) {
      case ASCII, TEXT, INET -> kind == LiteralKind.STRING;
      case DATE, TIME, TIMESTAMP -> kind == LiteralKind.STRING || kind == LiteralKind.INTEGER;
      case TINYINT, SMALLINT, INT, BIGINT, COUNTER, VARINT -> kind == LiteralKind.INTEGER;
      case FLOAT, DOUBLE, DECIMAL -> kind == LiteralKind.FLOAT || kind == LiteralKind.INTEGER;
      case UUID, TIMEUUID -> kind == LiteralKind.UUID;
      case BOOLEAN -> kind == LiteralKind.BOOLEAN;
      case BLOB -> kind == LiteralKind.HEX;
      case DURATION -> kind == LiteralKind.DURATION;
    };
  }

  /** The wire value of a constant, as {@link #append} reads it. */
  public static byte[] parse(NativeType type, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    WireWriter out = new WireWriter();
    append(type, bytes, 0, bytes.length, out);
    return out.toByteArray();
  }

  /**
   * Appends the wire value of a constant, with no length before it, or throws an Invalid error. A
   * string comes without quotes or escapes, a blob with its {@code 0x}. Empty text is the empty
   * value, for the types that have one.
   */
  public static void append(NativeType type, byte[] text, int offset, int length, WireWriter out) {
    if (length == 0 || type == NativeType.TEXT || type == NativeType.ASCII) {
      type.validate(text, offset, length);
      out.writeRaw(text, offset, length);
      return;
    }
    switch (type) {
      case BIGINT, COUNTER -> out.writeLong(integer(type, text, offset, length));
      case INT -> out.writeInt((int) integer(type, text, offset, length));
      case SMALLINT -> out.writeShort((int) integer(type, text, offset, length));
      case TINYINT -> out.writeByte((int) integer(type, text, offset, length));
      case BLOB -> appendBlob(text, offset, length, out);
      case UUID, TIMEUUID -> appendUuid(type, text, offset, length, out);
      default -> appendOther(type, new String(text, offset, length, UTF_8), out);
    }
  }

  private static long integer(NativeType type, byte[] text, int offset, int length) {
    int end = offset + length;
    int first = text[offset] == '-' ? offset + 1 : offset;
    boolean simple = first < end && end - first <= DIGITS_THAT_FIT_A_LONG;
    long value = 0;
    for (int i = first; simple && i < end; i++) {
      int digit = text[i] - '0';
      simple = digit >= 0 && digit <= 9;
      value = 10 * value + digit;
    }
    if (!simple) {
      value = longInteger(type, text, offset, length);
    } else if (first > offset) {
      value = -value;
    }
    int unusedBits = Long.SIZE - Byte.SIZE * type.width();
    if ((value << unusedBits) >> unusedBits != value) {
      throw unreadable(type, text, offset, length);
    }
    return value;
  }

  private static long longInteger(NativeType type, byte[] text, int offset, int length) {
    try {
      return Long.parseLong(new String(text, offset, length, UTF_8));
    } catch (NumberFormatException e) {
      throw unreadable(type, text, offset, length);
    }
  }

  private static void appendBlob(byte[] text, int offset, int length, WireWriter out) {
    if (length < 2
        || text[offset] != '0'
        || (text[offset + 1] | 0x20) != 'x'
        || length % 2 != 0
        || !appendHex(text, offset + 2, length - 2, out)) {
      throw CqlException.invalid(
          "cannot parse '"
              + new String(text, offset, length, UTF_8)
              + "' as hex bytes: write 0x and two digits for each byte");
    }
  }

  private static void appendUuid(
      NativeType type, byte[] text, int offset, int length, WireWriter out) {
    boolean valid = length == UUID_LENGTH && appendHex(text, offset, 8, out);
    for (int dash = offset + 8; valid && dash < offset + 24; dash += 5) {
      valid = text[dash] == '-' && appendHex(text, dash + 1, dash == offset + 23 ? 12 : 4, out);
    }
    if (!valid) {
      throw unreadable(type, text, offset, length);
    }
    if (type == NativeType.TIMEUUID && text[offset + 14] != '1') {
      throw CqlException.invalid(
          "A timeuuid takes version 1 UUIDs; give one, or use the type uuid");
    }
  }

  private static boolean appendHex(byte[] text, int offset, int digits, WireWriter out) {
    int to = out.extend(digits / 2);
    byte[] target = out.array();
    int all = 0;
    for (int i = 0; i < digits / 2; i++) {
      int at = offset + 2 * i;
      int value = (HEX_VALUES[text[at] & 0xFF] << 4) | HEX_VALUES[text[at + 1] & 0xFF];
      target[to + i] = (byte) value;
      all |= value;
    }
    return all >= 0;
  }

  private static byte[] hexValues() {
    byte[] values = new byte[256];
    for (int c = 0; c < values.length; c++) {
      values[c] = (byte) (HexFormat.isHexDigit(c) ? HexFormat.fromHexDigit(c) : -1);
    }
    return values;
  }

  private static void appendOther(NativeType type, String text, WireWriter out) {
    try {
      switch (type) {
        case BOOLEAN -> out.writeByte(truth(text) ? 1 : 0);
        case FLOAT -> out.writeInt(Float.floatToIntBits(Float.parseFloat(javaSpelling(text))));
        case DOUBLE ->
            out.writeLong(Double.doubleToLongBits(Double.parseDouble(javaSpelling(text))));
        case VARINT -> out.writeRaw(new BigInteger(bounded(text)).toByteArray());
        case DECIMAL -> Values.appendDecimal(new BigDecimal(bounded(text)), out);
        case INET -> out.writeRaw(InetAddress.ofLiteral(text).getAddress());
        case TIMESTAMP -> out.writeLong(TimeText.timestamp(text));
        case DATE -> out.writeInt(TimeText.date(text));
        case TIME -> out.writeLong(TimeText.time(text));
        case DURATION -> CqlDuration.parse(text).write(out);
        default -> throw new AssertionError(type);
      }
    } catch (IllegalArgumentException e) {
      throw unreadable(type, text);
    }
  }

  private static boolean truth(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw unreadable(NativeType.BOOLEAN, text);
    }
    return Boolean.parseBoolean(text);
  }

  /** NaN and Infinity are keywords in CQL, so they come in any case. */
  private static String javaSpelling(String text) {
    String sign = text.startsWith("-") ? "-" : "";
    String word = text.substring(sign.length());
    if (word.equalsIgnoreCase("NaN")) {
      return "NaN";
    }
    return word.equalsIgnoreCase("Infinity") ? sign + "Infinity" : text;
  }

  private static String bounded(String number) {
    if (number.length() > MAX_NUMBER_LENGTH) {
      throw CqlException.invalid(
          "A number of "
              + number.length()
              + " characters is longer than the limit of "
              + MAX_NUMBER_LENGTH
              + " for a constant: send it as a bound value");
    }
    return number;
  }

  private static CqlException unreadable(NativeType type, byte[] text, int offset, int length) {
    return unreadable(type, new String(text, offset, length, UTF_8));
  }

  private static CqlException unreadable(NativeType type, String text) {
    String noun =
        switch (type) {
          case TINYINT -> "byte";
          case SMALLINT -> "short";
          case BIGINT, COUNTER -> "long";
          case INET -> "inet address";
          default -> type.cqlName();
        };
    return CqlException.invalid("Unable to make " + noun + " from '" + text + "'");
  }
}

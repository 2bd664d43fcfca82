package io.millrace.cli.stress;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.protocol.cql.CqlText;
import io.millrace.protocol.types.ContainerType;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.ElementReader;
import io.millrace.protocol.types.MapType;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.SetType;
import io.millrace.protocol.types.TupleType;
import io.millrace.protocol.types.UserType;
import io.millrace.protocol.wire.BigEndian;
import io.millrace.protocol.wire.Vints;
import io.millrace.protocol.wire.WireWriter;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * Spells the values of a {@link Generator} as CQL literals or as JSON, without garbage. It relies
 * on their floats and decimals being whole, and on their durations being nanoseconds. For one
 * thread.
 */
final class TextForm {
  private static final byte[] TRUE = "true".getBytes(UTF_8);
  private static final byte[] FALSE = "false".getBytes(UTF_8);
  private static final long NIBBLES = 0x0F0F0F0F0F0F0F0FL;
  private static final long ONES = 0x0101010101010101L;

  private final boolean json;
  private final char quote;
  private final Map<String, byte[]> names = new HashMap<>();

  private TextForm(boolean json) {
    this.json = json;
    quote = json ? '"' : '\'';
  }

  static TextForm cql() {
    return new TextForm(false);
  }

  static TextForm json() {
    return new TextForm(true);
  }

  void write(CqlType type, byte[] bytes, int offset, int length, WireWriter out) {
    if (type instanceof NativeType simple) {
      int start = out.length();
      writeNative(simple, bytes, offset, length, out);
      if (isQuoted(simple)) {
        quote(start, out);
      }
    } else {
      writeContainer((ContainerType) type, bytes, offset, length, out);
    }
  }

  /** Appends the name of a column or field, and a colon. */
  void writeName(String name, WireWriter out) {
    int start = out.length();
    out.writeRaw(names.computeIfAbsent(name, key -> CqlText.identifier(key).getBytes(UTF_8)));
    if (json) {
      quote(start, out);
    }
    out.writeByte(':');
  }

  private void writeContainer(
      ContainerType type, byte[] bytes, int offset, int length, WireWriter out) {
    boolean braces =
        type instanceof MapType || type instanceof UserType || (type instanceof SetType && !json);
    String brackets = braces ? "{}" : type instanceof TupleType && !json ? "()" : "[]";
    out.writeByte(brackets.charAt(0));
    ElementReader elements = new ElementReader().wrap(type, bytes, offset, length);
    while (elements.next()) {
      boolean key = type instanceof MapType && elements.index() % 2 == 0;
      if (elements.index() > 0) {
        out.writeByte(type instanceof MapType && !key ? ':' : ',');
        out.writeByte(' ');
      }
      if (type instanceof UserType user) {
        writeName(user.fieldNames().get(elements.index()), out);
      }
      int start = out.length();
      write(elements.type(), bytes, elements.offset(), elements.length(), out);
      if (json && key && out.array()[start] != quote) {
        quote(start, out);
      }
    }
    out.writeByte(brackets.charAt(1));
  }

  private boolean isQuoted(NativeType type) {
    return switch (type) {
      case ASCII, TEXT, INET, DATE, TIME -> true;
      case BLOB, UUID, TIMEUUID, DURATION -> json;
      default -> false;
    };
  }

  /** Turns all that was written from {@code start} into a string. */
  private void quote(int start, WireWriter out) {
    for (int at = out.length() - 1; at >= start; at--) {
      byte next = out.array()[at];
      if (next == quote || (json && next == '\\')) {
        out.insert(at, 1);
        out.array()[at] = (byte) (json ? '\\' : quote);
      }
    }
    out.insert(start, 1);
    out.array()[start] = (byte) quote;
    out.writeByte(quote);
  }

  private static void writeNative(
      NativeType type, byte[] bytes, int at, int length, WireWriter out) {
    switch (type) {
      case ASCII, TEXT -> out.writeRaw(bytes, at, length);
      case BOOLEAN -> out.writeRaw(bytes[at] == 0 ? FALSE : TRUE);
      case TINYINT, SMALLINT, INT, BIGINT, COUNTER, VARINT, TIMESTAMP ->
          digits(integer(bytes, at, length), 1, out);
      case DECIMAL -> digits(integer(bytes, at + Integer.BYTES, length - Integer.BYTES), 1, out);
      case FLOAT -> digits((long) Float.intBitsToFloat(BigEndian.getInt(bytes, at)), 1, out);
      case DOUBLE -> digits((long) Double.longBitsToDouble(BigEndian.getLong(bytes, at)), 1, out);
      case BLOB -> {
        out.writeShort(('0' << 8) | 'x');
        hex(bytes, at, length, out);
      }
      case UUID, TIMEUUID -> {
        hex(bytes, at, 4, out);
        for (int group = 4; group <= 10; group += 2) {
          out.writeByte('-');
          hex(bytes, at + group, group == 10 ? 6 : 2, out);
        }
      }
      case INET -> {
        digits(bytes[at] & 0xFF, 1, out);
        for (int i = 1; i < length; i++) {
          part('.', bytes[at + i] & 0xFF, 1, out);
        }
      }
      case DATE -> {
        LocalDate date = LocalDate.ofEpochDay(BigEndian.getInt(bytes, at) ^ Integer.MIN_VALUE);
        digits(date.getYear(), 4, out);
        part('-', date.getMonthValue(), 2, out);
        part('-', date.getDayOfMonth(), 2, out);
      }
      case TIME -> {
        long nanos = BigEndian.getLong(bytes, at);
        long seconds = nanos / 1_000_000_000;
        digits(seconds / 3600, 2, out);
        part(':', seconds / 60 % 60, 2, out);
        part(':', seconds % 60, 2, out);
        part('.', nanos % 1_000_000_000, 9, out);
      }
      case DURATION -> {
        digits(Vints.signed(bytes, at + 2), 1, out);
        out.writeShort(('n' << 8) | 's');
      }
    }
  }

  private static long integer(byte[] bytes, int at, int length) {
    long value = bytes[at];
    for (int i = 1; i < length; i++) {
      value = (value << 8) | (bytes[at + i] & 0xFF);
    }
    return value;
  }

  private static void part(char separator, long value, int width, WireWriter out) {
    out.writeByte(separator);
    digits(value, width, out);
  }

  private static void digits(long value, int width, WireWriter out) {
    if (value < 0) {
      out.writeByte('-');
    }
    int count = 1;
    for (long rest = value / 10; rest != 0 || count < width; rest /= 10) {
      count++;
    }
    int start = out.extend(count);
    for (long rest = value; count > 0; rest /= 10) {
      out.array()[start + --count] = (byte) ('0' + Math.abs(rest % 10));
    }
  }

  private static void hex(byte[] bytes, int at, int length, WireWriter out) {
    int end = at + length;
    int next = at;
    for (; next + Integer.BYTES <= end; next += Integer.BYTES) {
      out.writeLong(hexDigits(BigEndian.getInt(bytes, next)));
    }
    for (; next < end; next++) {
      out.writeShort((int) hexDigits(bytes[next]));
    }
  }

  /** Eight digits at once: adding 6 carries out of exactly the nibbles that become letters. */
  private static long hexDigits(int value) {
    long nibbles = Long.expand(value, NIBBLES);
    return nibbles + '0' * ONES + (((nibbles + 6 * ONES) >>> 4) & ONES) * ('a' - '0' - 10);
  }
}

package io.millrace.protocol.types;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.millrace.protocol.wire.BigEndian;
import io.millrace.protocol.wire.WireWriter;
import java.net.InetAddress;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.UUID;

/** Writes native values as text that {@link Literals} reads back. Any thread may call. */
public final class ValueText {
  private static final long MILLISECONDS_PER_DAY = 86_400_000;
  private static final long NANOSECONDS_PER_SECOND = 1_000_000_000;
  private static final HexFormat HEX = HexFormat.of();

  private ValueText() {}

  /** Appends a valid value as UTF-8, without quotes. Timestamps are in UTC. */
  public static void append(NativeType type, byte[] bytes, int offset, int length, WireWriter out) {
    if (length == 0 && type != NativeType.BLOB) {
      return;
    }
    switch (type) {
      case ASCII, TEXT -> out.writeRaw(bytes, offset, length);
      case TINYINT, SMALLINT, INT, BIGINT, COUNTER ->
          appendNumber(BigEndian.getSigned(bytes, offset, length), 1, out);
      case BLOB -> {
        appendAscii("0x", out);
        appendHex(bytes, offset, length, out);
      }
      case UUID, TIMEUUID -> appendUuid(bytes, offset, out);
      case DATE -> appendDate(BigEndian.getInt(bytes, offset) ^ Integer.MIN_VALUE, out);
      case TIME -> appendTime(BigEndian.getLong(bytes, offset), out);
      case TIMESTAMP -> appendTimestamp(BigEndian.getLong(bytes, offset), ' ', out);
      case BOOLEAN -> appendAscii(bytes[offset] == 0 ? "false" : "true", out);
      case FLOAT, DOUBLE, VARINT, DECIMAL, DURATION, INET -> {
        Object value = Values.decode(type, bytes, offset, length);
        appendAscii(
            value instanceof InetAddress address ? address.getHostAddress() : String.valueOf(value),
            out);
      }
    }
  }

  /** Appends {@code 2020-01-02 03:04:05.678Z}, with the separator between date and time. */
  public static void appendTimestamp(long epochMillis, char separator, WireWriter out) {
    long millisOfDay = Math.floorMod(epochMillis, MILLISECONDS_PER_DAY);
    appendDate(Math.floorDiv(epochMillis, MILLISECONDS_PER_DAY), out);
    out.writeByte(separator);
    appendClock(millisOfDay / 1000, out);
    appendNumber(millisOfDay % 1000, 3, out);
    out.writeByte('Z');
  }

  private static void appendDate(long epochDay, WireWriter out) {
    LocalDate date = LocalDate.ofEpochDay(epochDay);
    if (date.getYear() > 9999) {
      out.writeByte('+');
    }
    appendNumber(date.getYear(), 4, out);
    out.writeByte('-');
    appendNumber(date.getMonthValue(), 2, out);
    out.writeByte('-');
    appendNumber(date.getDayOfMonth(), 2, out);
  }

  private static void appendTime(long nanoseconds, WireWriter out) {
    appendClock(Math.floorDiv(nanoseconds, NANOSECONDS_PER_SECOND), out);
    appendNumber(Math.floorMod(nanoseconds, NANOSECONDS_PER_SECOND), 9, out);
  }

  private static void appendClock(long seconds, WireWriter out) {
    appendNumber(Math.floorDiv(seconds, 3600), 2, out);
    out.writeByte(':');
    appendNumber(Math.floorMod(seconds, 3600) / 60, 2, out);
    out.writeByte(':');
    appendNumber(Math.floorMod(seconds, 60), 2, out);
    out.writeByte('.');
  }

  private static void appendNumber(long value, int leastDigits, WireWriter out) {
    if (value < 0) {
      out.writeByte('-');
    }
    int digits = 1;
    for (long rest = value / 10; rest != 0; rest /= 10) {
      digits++;
    }
    int start = out.extend(Math.max(digits, leastDigits));
    long rest = value;
    for (int at = out.length() - 1; at >= start; at--) {
      out.array()[at] = (byte) ('0' + Math.abs((int) (rest % 10)));
      rest /= 10;
    }
  }

  private static void appendUuid(byte[] bytes, int offset, WireWriter out) {
    appendHex(bytes, offset, 4, out);
    for (int group = 4; group <= 10; group += 2) {
      out.writeByte('-');
      appendHex(bytes, offset + group, group == 10 ? 6 : 2, out);
    }
  }

  private static void appendHex(byte[] bytes, int offset, int length, WireWriter out) {
    int at = out.extend(2 * length);
    byte[] text = out.array();
    for (int i = offset; i < offset + length; i++) {
      text[at++] = (byte) HEX.toHighHexDigit(bytes[i]);
      text[at++] = (byte) HEX.toLowHexDigit(bytes[i]);
    }
  }

  private static void appendAscii(String text, WireWriter out) {
    out.writeRaw(text.getBytes(US_ASCII));
  }
}

package io.millrace.protocol.cql;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * The shapes of CQL's constants. Each method reads from {@code at}, never reads {@code end}, and
 * returns where its match stops, which is {@code at} itself if nothing matches.
 */
final class Scan {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  // In a shape, x is a hex digit and 9 a decimal one.
  private static final String UUID_SHAPE = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  private static final String ISO_ALTERNATIVE_SHAPE = "P9999-99-99T99:99:99";

  private Scan() {}

  static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isHexDigit(int c) {
    return isDigit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f');
  }

  /** Returns the byte at a position, or 0 past the end. */
  static int peek(byte[] source, int at, int end) {
    return at < end ? source[at] : 0;
  }

  static int digits(byte[] source, int at, int end) {
    while (at < end && isDigit(source[at])) {
      at++;
    }
    return at;
  }

  /** Blobs are long, so this tests eight bytes at a time. */
  static int hexDigits(byte[] source, int at, int end) {
    for (; end - at >= Long.BYTES; at += Long.BYTES) {
      long bytes = (long) LONGS.get(source, at);
      long hex = within(bytes, '0', '9') | within(bytes | 0x20 * ONES, 'a', 'f');
      long others = (~hex | bytes) & HIGH_BITS;
      if (others != 0) {
        return at + Long.numberOfTrailingZeros(others) / Byte.SIZE;
      }
    }
    while (at < end && isHexDigit(source[at])) {
      at++;
    }
    return at;
  }

  /** Sets the high bit of each byte in the range; right up to the first byte that is not ASCII. */
  private static long within(long bytes, char low, char high) {
    return (bytes + (0x80 - low) * ONES) & ~(bytes + (0x7F - high) * ONES);
  }

  /** Matches ASCII up to {@code stop}, eight bytes at a time. */
  static int asciiUntil(byte[] source, int at, int end, char stop) {
    for (; end - at >= Long.BYTES; at += Long.BYTES) {
      long bytes = (long) LONGS.get(source, at);
      long found = (within(bytes, stop, stop) | bytes) & HIGH_BITS;
      if (found != 0) {
        return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
    }
    while (at < end && source[at] >= 0 && source[at] != stop) {
      at++;
    }
    return at;
  }

  static int uuid(byte[] source, int at, int end) {
    return peek(source, at + 8, end) == '-' ? shape(source, at, end, UUID_SHAPE) : at;
  }

  /** Matches what may follow a float's first digits. In {@code 1..2} the dots are a range. */
  static int fractionAndExponent(byte[] source, int at, int end) {
    if (peek(source, at, end) == '.') {
      if (peek(source, at + 1, end) == '.' && peek(source, at + 2, end) != '.') {
        return at;
      }
      at = digits(source, at + 1, end);
    }
    if ((peek(source, at, end) | 0x20) != 'e') {
      return at;
    }
    int sign = peek(source, at + 1, end);
    int exponent = sign == '+' || sign == '-' ? at + 2 : at + 1;
    int stop = digits(source, exponent, end);
    return stop > exponent ? stop : at;
  }

  /** Matches a duration such as {@code 1h30m}. */
  static int duration(byte[] source, int at, int end) {
    while (true) {
      int unit = digits(source, at, end);
      int stop = unit > at ? durationUnit(source, unit, end) : unit;
      if (stop == unit) {
        return at;
      }
      at = stop;
    }
  }

  private static int durationUnit(byte[] source, int at, int end) {
    int first = peek(source, at, end);
    int second = peek(source, at + 1, end);
    if (first == (byte) 0xC2 && second == (byte) 0xB5) { // the micro sign
      return (peek(source, at + 2, end) | 0x20) == 's' ? at + 3 : at;
    }
    return switch (first | 0x20) {
      case 'y', 'w', 'd', 'h', 's' -> at + 1;
      case 'm' -> (second | 0x20) == 'o' || (second | 0x20) == 's' ? at + 2 : at + 1;
      case 'u', 'n' -> (second | 0x20) == 's' ? at + 2 : at;
      default -> at;
    };
  }

  /** Matches an ISO 8601 duration, given that a {@code P} is at {@code at}. */
  static int isoDuration(byte[] source, int at, int end) {
    int stop = shape(source, at, end, ISO_ALTERNATIVE_SHAPE);
    if (stop > at) {
      return stop;
    }
    stop = designators(source, at + 1, end, "W");
    if (stop > at + 1) {
      return stop;
    }
    stop = designators(source, at + 1, end, "YMD");
    if (peek(source, stop, end) == 'T') {
      int time = designators(source, stop + 1, end, "HMS");
      stop = time > stop + 1 ? time : stop;
    }
    return stop > at + 1 ? stop : at;
  }

  /** Matches numbers that each end in one of the letters, taken in order. */
  private static int designators(byte[] source, int at, int end, String letters) {
    for (int i = 0; i < letters.length(); i++) {
      int letter = digits(source, at, end);
      if (letter > at && peek(source, letter, end) == letters.charAt(i)) {
        at = letter + 1;
      }
    }
    return at;
  }

  private static int shape(byte[] source, int at, int end, String shape) {
    for (int i = 0; i < shape.length(); i++) {
      int c = peek(source, at + i, end);
      char wanted = shape.charAt(i);
      if (!(wanted == 'x' ? isHexDigit(c) : wanted == '9' ? isDigit(c) : c == wanted)) {
        return at;
      }
    }
    return at + shape.length();
  }
}

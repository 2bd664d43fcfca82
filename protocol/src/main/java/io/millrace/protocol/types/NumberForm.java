package io.millrace.protocol.types;

import static io.millrace.protocol.types.ComparableForm.byteAt;

import io.millrace.protocol.wire.BigEndian;
import io.millrace.protocol.wire.WireWriter;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * The {@link ComparableForm} of numbers of any size.
 *
 * <pre>
 * varint   NEGATIVE or POSITIVE, *length, the shortest two's complement bytes
 *          (a length is one byte, or LONG_LENGTH and four bytes)
 * decimal  ZERO; or NEGATIVE or POSITIVE, *exponent, *digits, *00
 *          (the number is 0.digits times ten to the exponent, which is biased, in five bytes;
 *          digits go two to a byte, plus one, without the zeros at their end)
 * </pre>
 *
 * The starred parts of a negative number are inverted, since a greater magnitude sorts first.
 */
final class NumberForm {
  private static final int NEGATIVE = 0x3F;
  private static final int ZERO = 0x40;
  private static final int POSITIVE = 0x41;
  private static final int LONG_LENGTH = 0xFF;
  private static final int EXPONENT_BYTES = 5;
  private static final long EXPONENT_BIAS = 1L << 39;

  private NumberForm() {}

  static void appendVarint(byte[] bytes, int offset, int length, WireWriter out) {
    int start = offset;
    int end = offset + length;
    while (end - start > 1 && bytes[start] == bytes[start + 1] >> 7) {
      start++;
    }
    boolean negative = bytes[start] < 0;
    out.writeByte(negative ? NEGATIVE : POSITIVE);
    int lengthAt = out.length();
    out.writeByte(Math.min(end - start, LONG_LENGTH));
    if (end - start >= LONG_LENGTH) {
      out.writeInt(end - start);
    }
    if (negative) {
      ComparableForm.invert(out, lengthAt);
    }
    out.writeRaw(bytes, start, end - start);
  }

  static int decodeVarint(boolean descending, byte[] form, int offset, WireWriter out) {
    int end = skipVarint(descending, form, offset);
    int length = varintLength(descending, form, offset);
    int start = out.length();
    out.writeRaw(form, end - length, length);
    if (descending) {
      ComparableForm.invert(out, start);
    }
    return end;
  }

  static int skipVarint(boolean descending, byte[] form, int offset) {
    int length = varintLength(descending, form, offset);
    return offset + 2 + (length < LONG_LENGTH ? 0 : Integer.BYTES) + length;
  }

  private static int varintLength(boolean descending, byte[] form, int offset) {
    boolean inverted = isInverted(descending, form, offset);
    int length = byteAt(form, offset + 1, inverted);
    return length < LONG_LENGTH ? length : BigEndian.getInt(form, offset + 2) ^ (inverted ? -1 : 0);
  }

  static void appendDecimal(BigDecimal value, WireWriter out) {
    out.writeByte(ZERO + value.signum());
    if (value.signum() == 0) {
      return;
    }
    int start = out.length();
    String digits = value.unscaledValue().abs().toString();
    long exponent = EXPONENT_BIAS + digits.length() - value.scale();
    out.writeByte((int) (exponent >> 32));
    out.writeInt((int) exponent);
    int count = digits.length();
    while (digits.charAt(count - 1) == '0') {
      count--;
    }
    for (int i = 0; i < count; i += 2) {
      out.writeByte(
          1 + 10 * (digits.charAt(i) - '0') + (i + 1 < count ? digits.charAt(i + 1) - '0' : 0));
    }
    out.writeByte(0);
    if (value.signum() < 0) {
      ComparableForm.invert(out, start);
    }
  }

  static int decodeDecimal(boolean descending, byte[] form, int offset, WireWriter out) {
    int end = skipDecimal(descending, form, offset);
    int sign = byteAt(form, offset, descending) - ZERO;
    if (sign == 0) {
      Values.appendDecimal(BigDecimal.ZERO, out);
      return end;
    }
    boolean inverted = isInverted(descending, form, offset);
    long exponent = 0;
    for (int i = 1; i <= EXPONENT_BYTES; i++) {
      exponent = (exponent << 8) | byteAt(form, offset + i, inverted);
    }
    StringBuilder digits = new StringBuilder();
    for (int at = offset + 1 + EXPONENT_BYTES; at < end - 1; at++) {
      int pair = byteAt(form, at, inverted) - 1;
      digits.append(pair / 10);
      if (pair % 10 != 0 || at < end - 2) {
        digits.append(pair % 10);
      }
    }
    long scale = digits.length() - (exponent - EXPONENT_BIAS);
    // Without its zeros, a number at the very end of the range has a scale that no int holds.
    for (; scale < Integer.MIN_VALUE; scale++) {
      digits.append('0');
    }
    BigDecimal magnitude = new BigDecimal(new BigInteger(digits.toString()), (int) scale);
    Values.appendDecimal(sign < 0 ? magnitude.negate() : magnitude, out);
    return end;
  }

  static int skipDecimal(boolean descending, byte[] form, int offset) {
    return byteAt(form, offset, descending) == ZERO
        ? offset + 1
        : ComparableForm.skipTerminated(
            isInverted(descending, form, offset), form, offset + 1 + EXPONENT_BYTES);
  }

  private static boolean isInverted(boolean descending, byte[] form, int offset) {
    return descending != (byteAt(form, offset, descending) == NEGATIVE);
  }
}

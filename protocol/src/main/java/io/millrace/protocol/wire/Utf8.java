package io.millrace.protocol.wire;

/** Checks UTF-8 in place, without decoding it. */
public final class Utf8 {
  private static final long HIGH_BITS = 0x8080808080808080L;

  private Utf8() {}

  /** How many bytes at the start of the range are ASCII. */
  public static int asciiPrefix(byte[] bytes, int offset, int length) {
    int count = 0;
    while (count <= length - Long.BYTES
        && (BigEndian.getLong(bytes, offset + count) & HIGH_BITS) == 0) {
      count += Long.BYTES;
    }
    while (count < length && bytes[offset + count] >= 0) {
      count++;
    }
    return count;
  }

  /** Whether the range is well formed: no overlong form, surrogate or code point past U+10FFFF. */
  public static boolean isValid(byte[] bytes, int offset, int length) {
    int end = offset + length;
    int at = offset + asciiPrefix(bytes, offset, length);
    while (at < end) {
      int size = sequenceSize(bytes, at, end);
      if (size == 0) {
        return false;
      }
      at += size;
    }
    return true;
  }

  /** The bytes in the character at {@code at}, or 0 if it is malformed. */
  private static int sequenceSize(byte[] bytes, int at, int end) {
    int lead = bytes[at] & 0xFF;
    if (lead < 0x80) {
      return 1;
    }
    int size = Integer.numberOfLeadingZeros(~(lead << 24));
    if (lead < 0xC2 || lead > 0xF4 || size > end - at) {
      return 0;
    }
    int codePoint = lead & (0x7F >> size);
    for (int i = 1; i < size; i++) {
      if ((bytes[at + i] & 0xC0) != 0x80) {
        return 0;
      }
      codePoint = (codePoint << 6) | (bytes[at + i] & 0x3F);
    }
    boolean valid =
        switch (size) {
          case 3 -> codePoint >= 0x800 && !Character.isSurrogate((char) codePoint);
          case 4 -> Character.isSupplementaryCodePoint(codePoint);
          default -> true;
        };
    return valid ? size : 0;
  }
}

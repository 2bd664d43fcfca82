package io.millrace.protocol.wire;

/**
 * The protocol's variable-length integers. The first byte's leading ones count the bytes that
 * follow; the remaining bits are the number, big-endian. Signed numbers are zigzag-encoded.
 */
public final class Vints {
  private Vints() {}

  /** The bytes taken by the vint that starts with this one. */
  public static int size(byte first) {
    return 1 + Integer.numberOfLeadingZeros(~(first << 24));
  }

  /** The bytes that an unsigned value takes. */
  public static int sizeOf(long value) {
    return 1 + Math.min(8, (63 - Long.numberOfLeadingZeros(value | 1)) / 7);
  }

  public static long unsigned(byte[] bytes, int at) {
    int size = size(bytes[at]);
    long value = bytes[at] & (0xFF >> size);
    for (int i = 1; i < size; i++) {
      value = (value << 8) | (bytes[at + i] & 0xFF);
    }
    return value;
  }

  public static long signed(byte[] bytes, int at) {
    long zigzag = unsigned(bytes, at);
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  /** Stores an unsigned value in {@link #sizeOf} bytes. */
  public static void put(byte[] bytes, int at, long value) {
    int extra = sizeOf(value) - 1;
    long rest = value;
    for (int i = extra; i > 0; i--) {
      bytes[at + i] = (byte) rest;
      rest >>>= 8;
    }
    bytes[at] = (byte) ((0xFF00 >> extra) | rest);
  }
}

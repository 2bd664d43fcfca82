package io.millrace.protocol.types;

import io.millrace.protocol.wire.BigEndian;

/**
 * The order of the fixed-width types. A value's first eight bytes (or all, if fewer) map to a
 * number of the same width whose unsigned order is the type's; so do the last eight of a UUID.
 */
final class SortKeys {
  private static final long SIGN_OF_EACH_BYTE = 0x8080808080808080L;

  private SortKeys() {}

  /** The key of the value's leading bytes, aligned to the top of the long. */
  static long high(NativeType type, byte[] bytes, int offset) {
    long bits = top(bytes, offset, type.width());
    return switch (type) {
      case DATE, TIME -> bits;
      case BOOLEAN -> bits == 0 ? 0 : 1L << 56;
      // The conversions make every NaN the same one, which sorts last.
      case FLOAT ->
          ieeeKey((long) Float.floatToIntBits(Float.intBitsToFloat((int) (bits >> 32))) << 32);
      case DOUBLE -> ieeeKey(Double.doubleToLongBits(Double.longBitsToDouble(bits)));
      case UUID, TIMEUUID -> uuidKey(bits);
      default -> bits ^ Long.MIN_VALUE;
    };
  }

  /** The inverse of {@link #high}: the leading bytes, aligned to the top of the long. */
  static long fromHigh(NativeType type, long key) {
    return switch (type) {
      case DATE, TIME, BOOLEAN -> key;
      case FLOAT, DOUBLE -> key < 0 ? key ^ Long.MIN_VALUE : ~key;
      case UUID, TIMEUUID -> fromUuidKey(key);
      default -> key ^ Long.MIN_VALUE;
    };
  }

  /** The key of a UUID's second half, and its own inverse. A timeuuid compares signed bytes. */
  static long low(NativeType type, long bits) {
    return type == NativeType.TIMEUUID ? bits ^ SIGN_OF_EACH_BYTE : bits;
  }

  /** Up to eight of a value's {@code width} bytes, aligned to the top of the long. */
  static long top(byte[] bytes, int offset, int width) {
    return switch (width) {
      case 1 -> (long) bytes[offset] << 56;
      case 2 -> (long) BigEndian.getShort(bytes, offset) << 48;
      case 4 -> (long) BigEndian.getInt(bytes, offset) << 32;
      default -> BigEndian.getLong(bytes, offset);
    };
  }

  private static long ieeeKey(long bits) {
    return bits < 0 ? ~bits : bits ^ Long.MIN_VALUE;
  }

  /**
   * The version comes first; then the time for version 1, and the other bits in order otherwise.
   */
  private static long uuidKey(long bits) {
    long version = (bits >>> 12) & 0xF;
    return version == 1
        ? (bits << 48) | ((bits & 0xFFFF0000L) << 16) | (bits >>> 32)
        : (version << 60) | ((bits >>> 16) << 12) | (bits & 0xFFF);
  }

  private static long fromUuidKey(long key) {
    long version = key >>> 60;
    return version == 1
        ? (key << 32) | ((key >>> 16) & 0xFFFF0000L) | (key >>> 48)
        : ((key >>> 12) << 16) | (version << 12) | (key & 0xFFF);
  }
}

package io.millrace.stages;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/**
 * Unchecked access to native memory by address: the one place that touches it directly.
 *
 * <p>Numbers are little-endian, as on every supported platform, and need no alignment. Bytes from a
 * client or a disk must be validated or checksummed before their lengths are trusted here.
 */
public final class Memory {
  private static final long BYTES = UnsafeApi.arrayBaseOffset(byte[].class);

  /** Up to this length, two overlapping moves beat the call into the JVM's copy routine. */
  private static final int SHORT_COPY = 16;

  private Memory() {}

  public static byte getByte(long address) {
    return UnsafeApi.getByte(address);
  }

  public static int getUnsignedByte(long address) {
    return UnsafeApi.getByte(address) & 0xff;
  }

  public static int getUnsignedShort(long address) {
    return UnsafeApi.getShort(address) & 0xffff;
  }

  public static int getInt(long address) {
    return UnsafeApi.getInt(address);
  }

  public static long getLong(long address) {
    return UnsafeApi.getLong(address);
  }

  public static void putByte(long address, int value) {
    UnsafeApi.putByte(address, (byte) value);
  }

  public static void putShort(long address, int value) {
    UnsafeApi.putShort(address, (short) value);
  }

  public static void putInt(long address, int value) {
    UnsafeApi.putInt(address, value);
  }

  public static void putLong(long address, long value) {
    UnsafeApi.putLong(address, value);
  }

  public static void fill(long address, long length, int value) {
    UnsafeApi.setMemory(address, length, (byte) value);
  }

  /** Copies between ranges that may overlap. */
  public static void copy(long from, long to, long length) {
    copy(null, from, null, to, length);
  }

  public static void copy(byte[] from, int offset, long to, int length) {
    Objects.checkFromIndexSize(offset, length, from.length);
    copy(from, BYTES + offset, null, to, length);
  }

  public static void copy(long from, byte[] to, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, to.length);
    copy(null, from, to, BYTES + offset, length);
  }

  private static void copy(
      byte @Nullable [] fromBase, long from, byte @Nullable [] toBase, long to, long length) {
    if (length >= Long.BYTES && length <= SHORT_COPY) {
      long first = UnsafeApi.getLong(fromBase, from);
      long last = UnsafeApi.getLong(fromBase, from + length - Long.BYTES);
      UnsafeApi.putLong(toBase, to, first);
      UnsafeApi.putLong(toBase, to + length - Long.BYTES, last);
    } else if (length >= Integer.BYTES && length < Long.BYTES) {
      int first = UnsafeApi.getInt(fromBase, from);
      int last = UnsafeApi.getInt(fromBase, from + length - Integer.BYTES);
      UnsafeApi.putInt(toBase, to, first);
      UnsafeApi.putInt(toBase, to + length - Integer.BYTES, last);
    } else if (length != 0) {
      UnsafeApi.copyMemory(fromBase, from, toBase, to, length);
    }
  }

  public static byte[] toArray(long address, int length) {
    byte[] bytes = new byte[length];
    copy(address, bytes, 0, length);
    return bytes;
  }

  /** Compares as unsigned bytes; a prefix sorts before what it begins. */
  public static int compare(long left, int leftLength, long right, int rightLength) {
    int common = Math.min(leftLength, rightLength);
    int at = 0;
    for (; at + Long.BYTES <= common; at += Long.BYTES) {
      long a = getLong(left + at);
      long b = getLong(right + at);
      if (a != b) {
        return Long.compareUnsigned(Long.reverseBytes(a), Long.reverseBytes(b));
      }
    }
    for (; at < common; at++) {
      int difference = getUnsignedByte(left + at) - getUnsignedByte(right + at);
      if (difference != 0) {
        return difference;
      }
    }
    return leftLength - rightLength;
  }

  public static boolean equal(long left, int leftLength, long right, int rightLength) {
    return leftLength == rightLength && compare(left, leftLength, right, rightLength) == 0;
  }

  /** A view for libraries that take buffers. It allocates, so make it once and keep it. */
  public static ByteBuffer view(long address, int length) {
    return MemorySegment.ofAddress(address).reinterpret(length).asByteBuffer();
  }
}

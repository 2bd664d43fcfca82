package io.millrace.storage.row;

import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;

/** Non-negative ints in 7-bit groups, lowest first; the top bit of a byte says that more follow. */
public final class Varint {
  private Varint() {}

  public static int get(long address) {
    int first = Memory.getByte(address);
    return first >= 0 ? first : getLonger(address);
  }

  private static int getLonger(long address) {
    int value = 0;
    for (int i = 0; ; i++) {
      int group = Memory.getByte(address + i);
      value |= (group & 0x7f) << (7 * i);
      if (group >= 0) {
        return value;
      }
    }
  }

  /** The bytes that {@code value} takes. Values are always written in their shortest form. */
  public static int size(int value) {
    return value < 0x80 ? 1 : (38 - Integer.numberOfLeadingZeros(value)) / 7;
  }

  /** Writes the value and returns the address after it. */
  public static long put(long address, int value) {
    long at = address;
    int rest = value;
    for (; rest >= 0x80; rest >>>= 7) {
      Memory.putByte(at++, rest | 0x80);
    }
    Memory.putByte(at, rest);
    return at + 1;
  }

  public static void put(NativeBuffer out, int value) {
    put(out.extend(size(value)), value);
  }
}

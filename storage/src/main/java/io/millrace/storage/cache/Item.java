package io.millrace.storage.cache;

import io.millrace.stages.Memory;

/**
 * The header of whatever an {@link ItemLog} holds.
 *
 * <pre>
 * item:  i64 hash | i32 size, with this header | i32 pins and flags | the owner's bytes
 * </pre>
 */
final class Item {
  static final int HEADER_BYTES = 16;

  /** The index points here. */
  static final int INDEXED = 1;

  /** Asked for since it was added or last moved. */
  static final int USED = 2;

  private static final int PIN = 4;
  private static final int SIZE = 8;
  private static final int STATE = 12;

  private Item() {}

  static void create(long item, int size) {
    Memory.putInt(item + SIZE, size);
    Memory.putInt(item + STATE, 0);
  }

  static long hash(long item) {
    return Memory.getLong(item);
  }

  static void setHash(long item, long hash) {
    Memory.putLong(item, hash);
  }

  static int size(long item) {
    return Memory.getInt(item + SIZE);
  }

  static boolean is(long item, int flags) {
    return (Memory.getInt(item + STATE) & flags) == flags;
  }

  static void set(long item, int flag) {
    // Storing only on a change keeps a hot item's cache line clean.
    if (!is(item, flag)) {
      Memory.putInt(item + STATE, Memory.getInt(item + STATE) | flag);
    }
  }

  static void clear(long item, int flag) {
    Memory.putInt(item + STATE, Memory.getInt(item + STATE) & ~flag);
  }

  static boolean isPinned(long item) {
    return Memory.getInt(item + STATE) >= PIN;
  }

  static void addPins(long item, int pins) {
    Memory.putInt(item + STATE, Memory.getInt(item + STATE) + pins * PIN);
  }
}

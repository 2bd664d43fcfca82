package io.millrace.storage.file;

import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.disk.Disk;

/**
 * Sorted separators, each with a value. A separator is the position of the first entry of a block,
 * cut short where the token alone tells it from the block before.
 *
 * <pre>
 * node:    u32 count | slots | suffixes
 * slot:    i64 token | u32 value | u32 end of its suffix, which starts where the last one ends
 * suffix:  nothing, or u16 key length | partition key | entry key, if the block continues it
 * </pre>
 *
 * An instance builds nodes; the static methods read them.
 */
final class IndexNode implements AutoCloseable {
  /** As the length of an entry key: a position after every entry of the partition. */
  static final int PARTITION_END = -1;

  private static final int SLOT_BYTES = 16;
  private static final int VALUE = 8;
  private static final int SUFFIX_END = 12;

  private final NativeBuffer slots;
  private final NativeBuffer suffixes;

  IndexNode(Allocator allocator) {
    slots = new NativeBuffer(allocator, Disk.BLOCK);
    suffixes = new NativeBuffer(allocator, Disk.BLOCK);
  }

  /** Gives the next separator a suffix. */
  void suffix(long key, int keyLength, long entryKey, int entryKeyLength) {
    suffixes.putShort(keyLength);
    suffixes.put(key, keyLength);
    suffixes.put(entryKey, entryKeyLength);
  }

  void add(long token, int value) {
    slots.putLong(token);
    slots.putInt(value);
    slots.putInt(suffixes.length());
  }

  /** Adds the first separator of a node that is being built. */
  void addFirstOf(IndexNode child, int value) {
    long first = child.slots.address();
    suffixes.put(child.suffixes.address(), Memory.getInt(first + SUFFIX_END));
    add(Memory.getLong(first), value);
  }

  int count() {
    return slots.length() / SLOT_BYTES;
  }

  int length() {
    return Integer.BYTES + slots.length() + suffixes.length();
  }

  /** Writes the node and starts a new one. */
  void moveTo(long node) {
    Memory.putInt(node, count());
    Memory.copy(slots.address(), slot(node, 0), slots.length());
    Memory.copy(suffixes.address(), slot(node, count()), suffixes.length());
    slots.clear();
    suffixes.clear();
  }

  @Override
  public void close() {
    slots.close();
    suffixes.close();
  }

  static int count(long node) {
    return Memory.getInt(node);
  }

  static long token(long node, int index) {
    return Memory.getLong(slot(node, index));
  }

  static int value(long node, int index) {
    return Memory.getInt(slot(node, index) + VALUE);
  }

  /** The last separator at or before a position, or else the first. */
  static int floor(
      long node, long token, long key, int keyLength, long entryKey, int entryKeyLength) {
    int low = 0;
    for (int size = count(node); size > 1; size -= size / 2) {
      int middle = low + size / 2;
      long other = token(node, middle);
      if (other == token) {
        low = isAfter(node, middle, key, keyLength, entryKey, entryKeyLength) ? low : middle;
      } else {
        low = other < token ? middle : low;
      }
    }
    return low;
  }

  private static boolean isAfter(
      long node, int index, long key, int keyLength, long entryKey, int entryKeyLength) {
    long suffixes = slot(node, count(node));
    long start = suffixes + Memory.getInt(slot(node, index - 1) + SUFFIX_END);
    long end = suffixes + Memory.getInt(slot(node, index) + SUFFIX_END);
    if (start == end) {
      return false;
    }
    int ownKeyLength = Memory.getUnsignedShort(start);
    int order = Memory.compare(start + Short.BYTES, ownKeyLength, key, keyLength);
    if (order != 0 || entryKeyLength == PARTITION_END) {
      return order > 0;
    }
    long ownEntryKey = start + Short.BYTES + ownKeyLength;
    return Memory.compare(ownEntryKey, (int) (end - ownEntryKey), entryKey, entryKeyLength) > 0;
  }

  private static long slot(long node, int index) {
    return node + Integer.BYTES + (long) index * SLOT_BYTES;
  }
}

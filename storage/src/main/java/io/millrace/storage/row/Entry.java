package io.millrace.storage.row;

import io.millrace.stages.Memory;

/**
 * The unit that a partition is made of. Entries sort by their keys as unsigned bytes.
 *
 * <pre>
 * entry:  varint key length | key | varint body length | body
 *
 * key                        kind    body
 * (empty)                    head    a {@link Row}: the static cells and the partition's deletion
 * clustering values, 0x40    row     a {@link Row}
 * a prefix of them, 0x00     bound   a {@link Bound} that lies before all rows with that prefix
 * a prefix of them, 0xFF     bound   a {@link Bound} that lies after them
 * see {@link Piece}, 0x80    piece   some cells of a large head or row
 * </pre>
 *
 * Clustering values are in a prefix-free, byte-comparable form that never starts with 0x00 or 0xFF.
 */
public final class Entry {
  public static final int BEFORE = 0x00;
  public static final int ROW = 0x40;
  public static final int PIECE = 0x80;
  public static final int AFTER = 0xFF;

  private Entry() {}

  public static int keyLength(long entry) {
    return Varint.get(entry);
  }

  public static long key(long entry) {
    return entry + Varint.size(keyLength(entry));
  }

  public static byte[] copyKey(long entry) {
    return Memory.toArray(key(entry), keyLength(entry));
  }

  public static int bodyLength(long entry) {
    return Varint.get(key(entry) + keyLength(entry));
  }

  public static long body(long entry) {
    long lengthAt = key(entry) + keyLength(entry);
    return lengthAt + Varint.size(Varint.get(lengthAt));
  }

  /** The length of the whole entry. */
  public static int length(long entry) {
    return (int) (body(entry) - entry) + bodyLength(entry);
  }

  public static boolean isHead(long entry) {
    return Memory.getByte(entry) == 0;
  }

  public static boolean isRow(long entry) {
    return !isHead(entry) && kind(entry) == ROW;
  }

  public static boolean isBound(long entry) {
    return !isHead(entry) && kind(entry) != ROW && kind(entry) != PIECE;
  }

  public static boolean isPiece(long entry) {
    return !isHead(entry) && kind(entry) == PIECE;
  }

  private static int kind(long entry) {
    return Memory.getUnsignedByte(key(entry) + keyLength(entry) - 1);
  }

  /** Eight bytes of a key from the given offset, such that the numbers order as the bytes do. */
  public static long prefix(long key, int keyLength, int offset) {
    int rest = keyLength - offset;
    if (rest >= Long.BYTES) {
      return Long.reverseBytes(Memory.getLong(key + offset));
    }
    long prefix = 0;
    for (int i = 0; i < rest; i++) {
      prefix |=
          (long) Memory.getUnsignedByte(key + offset + i) << (Long.SIZE - Byte.SIZE * (i + 1));
    }
    return prefix;
  }

  /** Compares the entry's key with another key. */
  public static int compare(long entry, long key, int keyLength) {
    return Memory.compare(key(entry), keyLength(entry), key, keyLength);
  }
}

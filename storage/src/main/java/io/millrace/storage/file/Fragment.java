package io.millrace.storage.file;

import io.millrace.stages.Memory;
import io.millrace.storage.row.Row;

/**
 * The part of one partition that lies in one data block, whose payload is a row of these.
 *
 * <pre>
 * fragment:  i64 token | u32 whole length * 4 + flags | u16 key length | partition key
 *            | CONTINUED: i64 timestamp | u32 second   (the range deletion open at its start)
 *            | entries, at least one
 * </pre>
 */
final class Fragment {
  /** The partition began in an earlier block. */
  static final int CONTINUED = 1;

  /** The partition goes on in the next block. */
  static final int CONTINUES = 2;

  private static final int LENGTH = 8;
  private static final int KEY_LENGTH = 12;
  private static final int KEY = 14;
  private static final int DELETION_BYTES = Long.BYTES + Integer.BYTES;

  private Fragment() {}

  static int headerLength(int keyLength, boolean continued) {
    return KEY + keyLength + (continued ? DELETION_BYTES : 0);
  }

  static void putPartition(long fragment, long token, long key, int keyLength) {
    Memory.putLong(fragment, token);
    Memory.putShort(fragment + KEY_LENGTH, keyLength);
    Memory.copy(key, fragment + KEY, keyLength);
  }

  static void putOpenDeletion(long fragment, long timestamp, long deletedAtSeconds) {
    Memory.putLong(afterKey(fragment), timestamp);
    Memory.putInt(afterKey(fragment) + Long.BYTES, (int) deletedAtSeconds);
  }

  static void putLength(long fragment, int length, int flags) {
    Memory.putInt(fragment + LENGTH, length << 2 | flags);
  }

  static long token(long fragment) {
    return Memory.getLong(fragment);
  }

  static long key(long fragment) {
    return fragment + KEY;
  }

  static int keyLength(long fragment) {
    return Memory.getUnsignedShort(fragment + KEY_LENGTH);
  }

  static boolean isContinued(long fragment) {
    return (Memory.getInt(fragment + LENGTH) & CONTINUED) != 0;
  }

  static boolean continues(long fragment) {
    return (Memory.getInt(fragment + LENGTH) & CONTINUES) != 0;
  }

  static long openTimestamp(long fragment) {
    return isContinued(fragment) ? Memory.getLong(afterKey(fragment)) : Row.NO_TIMESTAMP;
  }

  static long openDeletedAtSeconds(long fragment) {
    return isContinued(fragment)
        ? Integer.toUnsignedLong(Memory.getInt(afterKey(fragment) + Long.BYTES))
        : 0;
  }

  static long entries(long fragment) {
    return fragment + headerLength(keyLength(fragment), isContinued(fragment));
  }

  static long end(long fragment) {
    return fragment + (Memory.getInt(fragment + LENGTH) >>> 2);
  }

  /** A partition's fragment among those from {@code start} to {@code end}, or 0. */
  static long find(long start, long end, long token, long key, int keyLength) {
    for (long at = start; at < end && token(at) <= token; at = end(at)) {
      if (token(at) == token && Memory.equal(key(at), keyLength(at), key, keyLength)) {
        return at;
      }
    }
    return 0;
  }

  private static long afterKey(long fragment) {
    return key(fragment) + keyLength(fragment);
  }
}

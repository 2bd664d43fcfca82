package io.millrace.storage.log;

import io.millrace.stages.Memory;
import io.millrace.storage.disk.BlockBuffer;
import io.millrace.storage.disk.Disk;

/**
 * The records of one write to the log, read or built in place. A batch starts a block.
 *
 * <pre>
 * batch:   u32 CRC32C of the rest of the header | u32 version | u64 salt | u64 position
 *          | u64 previous end | u32 length of records | u32 CRC32C of records
 *          | records | zeros to the end of the block
 * record:  u32 type (top 4 bits) and length | bytes
 * </pre>
 *
 * The previous end is where the last batch that was known to be durable ends. It is what tells
 * damage from a torn write: no crash can tear a batch that a later one vouches for.
 */
final class Batch {
  static final int FORMAT = 1;
  static final int HEADER = 40;
  static final int RECORD_HEADER = 4;

  private static final int VERSION = 4;
  private static final int SALT = 8;
  private static final int POSITION = 16;
  private static final int PREVIOUS_END = 24;
  private static final int LENGTH = 32;
  private static final int RECORDS_CRC = 36;
  private static final int TYPE_SHIFT = 28;

  private Batch() {}

  /** The bytes on disk of a batch whose records take {@code length}. */
  static int size(int length) {
    return Disk.alignUp(HEADER + length);
  }

  /** Completes the batch at the start of the buffer, around records that are in place. */
  static void finish(BlockBuffer buffer, int length, long salt, long position, long previousEnd) {
    long batch = buffer.address();
    Memory.fill(batch + HEADER + length, size(length) - HEADER - length, 0);
    Memory.putInt(batch + VERSION, FORMAT);
    Memory.putLong(batch + SALT, salt);
    Memory.putLong(batch + POSITION, position);
    Memory.putLong(batch + PREVIOUS_END, previousEnd);
    Memory.putInt(batch + LENGTH, length);
    Memory.putInt(batch + RECORDS_CRC, buffer.checksum(batch + HEADER, length));
    Memory.putInt(batch, buffer.checksum(batch + VERSION, HEADER - VERSION));
  }

  /** Whether a header was written here, rather than records or an earlier use of the file. */
  static boolean startsAt(BlockBuffer buffer, long batch, long salt, long position) {
    return Memory.getLong(batch + SALT) == salt
        && Memory.getLong(batch + POSITION) == position
        && Memory.getInt(batch) == buffer.checksum(batch + VERSION, HEADER - VERSION);
  }

  static boolean isWhole(BlockBuffer buffer, long batch) {
    return Memory.getInt(batch + RECORDS_CRC) == buffer.checksum(batch + HEADER, length(batch));
  }

  static int version(long batch) {
    return Memory.getInt(batch + VERSION);
  }

  static long previousEnd(long batch) {
    return Memory.getLong(batch + PREVIOUS_END);
  }

  static int length(long batch) {
    return Memory.getInt(batch + LENGTH);
  }

  static void putRecord(long record, int type, long from, int length) {
    Memory.putInt(record, type << TYPE_SHIFT | length);
    Memory.copy(from, record + RECORD_HEADER, length);
  }

  static int recordType(long record) {
    return Memory.getInt(record) >>> TYPE_SHIFT;
  }

  static int recordLength(long record) {
    return Memory.getInt(record) & ((1 << TYPE_SHIFT) - 1);
  }
}

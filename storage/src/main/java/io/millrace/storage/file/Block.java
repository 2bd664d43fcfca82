package io.millrace.storage.file;

import io.millrace.stages.Memory;
import io.millrace.storage.disk.BlockBuffer;
import io.millrace.storage.disk.Disk;

/**
 * The checksummed unit that a file is made of.
 *
 * <pre>
 * block:  u32 checksum | u32 stored length, with this header | u32 payload's plain length
 *         | u32 distance back to the data block before | u8 codec | u8 kind | payload
 * </pre>
 *
 * The checksum also covers the block's offset and its file's salt, so that a sound block in the
 * wrong place is not believed.
 */
final class Block {
  static final int HEADER = 18;

  static final int DATA = 0;

  /** A data block that its {@link Section} follows. */
  static final int LAST_DATA = 1;

  static final int SECTION = 2;
  static final int ROOT = 3;

  /** A gap up to this long before a page boundary is left empty, to keep blocks within pages. */
  private static final int MAX_PADDING = 512;

  private static final int STORED_LENGTH = 4;
  private static final int PLAIN_LENGTH = 8;
  private static final int BACK = 12;
  private static final int CODEC = 16;
  private static final int KIND = 17;

  private Block() {}

  static void putHeader(long block, int stored, int plain, int back, int codec, int kind) {
    Memory.putInt(block + STORED_LENGTH, stored);
    Memory.putInt(block + PLAIN_LENGTH, plain);
    Memory.putInt(block + BACK, back);
    Memory.putByte(block + CODEC, codec);
    Memory.putByte(block + KIND, kind);
  }

  static void seal(BlockBuffer buffer, long block, long offset, int salt) {
    Memory.putInt(block, checksum(buffer, block, offset, salt));
  }

  /** The buffer must hold the block's whole stored length. */
  static boolean isIntact(BlockBuffer buffer, long block, long offset, int salt) {
    return Memory.getInt(block) == checksum(buffer, block, offset, salt);
  }

  static int storedLength(long block) {
    return Memory.getInt(block + STORED_LENGTH);
  }

  static int plainLength(long block) {
    return Memory.getInt(block + PLAIN_LENGTH);
  }

  static int back(long block) {
    return Memory.getInt(block + BACK);
  }

  static int codec(long block) {
    return Memory.getByte(block + CODEC);
  }

  static int kind(long block) {
    return Memory.getByte(block + KIND);
  }

  /** Where a block starts if the one before it ends at {@code end}. */
  static long startAfter(long end) {
    long boundary = Disk.alignUp(end);
    return boundary - end <= MAX_PADDING ? boundary : end;
  }

  private static int checksum(BlockBuffer buffer, long block, long offset, int salt) {
    int crc = buffer.checksum(block + STORED_LENGTH, storedLength(block) - STORED_LENGTH);
    return crc ^ Long.hashCode(offset) ^ salt;
  }
}

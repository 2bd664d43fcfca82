package io.millrace.storage.row;

import io.millrace.stages.Memory;

/**
 * A point in a partition where the range deletion in force changes. It names both sides, so that it
 * reads the same in either direction.
 *
 * <pre>
 * body:      deletion before | deletion after
 * deletion:  i64 timestamp (Row.NO_TIMESTAMP for none) | u32 second at which it was made
 * </pre>
 */
public final class Bound {
  private static final int DELETION_BYTES = Long.BYTES + Integer.BYTES;

  private Bound() {}

  /** The timestamp of the deletion that covers the rows on the given side of the bound. */
  public static long timestamp(long entry, boolean after) {
    return Memory.getLong(side(entry, after));
  }

  public static long deletedAtSeconds(long entry, boolean after) {
    return Integer.toUnsignedLong(Memory.getInt(side(entry, after) + Long.BYTES));
  }

  /** Changes one side in place. */
  public static void set(long entry, boolean after, long timestamp, long deletedAtSeconds) {
    Memory.putLong(side(entry, after), timestamp);
    Memory.putInt(side(entry, after) + Long.BYTES, (int) deletedAtSeconds);
  }

  private static long side(long entry, boolean after) {
    return Entry.body(entry) + (after ? DELETION_BYTES : 0);
  }
}

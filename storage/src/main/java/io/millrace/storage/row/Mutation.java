package io.millrace.storage.row;

import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;

/**
 * A change to one partition, as it goes to the log and to another shard.
 *
 * <pre>
 * mutation:  i32 table | i64 token | u16 key length | partition key | entries, to the end
 * </pre>
 *
 * The entries are in key order with no key twice, and their bounds pair up: each bound's "before"
 * is the "after" of the one before it, and no deletion is left open.
 */
public final class Mutation {
  public static final int MAX_KEY_BYTES = 0xffff;

  /** No table has this id. */
  public static final int NO_TABLE = 0;

  /** The length of a mutation with no key and no entries. */
  public static final int HEADER_BYTES = 14;

  private static final int TOKEN = 4;
  private static final int KEY_LENGTH = 12;
  private static final int KEY = HEADER_BYTES;

  private Mutation() {}

  /** Appends the header. The caller appends the entries. */
  public static void begin(
      NativeBuffer out, int table, long token, byte[] key, int at, int length) {
    Memory.copy(key, at, header(out, table, token, length), length);
  }

  /** Likewise, with a key that lies outside the buffer. */
  public static void begin(NativeBuffer out, int table, long token, long key, int length) {
    Memory.copy(key, header(out, table, token, length), length);
  }

  private static long header(NativeBuffer out, int table, long token, int length) {
    long mutation = out.extend(KEY + length);
    Memory.putInt(mutation, table);
    Memory.putLong(mutation + TOKEN, token);
    Memory.putShort(mutation + KEY_LENGTH, length);
    return mutation + KEY;
  }

  public static int table(long mutation) {
    return Memory.getInt(mutation);
  }

  public static long token(long mutation) {
    return Memory.getLong(mutation + TOKEN);
  }

  public static long key(long mutation) {
    return mutation + KEY;
  }

  public static int keyLength(long mutation) {
    return Memory.getUnsignedShort(mutation + KEY_LENGTH);
  }

  public static byte[] copyKey(long mutation) {
    return Memory.toArray(key(mutation), keyLength(mutation));
  }

  public static long entries(long mutation) {
    return key(mutation) + keyLength(mutation);
  }
}

package io.millrace.replica.index;

import io.millrace.protocol.types.ComparableForm;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.wire.BigEndian;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.replica.Position;
import io.millrace.replica.RowView;
import io.millrace.stages.Memory;
import io.millrace.storage.row.Entry;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The keys by which an index names rows. As unsigned bytes they sort as a scan gives the rows.
 *
 * <pre>
 * partition:  big-endian token, with its sign bit flipped | comparable form of the partition key
 * row:        partition | entry key
 * </pre>
 */
public final class Keys {
  private Keys() {}

  /** Lies before all keys of the token, and after those of lesser ones. */
  public static byte[] before(long token) {
    return sortable(token);
  }

  /** Bytes that sort as the numbers do. */
  static byte[] sortable(long number) {
    return ByteBuffer.allocate(Long.BYTES).putLong(number ^ Long.MIN_VALUE).array();
  }

  /** Lies after all keys of the token, since no comparable form starts with 0xFF. */
  public static byte[] after(long token) {
    return join(before(token), new byte[] {(byte) Entry.AFTER});
  }

  /** The least key that is greater. */
  public static byte[] next(byte[] key) {
    return Arrays.copyOf(key, key.length + 1);
  }

  public static byte[] of(long token, byte[] partitionKey) {
    WireWriter out = new WireWriter(Long.BYTES + partitionKey.length + 8);
    begin(token, partitionKey, out);
    return out.toByteArray();
  }

  /** The key of a view's row, or of its partition. */
  static byte[] of(RowView row, boolean ofPartition, WireWriter scratch) {
    scratch.clear();
    begin(row.token(), Memory.toArray(row.key(), row.keyLength()), scratch);
    if (!ofPartition) {
      int length = Entry.keyLength(row.entry());
      int at = scratch.extend(length);
      Memory.copy(Entry.key(row.entry()), scratch.array(), at, length);
    }
    return scratch.toByteArray();
  }

  private static void begin(long token, byte[] partitionKey, WireWriter out) {
    out.writeLong(token ^ Long.MIN_VALUE);
    ComparableForm.append(NativeType.BLOB, false, partitionKey, 0, partitionKey.length, out);
  }

  public static byte[] join(byte[] partition, byte[] entryKey) {
    byte[] key = Arrays.copyOf(partition, partition.length + entryKey.length);
    System.arraycopy(entryKey, 0, key, partition.length, entryKey.length);
    return key;
  }

  public static long token(byte[] key) {
    return BigEndian.getLong(key, 0) ^ Long.MIN_VALUE;
  }

  public static byte[] partitionKey(byte[] key) {
    WireWriter out = new WireWriter(key.length);
    ComparableForm.decode(NativeType.BLOB, false, key, Long.BYTES, out);
    return out.toByteArray();
  }

  /** Where the entry key starts: at the end, in a partition's key. */
  public static int entryOffset(byte[] key) {
    return ComparableForm.skip(NativeType.BLOB, false, key, Long.BYTES);
  }

  /** The place just before a row or a partition. */
  static Position positionBefore(byte[] key) {
    int offset = entryOffset(key);
    byte[] bound = Arrays.copyOfRange(key, offset, Math.max(key.length, offset + 1));
    bound[bound.length - 1] = Entry.BEFORE;
    return new Position(token(key), partitionKey(key), bound, false);
  }
}

package io.millrace.storage.memtable;

import io.millrace.stages.Memory;
import io.millrace.storage.memory.ProbeBatch;
import io.millrace.storage.memory.TokenMap;
import io.millrace.storage.row.Bound;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.Mutation;
import io.millrace.storage.row.Row;

/**
 * One table's recent writes. Only the shard's thread may call.
 *
 * <p>The index maps a token to its {@link Partition}. Keys that share a token, which a client can
 * make at will, go in a tree; the index then holds its root, with the lowest bit set.
 *
 * <p>Rows that a partition or range deletion covers may stay, so read through a merge.
 */
public final class Memtable implements AutoCloseable {
  static final long COLLIDED = 1;

  final Memtables shared;
  final TokenMap index;
  final Arena arena;
  private long bytes;
  private long appliedBytes;
  private long partitions;
  private long minTimestamp = Long.MAX_VALUE;
  private long maxTimestamp = Row.NO_TIMESTAMP;

  Memtable(Memtables shared) {
    this.shared = shared;
    index = new TokenMap(shared.pool);
    arena = new Arena(shared.pool);
  }

  public void prefetch(ProbeBatch batch, long token) {
    index.prefetch(batch, token);
  }

  /** Merges in a {@link Mutation}, whatever table it names. This spoils every open cursor. */
  public void apply(long mutation, int mutationLength) {
    long key = Mutation.key(mutation);
    int keyLength = Mutation.keyLength(mutation);
    long entries = key + keyLength;
    int length = (int) (mutation + mutationLength - entries);
    long valueAt = index.claim(Mutation.token(mutation));
    long value = Memory.getLong(valueAt);
    if (value == 0) {
      partitions++;
      value = shared.writer.create(arena, key, keyLength, entries, length);
    } else if ((value & COLLIDED) == 0 && Partition.hasKey(value, key, keyLength)) {
      value = shared.writer.update(arena, value, entries, length);
    } else {
      value = applyAmong(value, key, keyLength, entries, length) | COLLIDED;
    }
    Memory.putLong(valueAt, value);
    appliedBytes += mutationLength;
    for (long entry = entries; entry < entries + length; entry += Entry.length(entry)) {
      noteTimestamps(entry);
    }
    setBytes(index.bytes() + arena.bytes());
  }

  /** Returns the root of the tree of partitions that have this token. */
  private long applyAmong(long value, long key, int keyLength, long entries, int length) {
    TreeEditor tree = shared.collisions;
    long root = value & ~COLLIDED;
    if (root == value) {
      tree.toStart(0);
      root = tree.insert(arena, value);
    }
    if (!tree.seek(root, key, keyLength)) {
      partitions++;
      return tree.insert(arena, shared.writer.create(arena, key, keyLength, entries, length));
    }
    long at = tree.step(false);
    Memory.putLong(at, shared.writer.update(arena, Memory.getLong(at), entries, length));
    return root;
  }

  private void noteTimestamps(long entry) {
    if (Entry.isBound(entry)) {
      note(Bound.timestamp(entry, true));
    } else if (Row.isPlain(entry)) {
      note(Row.timestampOf(entry));
    } else {
      Row row = shared.row.wrap(entry);
      note(row.hasMarker() ? row.timestamp() : Row.NO_TIMESTAMP);
      note(row.deletionTimestamp());
      while (row.nextCell()) {
        note(row.cellTimestamp());
      }
    }
  }

  private void note(long timestamp) {
    if (timestamp != Row.NO_TIMESTAMP) {
      minTimestamp = Math.min(minTimestamp, timestamp);
      maxTimestamp = Math.max(maxTimestamp, timestamp);
    }
  }

  /** The {@link Partition}, or 0. */
  long find(long token, long key, int keyLength) {
    long value = index.get(token);
    if ((value & COLLIDED) == 0) {
      return value != 0 && Partition.hasKey(value, key, keyLength) ? value : 0;
    }
    TreeCursor tree = shared.collisions;
    return tree.seek(value - COLLIDED, key, keyLength) ? tree.stepToItem(false) : 0;
  }

  /** The native memory held, as of the last write. */
  public long bytes() {
    return bytes;
  }

  /** About the size of its data: what was written, unless overwrites have left less. */
  public long dataBytes() {
    return Math.min(appliedBytes, arena.bytes());
  }

  private void setBytes(long newBytes) {
    if (newBytes != bytes) {
      shared.addBytes(newBytes - bytes);
      bytes = newBytes;
    }
  }

  public long partitions() {
    return partitions;
  }

  /** Of all writes and deletions; Long.MAX_VALUE if there is none. */
  public long minTimestamp() {
    return minTimestamp;
  }

  public long maxTimestamp() {
    return maxTimestamp;
  }

  @Override
  public void close() {
    index.close();
    arena.close();
    setBytes(0);
  }
}

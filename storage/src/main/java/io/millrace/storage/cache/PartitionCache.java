package io.millrace.storage.cache;

import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.storage.memory.ProbeBatch;
import io.millrace.storage.merge.RunMerger;
import io.millrace.storage.row.Mutation;

/**
 * Whole small partitions as runs of entries, merged across all sources and with their deletions
 * applied. Every write goes through {@link #apply}, so a hit needs no memtable or file.
 *
 * <p>An owner is a number that stands for one table's contents. To drop them all, use a new one. Of
 * keys that share a token, only one is held at a time.
 *
 * <pre>
 * item:  header | i32 owner | u16 key length | key | u16 run length | run
 * </pre>
 */
public final class PartitionCache {
  /** The most that a partition's key and entries may each take. */
  public static final int MAX_BYTES = 4096;

  private static final int OWNER = Item.HEADER_BYTES;
  private static final int KEY_LENGTH = OWNER + Integer.BYTES;
  private static final int KEY = KEY_LENGTH + Short.BYTES;

  private final Cache cache;
  private final ItemLog log;
  private final RunMerger merger;
  private long hits;
  private long misses;

  PartitionCache(Cache cache, ItemLog log, Allocator allocator) {
    this.cache = cache;
    this.log = log;
    this.merger = new RunMerger(allocator);
  }

  /** The length of a run that {@link #find} gave. It is 0 for a partition that holds nothing. */
  public static int length(long run) {
    return Memory.getUnsignedShort(run - Short.BYTES);
  }

  public void prefetch(ProbeBatch batch, int owner, long token) {
    log.prefetch(batch, hash(owner, token));
  }

  /** The partition's run, or 0. It stays valid until the next change to either kind of cache. */
  public long find(int owner, long token, long key, int keyLength) {
    long item = lookUp(owner, token, key, keyLength);
    if (item == 0) {
      misses++;
      return 0;
    }
    hits++;
    Item.set(item, Item.USED);
    return run(item, keyLength);
  }

  /** Brings the mutation's partition up to date, if it is here. */
  public void apply(int owner, long mutation, int length) {
    long token = Mutation.token(mutation);
    long key = Mutation.key(mutation);
    int keyLength = Mutation.keyLength(mutation);
    long item = lookUp(owner, token, key, keyLength);
    if (item == 0) {
      return;
    }
    long entries = key + keyLength;
    int entriesLength = (int) (mutation + length - entries);
    if (entriesLength > MAX_BYTES) {
      log.forget(item);
      return;
    }
    long run = run(item, keyLength);
    int merged = merger.merge(run, length(run), entries, entriesLength);
    if (run + merged <= item + Item.size(item)) {
      setRun(run, merger.address(), merged);
      return;
    }
    boolean used = Item.is(item, Item.USED);
    log.forget(item);
    // Only what readers have asked for is worth moving. Else writes alone would keep it here.
    if (used) {
      put(owner, token, key, keyLength, merger.address(), merged);
    }
  }

  /** Offers all that a merge of every source gives for the partition, which may be nothing. */
  public void put(int owner, long token, long key, int keyLength, long entries, int length) {
    if (length > MAX_BYTES || keyLength > MAX_BYTES || cache.isOff()) {
      return;
    }
    int size = ItemLog.sizeFor(KEY + keyLength + Short.BYTES + length);
    if (cache.makeRoom(log, size)) {
      long item = log.add(size, cache.now());
      Memory.putInt(item + OWNER, owner);
      Memory.putShort(item + KEY_LENGTH, keyLength);
      Memory.copy(key, item + KEY, keyLength);
      setRun(run(item, keyLength), entries, length);
      log.index(item, hash(owner, token));
    }
  }

  private long lookUp(int owner, long token, long key, int keyLength) {
    long item = log.find(hash(owner, token));
    boolean matches =
        item != 0
            && Memory.getInt(item + OWNER) == owner
            && Memory.equal(item + KEY, Memory.getUnsignedShort(item + KEY_LENGTH), key, keyLength);
    return matches ? item : 0;
  }

  private static long run(long item, int keyLength) {
    return item + KEY + keyLength + Short.BYTES;
  }

  private static void setRun(long run, long entries, int length) {
    Memory.putShort(run - Short.BYTES, length);
    Memory.copy(entries, run, length);
  }

  private static long hash(int owner, long token) {
    return token + owner * 0xbf58476d1ce4e5b9L;
  }

  public long hits() {
    return hits;
  }

  public long misses() {
    return misses;
  }

  void close() {
    merger.close();
  }
}

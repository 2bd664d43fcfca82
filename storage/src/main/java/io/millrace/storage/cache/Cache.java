package io.millrace.storage.cache;

import io.millrace.storage.memory.ChunkPool;

/**
 * One shard's cache: whole small partitions and file blocks under one limit. Only the shard's
 * thread may call.
 *
 * <p>The two kinds have no fixed shares. Time here is the number of extents opened, and the kind
 * whose next victim has waited longer gives way, so an idle kind shrinks to nothing.
 */
public final class Cache implements AutoCloseable {
  /**
   * A partition spares the same disk read as a block, in far less memory, so it may wait longer.
   */
  private static final int PARTITION_PATIENCE = 32;

  /** Bounds the pause of one insertion when every extent that it tries proves to be in use. */
  private static final int MAX_EVICTIONS = 8;

  private final ItemLog partitionLog;
  private final ItemLog blockLog;
  private final PartitionCache partitions;
  private final BlockCache blocks;
  private long limitBytes;
  private long now;

  public Cache(ChunkPool pool, long limitBytes) {
    this.limitBytes = limitBytes;
    partitionLog = new ItemLog(pool);
    blockLog = new ItemLog(pool);
    partitions = new PartitionCache(this, partitionLog, pool.allocator());
    blocks = new BlockCache(this, blockLog);
  }

  public PartitionCache partitions() {
    return partitions;
  }

  public BlockCache blocks() {
    return blocks;
  }

  /** 0 turns the cache off. A lower limit is reached through {@link #shrink} and insertions. */
  public void setLimit(long bytes) {
    limitBytes = bytes;
  }

  /** Takes one short step towards the limit, and returns whether another is worth taking. */
  public boolean shrink() {
    return bytes() > limitBytes && evict() && bytes() > limitBytes;
  }

  /** With the indexes. Pinned blocks can take it beyond the limit. */
  public long bytes() {
    return partitionLog.bytes() + blockLog.bytes();
  }

  boolean isOff() {
    return limitBytes <= 0;
  }

  /** Evicts so that the log can take an item, and returns whether it then fits the limit. */
  boolean makeRoom(ItemLog log, int size) {
    int growth = log.growth(size);
    if (growth == 0) {
      return true;
    }
    now++;
    int evictions = MAX_EVICTIONS + growth / ExtentQueue.MAX_PACKED_BYTES;
    for (; evictions > 0 && bytes() + growth > limitBytes; evictions--) {
      evict();
    }
    return bytes() + growth <= limitBytes;
  }

  long now() {
    return now;
  }

  private boolean evict() {
    boolean partitionsGiveWay =
        partitionLog.victimAge(now) > PARTITION_PATIENCE * blockLog.victimAge(now);
    ItemLog log = partitionsGiveWay && !partitionLog.isEmpty() ? partitionLog : blockLog;
    return !log.isEmpty() && log.evict(now);
  }

  @Override
  public void close() {
    partitions.close();
    partitionLog.close();
    blockLog.close();
  }
}

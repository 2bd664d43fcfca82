package io.millrace.storage;

/**
 * A store's state, and its totals since the start. Any thread may read, and sees values that are a
 * moment old.
 */
public interface StoreCounters {
  long memtableBytes();

  long cacheBytes();

  /** Indexes, filters and the buffers of files. */
  long indexBytes();

  long diskBytes();

  long files();

  /** What a restart would replay. */
  long logBytes();

  /** Writes to the log, each of which makes a group of records durable. */
  long logBatches();

  /** Reads of a partition that the cache answered alone. */
  long cacheHits();

  long cacheMisses();

  long flushes();

  long flushedBytes();

  long flushFailures();

  long compactions();

  long compactedBytes();

  long compactionFailures();

  /** How long writes were held back for flushes to catch up. */
  long throttledNs();
}

package io.millrace.storage.engine;

import io.millrace.storage.StoreCounters;

/** Reads the plain fields that the parts of an engine keep. */
record EngineCounters(Engine engine) implements StoreCounters {
  @Override
  public long memtableBytes() {
    return engine.memtables.bytes();
  }

  @Override
  public long cacheBytes() {
    return engine.cache.bytes();
  }

  @Override
  public long indexBytes() {
    return engine.files.memoryBytes();
  }

  @Override
  public long diskBytes() {
    return engine.ledger.diskBytes();
  }

  @Override
  public long files() {
    return engine.ledger.fileCount();
  }

  @Override
  public long logBytes() {
    return engine.flusher.logBytes();
  }

  @Override
  public long logBatches() {
    return engine.writer.log().batches();
  }

  @Override
  public long cacheHits() {
    return engine.cache.partitions().hits();
  }

  @Override
  public long cacheMisses() {
    return engine.cache.partitions().misses();
  }

  @Override
  public long flushes() {
    return engine.flusher.flushes();
  }

  @Override
  public long flushedBytes() {
    return engine.flusher.flushedBytes();
  }

  @Override
  public long flushFailures() {
    return engine.flusher.failures();
  }

  @Override
  public long compactions() {
    return engine.compactor.completed();
  }

  @Override
  public long compactedBytes() {
    return engine.compactor.bytesWritten();
  }

  @Override
  public long compactionFailures() {
    return engine.compactor.failures();
  }

  @Override
  public long throttledNs() {
    return engine.throttle.heldNs();
  }
}

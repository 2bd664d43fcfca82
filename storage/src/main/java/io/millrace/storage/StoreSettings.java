package io.millrace.storage;

/**
 * How one shard's store runs.
 *
 * @param memoryBytes the budget for memtables, cache, indexes, filters and buffers together
 * @param cache false makes every read of flushed data go to the disk
 * @param salvage whether to start despite damage, keeping all that can still be read
 */
public record StoreSettings(long memoryBytes, boolean cache, boolean salvage, RowLimits rows) {}

package io.millrace.storage;

/**
 * The size of one shard's part of a table.
 *
 * @param partitions counts a partition once for each memtable and file that holds a part of it
 */
public record Estimate(long partitions, long diskBytes, int files) {}

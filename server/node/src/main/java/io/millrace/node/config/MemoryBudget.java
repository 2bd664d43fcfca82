package io.millrace.node.config;

/**
 * How {@code memory} is divided, so that the resident size of the process stays within it.
 *
 * @param totalBytes the whole
 * @param heapBytes the most that the Java heap takes
 * @param maxFrameBytes the largest request, of which each shard must hold one with its reply
 */
record MemoryBudget(long totalBytes, long heapBytes, int maxFrameBytes) {
  static final long MIB = 1 << 20;

  /** Compiled code, the compilers' work space, classes, thread stacks and mapped libraries. */
  private static final long RUNTIME_BYTES = 112 * MIB;

  /** Socket buffers, and what malloc holds beyond what is in use. */
  private static final int SLACK_FRACTION = 64;

  private static final int REQUEST_FRACTION = 8;
  private static final long LEAST_STORAGE_BYTES = 32 * MIB;

  /** With less than this, a shard more costs more in flushes and compactions than it gains. */
  private static final long AMPLE_SHARD_BYTES = 256 * MIB;

  long requestBytesPerShard(int shards) {
    return Math.max(shardBytes() / shards / REQUEST_FRACTION, leastRequestBytes());
  }

  long storageBytesPerShard(int shards) {
    return shardBytes() / shards - requestBytesPerShard(shards);
  }

  /** The most shards that work at all; can be 0. */
  long mostShards() {
    return Math.max(0, shardBytes() / leastShardBytes());
  }

  /** The most shards that work well. */
  long ampleShards() {
    return Math.max(1, shardBytes() / Math.max(AMPLE_SHARD_BYTES, leastShardBytes()));
  }

  long leastShardBytes() {
    return LEAST_STORAGE_BYTES + leastRequestBytes();
  }

  /** What is left for all shards together. */
  long shardBytes() {
    return totalBytes - heapBytes - RUNTIME_BYTES - totalBytes / SLACK_FRACTION;
  }

  private long leastRequestBytes() {
    return 2L * maxFrameBytes;
  }
}

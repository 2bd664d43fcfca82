package io.millrace.node.config;

/**
 * How {@code memory} is divided, so that the resident size of the process stays within it.
 *
 * @param totalBytes the whole
 * @param heapBytes the most that the Java heap takes
 */
record MemoryBudget(long totalBytes, long heapBytes) {
  static final long MIB = 1 << 20;

  /** Compiled code, the compilers' work space, classes, thread stacks and mapped libraries. */
  private static final long RUNTIME_BYTES = 112 * MIB;

  /** Socket buffers, and what malloc and the allocators hold beyond what is in use. */
  private static final int SLACK_FRACTION = 64;

  private static final int REQUEST_FRACTION = 8;
  private static final int HEAP_PER_REQUEST_BYTE = 4;
  private static final long LEAST_STORAGE_BYTES = 32 * MIB;

  /** With less than this, a shard more costs more in flushes and compactions than it gains. */
  private static final long AMPLE_SHARD_BYTES = 256 * MIB;

  private static final long AMPLE_HEAP_BYTES = 64 * MIB;

  /** A frame is held as it arrives and as a body, beside other frames and replies of its size. */
  private static final int HEAP_PER_FRAME = 12;

  private static final long USUAL_FRAME_BYTES = 16 * MIB;

  /** The largest request that a shard's part of the heap can take. */
  long mostFrameBytes(int shards) {
    return heapBytes / shards / HEAP_PER_FRAME;
  }

  long defaultFrameBytes(int shards) {
    return Math.min(Long.highestOneBit(mostFrameBytes(shards)), USUAL_FRAME_BYTES);
  }

  /** Large mutations and unsent replies are native, and their limits follow from the heap. */
  long requestBytesPerShard(int shards) {
    return Math.max(
        shardBytes() / shards / REQUEST_FRACTION, heapBytes / shards / HEAP_PER_REQUEST_BYTE);
  }

  long storageBytesPerShard(int shards) {
    return shardBytes() / shards - requestBytesPerShard(shards);
  }

  /** How much of the slack each shard may keep of what it frees. */
  static long spareBytesPerShard(long totalBytes, int shards) {
    return totalBytes / SLACK_FRACTION / 2 / shards;
  }

  /** The most shards that work at all; can be 0. */
  long mostShards() {
    long requestBytes =
        Math.max(shardBytes() / REQUEST_FRACTION, heapBytes / HEAP_PER_REQUEST_BYTE);
    return Math.max(0, (shardBytes() - requestBytes) / LEAST_STORAGE_BYTES);
  }

  /** The most shards that work well. */
  long ampleShards() {
    return Math.max(1, Math.min(shardBytes() / AMPLE_SHARD_BYTES, heapBytes / AMPLE_HEAP_BYTES));
  }

  /** What is left for all shards together. */
  long shardBytes() {
    return totalBytes - heapBytes - RUNTIME_BYTES - totalBytes / SLACK_FRACTION;
  }
}

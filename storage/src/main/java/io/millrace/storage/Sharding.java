package io.millrace.storage;

/**
 * Which shard owns a token: ScyllaDB's published function, which shard-aware drivers know. The ring
 * is cut into 4,096 equal parts, and each part into one stripe for each shard.
 */
public final class Sharding {
  public static final int IGNORED_TOP_BITS = 12;

  private Sharding() {}

  public static int shardOf(long token, int shardCount) {
    return (int) Math.unsignedMultiplyHigh(token << IGNORED_TOP_BITS, shardCount);
  }
}

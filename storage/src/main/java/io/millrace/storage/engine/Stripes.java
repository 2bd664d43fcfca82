package io.millrace.storage.engine;

import java.math.BigInteger;
import java.util.Optional;

/**
 * A range of stripes, unsigned and with both ends included. A token's stripe is the token without
 * its top bits, and under any number of shards each shard owns one such range.
 */
record Stripes(long first, long last) {
  static Stripes ofShard(int shard, int shardCount) {
    return new Stripes(start(shard, shardCount), start(shard + 1, shardCount) - 1);
  }

  /** The least stripe that {@link Sharding#shardOf} gives to a shard; 0 after the last shard. */
  private static long start(int shard, int shardCount) {
    BigInteger count = BigInteger.valueOf(shardCount);
    BigInteger scaled = BigInteger.valueOf(shard).shiftLeft(Long.SIZE);
    return scaled.add(count).subtract(BigInteger.ONE).divide(count).longValue();
  }

  /** Empty if the ranges do not meet. */
  Optional<Stripes> intersect(Stripes other) {
    long from = Long.compareUnsigned(first, other.first) > 0 ? first : other.first;
    long to = Long.compareUnsigned(last, other.last) < 0 ? last : other.last;
    return Long.compareUnsigned(from, to) <= 0
        ? Optional.of(new Stripes(from, to))
        : Optional.empty();
  }
}

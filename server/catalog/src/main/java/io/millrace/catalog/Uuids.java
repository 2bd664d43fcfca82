package io.millrace.catalog;

import java.util.SplittableRandom;
import java.util.UUID;
import java.util.random.RandomGenerator;

/** Makes version 4 UUIDs without SecureRandom, which is slow to start. They are not secrets. */
final class Uuids {
  private Uuids() {}

  static UUID random(RandomGenerator random) {
    return of(random.nextLong(), random.nextLong());
  }

  /** A UUID that depends only on the arguments, so that all who apply a command agree on it. */
  static UUID derive(UUID parent, long salt) {
    long high = scramble(parent.getMostSignificantBits() ^ scramble(salt));
    return of(high, scramble(parent.getLeastSignificantBits() ^ high));
  }

  private static long scramble(long value) {
    return new SplittableRandom(value).nextLong();
  }

  private static UUID of(long high, long low) {
    return new UUID((high & ~0xF000L) | 0x4000L, (low >>> 2) | Long.MIN_VALUE);
  }
}

package io.millrace.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.random.RandomGenerator;

/**
 * This node's place in its cluster, fixed at its first start.
 *
 * @param tokens in ascending order
 */
public record Ring(String clusterName, UUID hostId, List<Long> tokens) {
  private static final int TOKEN_BITS = 4;
  private static final int TOKENS = 1 << TOKEN_BITS;

  public Ring {
    tokens = List.copyOf(tokens);
  }

  /** Makes a host id, and tokens that cut the ring into equal ranges from a random offset. */
  public static Ring create(String clusterName, RandomGenerator random) {
    long range = 1L << (Long.SIZE - TOKEN_BITS);
    // The ring's minimum is no key's token, and drivers do not expect a node to own it.
    long first = Long.MIN_VALUE + random.nextLong(1, range);
    List<Long> tokens = new ArrayList<>();
    for (int i = 0; i < TOKENS; i++) {
      tokens.add(first + i * range);
    }
    return new Ring(clusterName, Uuids.random(random), tokens);
  }
}

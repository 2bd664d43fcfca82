package io.millrace.node.client;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The memory that one shard's large replies and mutations hold until they have left. A connection
 * gets only a part of it, so a client that does not read its replies holds back only itself.
 *
 * <p>Any thread may take, since a reply grows on the shard that has its rows.
 */
final class Room {
  private final ClientLimits limits;
  private final AtomicLong usedBytes = new AtomicLong();

  Room(ClientLimits limits) {
    this.limits = limits;
  }

  /** Takes more for a request that holds {@code heldBytes} of its connection's account. */
  boolean take(AtomicLong account, long heldBytes, long bytes) {
    long connectionBytes = account.addAndGet(bytes);
    boolean alone = connectionBytes == heldBytes + bytes;
    boolean fits = usedBytes.addAndGet(bytes) <= limits.bulkBytes();
    if (fits && (alone || connectionBytes <= limits.bulkBytesPerConnection())) {
      return true;
    }
    release(account, bytes);
    return false;
  }

  void release(AtomicLong account, long bytes) {
    account.addAndGet(-bytes);
    usedBytes.addAndGet(-bytes);
  }
}

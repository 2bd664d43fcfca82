package io.millrace.query.expression;

import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A node's source of times that never repeat, in ticks of 100 ns since the epoch, for time UUIDs
 * and list positions. Any thread may call.
 */
public final class UniqueTime {
  public static final int TICKS_PER_MICRO = 10;

  private final UUID hostId;
  private final AtomicLong lastTick = new AtomicLong();

  public UniqueTime(UUID hostId) {
    this.hostId = hostId;
  }

  /** What tells this node's ticks from another's. */
  public UUID hostId() {
    return hostId;
  }

  /** Takes {@code count} ticks in a row, none before the given time, and returns the first. */
  public long take(long nowMicros, int count) {
    while (true) {
      long last = lastTick.get();
      long first = Math.max(last + 1, nowMicros * TICKS_PER_MICRO);
      if (lastTick.compareAndSet(last, first + count - 1)) {
        return first;
      }
    }
  }
}

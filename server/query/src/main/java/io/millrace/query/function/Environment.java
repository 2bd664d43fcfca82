package io.millrace.query.function;

import java.util.UUID;

/** What functions need of the request that calls them. */
public interface Environment {
  /** The wall time at which the request started. */
  long nowMicros();

  /** The present time in ticks of 100 ns since the epoch, never the same twice on this node. */
  long uniqueTick();

  UUID hostId();
}

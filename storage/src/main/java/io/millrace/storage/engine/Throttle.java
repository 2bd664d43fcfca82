package io.millrace.storage.engine;

import io.millrace.stages.Scheduler;
import io.millrace.storage.StorageException;
import org.jspecify.annotations.Nullable;

/** Whether new writes are taken, made to wait, or refused. */
final class Throttle {
  private final Scheduler scheduler;
  private boolean holding;
  private @Nullable StorageException refusal;
  private long heldSinceNs;
  private long heldNs;

  Throttle(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  boolean isHolding() {
    return holding;
  }

  @Nullable StorageException refusal() {
    return refusal;
  }

  /**
   * Returns whether anything changed.
   *
   * @param full whether there is no room for more writes
   * @param failure why no room is being made, in which case waiting would be pointless
   */
  boolean set(boolean full, @Nullable StorageException failure) {
    boolean hold = full && failure == null;
    refusal = full ? failure : null;
    if (hold == holding) {
      return false;
    }
    holding = hold;
    heldNs += hold ? 0 : scheduler.nowNs() - heldSinceNs;
    heldSinceNs = scheduler.nowNs();
    return true;
  }

  long heldNs() {
    return heldNs;
  }
}

package io.millrace.storage.engine;

import io.millrace.stages.Scheduler;

/** A pause after a failure, so that a broken disk is tried again without being hammered. */
final class Backoff {
  static final long RETRY_NS = 1_000_000_000;

  private final Scheduler scheduler;
  private boolean paused;

  Backoff(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  void pause() {
    pause(RETRY_NS);
  }

  /** Does not lengthen a pause that has begun. */
  void pause(long durationNs) {
    if (!paused) {
      paused = true;
      scheduler.schedule(durationNs, () -> paused = false);
    }
  }

  boolean isPaused() {
    return paused;
  }
}

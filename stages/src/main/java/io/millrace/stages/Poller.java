package io.millrace.stages;

/** Foreground work that a {@link Scheduler} runs on every turn. */
@FunctionalInterface
public interface Poller {
  /**
   * Does a bounded amount of work and returns how much. Zero promises that nothing can be done
   * until an I/O completion, a timer, another poller or a wake-up changes something.
   */
  int poll();
}

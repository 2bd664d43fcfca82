package io.millrace.stages;

/** Long, resumable work, such as a flush, that shares the core with requests. */
public interface BackgroundTask {
  /** The weight of all foreground work together. */
  int FOREGROUND_SHARES = 1000;

  /**
   * This task's weight against {@link #FOREGROUND_SHARES} on a busy core, which should rise with
   * its backlog; 0 while it has nothing to do or waits for the disk. Called on every turn.
   */
  int shares();

  /** Works until {@link Clock#nanoTime} passes the deadline, or until it must wait. */
  void step(long deadlineNs);
}

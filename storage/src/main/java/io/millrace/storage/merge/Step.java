package io.millrace.storage.merge;

/** How a step of a {@link Cursor} ended. */
public enum Step {
  FOUND,
  END,
  /** A block is not in memory. Once it is, the same call with the same arguments goes on. */
  BLOCKED,
  /**
   * Only from the {@code nextEntry} of a merge or a purge, which has dropped many entries in a row
   * and lets its caller look at the clock. {@link Cursor#entry} is the last one dropped: its key is
   * how far the cursor has come, and its body means nothing. Call again to go on.
   */
  SKIPPED
}

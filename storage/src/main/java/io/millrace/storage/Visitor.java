package io.millrace.storage;

import org.jspecify.annotations.Nullable;

/**
 * Receives what a read finds, merged across memtables and files, on the store's thread. Addresses
 * are valid only during the call. Other requests may run between two calls, but nothing is
 * delivered twice.
 */
public interface Visitor {
  /** What the read does next. */
  enum Next {
    CONTINUE,
    /** Leaves the rest of this partition unread; {@link #endPartition} is still called. */
    SKIP_PARTITION,
    /** Ends the read, with no call but {@link #finished}. */
    STOP
  }

  /** Starts a partition, in token and then key order. It may turn out to hold nothing live. */
  void startPartition(long token, long key, int keyLength);

  /**
   * One {@link io.millrace.storage.row.Entry}: first the head, if there is one, then the rows and
   * bounds within the slices, in the read's direction. Whatever a deletion covers is gone, but the
   * deletions themselves and expired cells are still there.
   */
  Next entry(long entry);

  Next endPartition();

  /** Called once for each time that the read was submitted, when the store has let go of it. */
  void finished(@Nullable StorageException failure);
}

package io.millrace.replica;

import io.millrace.storage.Visitor.Next;

/**
 * Takes the rows of a read, in order, on the thread of whichever shard has them. The view is valid
 * only during the call. An exception ends the read and becomes its failure.
 */
public interface RowSink {
  Next row(RowView row);

  /**
   * The read has passed very many rows that were deleted or did not match, and is now at this one.
   * A sink that has something to show can stop here, so that the client need not wait for the rest.
   */
  Next passed(RowView row);

  /** At most how many more rows the sink will take: a hint against reading ahead in vain. */
  int rowsWanted();

  /** At most how many rows of any one partition it will take; likewise a hint. */
  int rowsWantedPerPartition();
}

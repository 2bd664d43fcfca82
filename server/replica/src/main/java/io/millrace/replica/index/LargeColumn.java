package io.millrace.replica.index;

import io.millrace.replica.Mutations;
import io.millrace.replica.PartitionId;
import io.millrace.replica.RowPart;
import io.millrace.replica.RowView;
import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.Row;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An indexed column of one row that is too large for a page of a walk, so it is read in parts. */
final class LargeColumn {
  private final Shape shape;
  private final IndexedShard shard;
  private RowPart.@Nullable Cells unread;

  LargeColumn(Shape shape, IndexedShard shard, RowView row) {
    this.shape = shape;
    this.shard = shard;
    PartitionId partition =
        new PartitionId(
            shape.table().id(), row.token(), Memory.toArray(row.key(), row.keyLength()));
    long entry = entryOf(shape, row);
    int id = shape.column().id();
    unread = RowPart.Cells.of(partition, Entry.copyKey(entry), id, id);
  }

  private static long entryOf(Shape shape, RowView row) {
    return shape.column().isStatic() ? row.head() : row.entry();
  }

  /** Whether a row has such a column. */
  static boolean isIn(Shape shape, RowView row) {
    long entry = entryOf(shape, row);
    if (entry == 0 || (Entry.length(entry) <= RowPart.BYTES && !Row.hasOmissions(entry))) {
      return false;
    }
    long bytes = 0;
    for (Row cell = new Row().wrap(entry); cell.nextCell(); ) {
      if (cell.column() == shape.column().id() && cell.pathLength() > 0) {
        bytes += cell.pathLength() + cell.valueLength();
        if (cell.isOmitted() || bytes > RowPart.BYTES) {
          return true;
        }
      }
    }
    return false;
  }

  boolean hasMore() {
    return unread != null;
  }

  /** The postings of the next parts, which take about so much of the heap. It blocks. */
  Postings next(long heapBytes) {
    Postings postings = new Postings();
    while (hasMore() && postings.heapBytes() < heapBytes) {
      readPart(postings);
    }
    return postings;
  }

  private void readPart(Postings postings) {
    RowPart part =
        RowPart.read(
                Objects.requireNonNull(unread),
                shard.replica().store(),
                shard.scheduler(),
                shard.allocator())
            .orTimeout(TableWalk.PATIENCE_MINUTES, TimeUnit.MINUTES)
            .join();
    unread = part.next();
    try (Mutations copy = new Mutations(new Allocator())) {
      copy.add(part.mutation());
      new Extractor().postings(shape, copy.first(), part.mutation().length, postings::add);
    }
  }
}

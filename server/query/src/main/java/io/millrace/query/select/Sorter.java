package io.millrace.query.select;

import io.millrace.catalog.Column;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.query.expression.ColumnValue;
import io.millrace.query.expression.Scope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Puts the rows of several partitions in one order, after they were written into a reply. */
final class Sorter {
  /** What a row takes in the list, beside its key. */
  private static final int ROW_BYTES = 56;

  private final SelectPlan plan;
  private final RowKey key = new RowKey();
  private final List<Written> rows = new ArrayList<>();
  private long heldBytes;

  Sorter(SelectPlan plan) {
    this.plan = plan;
  }

  /** Takes the place of the next result row from the scope's row. */
  void placeAt(Scope scope) {
    key.clear();
    // A row of only static cells comes before all others, whichever way the columns descend.
    key.append((scope.row().entry() == 0) == plan.reversed());
    for (Column column : plan.sortKey()) {
      key.append(new ColumnValue(column), column.descending() != plan.reversed(), scope);
    }
  }

  void written(int start, int end) {
    rows.add(new Written(key.toArray(), start, end));
    heldBytes += ROW_BYTES + rows.getLast().key.length;
  }

  /** The memory that it takes to sort a reply of this length. */
  long bytesToSort(long replyLength) {
    return 2 * replyLength + heldBytes;
  }

  /** Sorts the rows, which end the reply, keeps the first few, and returns how many. */
  int sort(WireWriter reply, int limit) {
    if (rows.isEmpty()) {
      return 0;
    }
    byte[] unsorted = reply.toByteArray();
    reply.truncate(rows.getFirst().start);
    rows.sort((left, right) -> Arrays.compareUnsigned(left.key, right.key));
    List<Written> kept = rows.subList(0, Math.min(limit, rows.size()));
    kept.forEach(row -> reply.writeRaw(unsorted, row.start, row.end - row.start));
    return kept.size();
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared as a record.
  private record Written(byte[] key, int start, int end) {}
}

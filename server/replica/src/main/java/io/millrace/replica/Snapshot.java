package io.millrace.replica;

import io.millrace.stages.Memory;
import io.millrace.storage.row.Bound;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.Row;

/** What an update has read of its partition, with the earlier updates that are not yet durable. */
public final class Snapshot {
  private final UpdateCommand update;
  private final RowView view;
  private final long start;
  private final long end;
  private final long key;
  private final long timestampMicros;
  private long lastFound;

  Snapshot(
      UpdateCommand update, RowView view, long key, long entries, int length, long clockMicros) {
    this.update = update;
    this.view = view;
    this.key = key;
    this.start = entries;
    this.end = entries + length;
    this.lastFound = entries;
    long newest = newestTimestamp();
    this.timestampMicros = Math.max(clockMicros, newest == Long.MAX_VALUE ? newest : newest + 1);
  }

  /** A timestamp above all that was read, and above that of every earlier update on this shard. */
  public long timestampMicros() {
    return timestampMicros;
  }

  /** Points the view at the partition's static cells, and returns whether any is live. */
  public boolean findStatics() {
    return point(0);
  }

  /** Points the view at a row and returns true, or if it is not live at the static cells alone. */
  public boolean find(byte[] entryKey) {
    // Rows are mostly asked for in order, so the search goes on from the last one.
    long entry = search(lastFound, end, entryKey);
    entry = entry == 0 ? search(start, lastFound, entryKey) : entry;
    lastFound = entry == 0 ? lastFound : entry;
    if (entry != 0 && point(entry)) {
      return true;
    }
    point(0);
    return false;
  }

  /** Points the view at the first row, if the update read one, or else at the static cells. */
  public boolean findFirst() {
    for (long entry = start; entry < end; entry += Entry.length(entry)) {
      if (Entry.isRow(entry) && point(entry) && update.canBeFirst(entry, view)) {
        return true;
      }
    }
    point(0);
    return false;
  }

  public RowView view() {
    return view;
  }

  private static long search(long from, long to, byte[] entryKey) {
    for (long entry = from; entry < to; entry += Entry.length(entry)) {
      int same = 0;
      if (Entry.keyLength(entry) == entryKey.length) {
        while (same < entryKey.length
            && Memory.getByte(Entry.key(entry) + same) == entryKey[same]) {
          same++;
        }
      }
      if (same == entryKey.length) {
        return entry;
      }
    }
    return 0;
  }

  private boolean point(long entry) {
    PartitionId partition = update.partition;
    long head = start < end && Entry.isHead(start) ? start : 0;
    view.partition(
        update.table, update.nowSeconds, partition.token(), key, partition.key().length, head);
    return view.row(entry, false);
  }

  private long newestTimestamp() {
    long newest = Row.NO_TIMESTAMP;
    Row row = new Row();
    for (long entry = start; entry < end; entry += Entry.length(entry)) {
      if (Entry.isBound(entry)) {
        newest = Math.max(newest, Bound.timestamp(entry, true));
        continue;
      }
      newest = Math.max(newest, row.wrap(entry).deletionTimestamp());
      newest = row.hasMarker() ? Math.max(newest, row.timestamp()) : newest;
      while (row.nextCell()) {
        newest = Math.max(newest, row.cellTimestamp());
      }
    }
    return newest;
  }
}

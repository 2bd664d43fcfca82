package io.millrace.storage.merge;

import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.EntryWriter;
import io.millrace.storage.row.Row;

/** Builds one entry at a time out of the parts of others. */
final class RowCopier implements AutoCloseable {
  private static final int KEPT_BYTES = 16 << 10;

  private final NativeBuffer out;
  private final EntryWriter writer;
  private boolean empty;

  RowCopier(Allocator allocator) {
    out = new NativeBuffer(allocator, 256);
    writer = new EntryWriter(out);
  }

  /** Drops the entry built before, and starts one with the key of {@code entry}. */
  void begin(long entry) {
    clear();
    writer.begin(Entry.key(entry), Entry.keyLength(entry));
  }

  void beginWithoutKey() {
    clear();
    writer.begin(0);
  }

  /** Starts a row with all of another but its cells. */
  void beginLike(Row from) {
    begin(from.entry());
    if (from.hasMarker()) {
      marker(from);
    } else {
      noMarker(from.timestamp());
    }
    if (from.deletionTimestamp() != Row.NO_TIMESTAMP) {
      deletion(from);
    }
    exactKey(from);
  }

  void clear() {
    out.reset(KEPT_BYTES);
    empty = true;
  }

  int length() {
    return out.length();
  }

  /** Takes back the cells that were added since the entry had this length. */
  void truncate(int length) {
    out.truncate(length);
  }

  void continued() {
    writer.continued();
    empty = false;
  }

  void marker(Row from) {
    writer.row(true, from.timestamp(), from.ttl(), from.expirySeconds());
    empty = false;
  }

  void noMarker(long defaultTimestamp) {
    writer.row(false, defaultTimestamp, 0, Row.NEVER);
  }

  void deletion(Row from) {
    writer.deletion(from.deletionTimestamp(), from.deletedAtSeconds());
    empty = false;
  }

  void exactKey(Row from) {
    writer.copyExactKey(from);
  }

  void cell(Row from) {
    if (from.isTombstone()) {
      tombstone(from, from.cellExpirySeconds());
    } else if (from.isOmitted()) {
      standIn(from);
    } else {
      writer.cell(from.column(), from.cellTimestamp(), from.cellTtl(), from.cellExpirySeconds());
      endCell(from, from.valueLength());
    }
  }

  /** Adds a cell that stands in for the column of the row's current cell. */
  void standIn(Row from) {
    long expirySeconds = from.isTombstone() ? Row.NEVER : from.cellExpirySeconds();
    writer.cell(from.column(), from.cellTimestamp(), from.cellTtl(), expirySeconds);
    writer.omitted();
    Memory.putByte(writer.path(1), 0);
    writer.value(0);
    empty = false;
  }

  /** Adds a tombstone with the column, path and timestamp of the row's current cell. */
  void tombstone(Row from, long deletedAtSeconds) {
    writer.tombstone(from.column(), from.cellTimestamp(), deletedAtSeconds);
    endCell(from, 0);
  }

  private void endCell(Row from, int valueLength) {
    writer.endAs(from, valueLength);
    empty = false;
  }

  /** Returns the row, or 0 if it holds nothing. */
  long end() {
    writer.end();
    return empty ? 0 : out.address();
  }

  /** Returns a bound with the key of {@code entry}. */
  long bound(long entry, RangeDeletion before, RangeDeletion after) {
    begin(entry);
    writer.bound(before.timestamp(), before.seconds(), after.timestamp(), after.seconds());
    writer.end();
    return out.address();
  }

  @Override
  public void close() {
    out.close();
  }
}

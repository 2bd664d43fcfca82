package io.millrace.cluster.repair.walk;

import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.merge.RangeDeletion;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.EntryWriter;
import io.millrace.storage.row.Mutation;
import io.millrace.storage.row.Row;

/**
 * Copies data, just as it is stored, into a page: mutations, each after its length as an i32. A
 * large partition or row becomes several, so that each is one that a store takes.
 */
final class PageBuilder implements Sink, AutoCloseable {
  private static final int MUTATION_BYTES = 256 << 10;
  private static final int NONE = -1;

  private final int table;
  private final NativeBuffer rows;
  private final EntryWriter writer;

  /** Range deletions are known only at their ends, so each is a mutation of its own. */
  private final NativeBuffer ranges;

  private final EntryWriter rangeWriter;
  private long token;
  private long key;
  private int keyLength;
  private int mutationStart = NONE;
  private boolean inRow;

  PageBuilder(Allocator allocator, int table) {
    this.table = table;
    rows = new NativeBuffer(allocator, 1024);
    ranges = new NativeBuffer(allocator, 64);
    writer = new EntryWriter(rows);
    rangeWriter = new EntryWriter(ranges);
  }

  @Override
  public void startPartition(long newToken, NativeBuffer newKey) {
    endMutation();
    token = newToken;
    key = newKey.address();
    keyLength = newKey.length();
  }

  @Override
  public boolean takeWhole(long entry) {
    int length = Entry.length(entry);
    if (length > MUTATION_BYTES) {
      return false;
    }
    makeRoom(length);
    rows.put(entry, length);
    return true;
  }

  @Override
  public void header(int bucket, long unit, Row header) {
    makeRoom(Entry.length(header.entry()));
    writer.begin(Entry.key(header.entry()), Entry.keyLength(header.entry()));
    writer.copyHeader(header);
    inRow = true;
  }

  @Override
  public void cell(int bucket, long unit, Row header, Row cell) {
    if (!inRow || !cell.isGate()) {
      makeRoom(
          Math.max(
              cell.pathLength() + cell.valueLength(), inRow ? 0 : Entry.length(header.entry())));
    }
    if (!inRow) {
      writer.begin(Entry.key(header.entry()), Entry.keyLength(header.entry()));
      writer.row(false, cell.cellTimestamp(), 0, Row.NEVER);
      writer.copyExactKey(header);
      inRow = true;
      header.rewind();
      if (header.isGated() && !cell.isGate() && header.nextCell()) {
        writer.copyCell(header, header.valueLength());
      }
    }
    writer.copyCell(cell, cell.valueLength());
  }

  @Override
  public void endRow() {
    if (inRow) {
      writer.end();
      inRow = false;
    }
  }

  @Override
  public void endLargeRow() {
    endMutation();
  }

  @Override
  public void range(int bucket, long unit, RangeDeletion deletion, End from, End to) {
    NativeBuffer first = from.key();
    NativeBuffer last = to.key();
    if (Memory.compare(first.address(), first.length(), last.address(), last.length()) < 0) {
      int start = begin(ranges);
      rangeWriter.begin(first.address(), first.length());
      rangeWriter.bound(Row.NO_TIMESTAMP, 0, deletion.timestamp(), deletion.seconds());
      rangeWriter.end();
      rangeWriter.begin(last.address(), last.length());
      rangeWriter.bound(deletion.timestamp(), deletion.seconds(), Row.NO_TIMESTAMP, 0);
      rangeWriter.end();
      end(ranges, start);
    }
  }

  /** Leaves a mutation open: a new one, if so many more bytes would make the last too long. */
  private void makeRoom(int bytes) {
    if (mutationStart != NONE && rows.length() - mutationStart > MUTATION_BYTES - bytes) {
      endMutation();
    }
    if (mutationStart == NONE) {
      mutationStart = begin(rows);
    }
  }

  private void endMutation() {
    endRow();
    if (mutationStart != NONE) {
      end(rows, mutationStart);
      mutationStart = NONE;
    }
  }

  private int begin(NativeBuffer out) {
    int start = out.length();
    out.putInt(0);
    Mutation.begin(out, table, token, key, keyLength);
    return start;
  }

  private static void end(NativeBuffer out, int start) {
    Memory.putInt(out.address() + start, out.length() - start - Integer.BYTES);
  }

  byte[] finish() {
    endMutation();
    byte[] page = new byte[ranges.length() + rows.length()];
    Memory.copy(ranges.address(), page, 0, ranges.length());
    Memory.copy(rows.address(), page, ranges.length(), rows.length());
    return page;
  }

  @Override
  public void close() {
    rows.close();
    ranges.close();
  }
}

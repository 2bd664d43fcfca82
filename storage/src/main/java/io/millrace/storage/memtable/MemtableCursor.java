package io.millrace.storage.memtable;

import static java.util.Objects.requireNonNull;

import io.millrace.storage.merge.Cursor;
import io.millrace.storage.merge.RunCursor;
import io.millrace.storage.merge.Step;
import io.millrace.storage.row.Bound;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.Row;
import org.jspecify.annotations.Nullable;

/**
 * A reusable cursor over a memtable. It never blocks and holds nothing that must be released. It is
 * spoiled by the next write to that memtable, but not by other cursors.
 */
public final class MemtableCursor extends Cursor {
  private final PartitionScan scan = new PartitionScan();
  private final RunCursor small = new RunCursor();
  private final WideReader wide = new WideReader();
  private @Nullable Memtable memtable;
  private boolean scanning;

  /** What a cursor over one partition has yet to give, or 0. */
  private long unvisited;

  private long content;
  private int runLength;

  /** Opens on one partition, and returns whether the memtable has it. */
  public boolean openPartition(Memtable memtable, long token, long key, int keyLength) {
    open(memtable, false);
    this.token = token;
    unvisited = memtable.find(token, key, keyLength);
    if (unvisited == 0) {
      return false;
    }
    locate(unvisited);
    return true;
  }

  /** Opens from the given partition, or the first after it, to the last token; both included. */
  public void openScan(
      Memtable memtable, long firstToken, long key, int keyLength, long lastToken) {
    open(memtable, true);
    scan.open(memtable, firstToken, key, keyLength, lastToken);
  }

  private void open(Memtable source, boolean isScan) {
    // A store of a reference costs a barrier, and the memtable is nearly always the same.
    if (memtable != source) {
      memtable = source;
    }
    scanning = isScan;
    maxTimestamp = source.maxTimestamp();
  }

  private void locate(long partition) {
    key = Entry.key(partition);
    keyLength = Entry.keyLength(partition);
    content = Partition.content(partition);
    runLength = Partition.length(content);
  }

  @Override
  public Step nextPartition() {
    Memtable source = requireNonNull(memtable);
    long partition = scanning ? scan.next(source) : unvisited;
    unvisited = 0;
    if (partition == 0) {
      return Step.END;
    }
    if (scanning) {
      token = scan.token();
      locate(partition);
    }
    if (runLength == Partition.WIDE) {
      wide.open(content);
      head = source.shared.rows.read(source.arena, Partition.headAt(content));
      soleRow = 0;
    } else {
      small.open(token, key, keyLength, content, runLength);
      head = small.head();
      soleRow = head == 0 && runLength > 0 && Entry.length(content) == runLength ? content : 0;
    }
    return Step.FOUND;
  }

  @Override
  public Step seek(long target, int targetLength, boolean reversed) {
    if (runLength == Partition.WIDE) {
      long bound = wide.seek(target, targetLength, reversed);
      openTimestamp = bound == 0 ? Row.NO_TIMESTAMP : Bound.timestamp(bound, reversed);
      openDeletedAtSeconds = bound == 0 ? 0 : Bound.deletedAtSeconds(bound, reversed);
    } else {
      small.seek(target, targetLength, reversed);
      openTimestamp = small.openTimestamp();
      openDeletedAtSeconds = small.openDeletedAtSeconds();
    }
    return Step.FOUND;
  }

  @Override
  public Step nextEntry() {
    if (runLength == Partition.WIDE) {
      entry = wide.next(requireNonNull(memtable));
      return entry == 0 ? Step.END : Step.FOUND;
    }
    Step step = small.nextEntry();
    entry = small.entry();
    return step;
  }
}

package io.millrace.replica;

import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.stages.Scheduler;
import io.millrace.storage.Read;
import io.millrace.storage.StorageException;
import io.millrace.storage.Store;
import io.millrace.storage.Visitor;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.EntryWriter;
import io.millrace.storage.row.Mutation;
import io.millrace.storage.row.Piece;
import io.millrace.storage.row.Row;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads one {@link RowPart}. It leaves the store no cell to gather, so it meets no stand-in. */
final class RowPartReader implements Visitor {
  private static final long NO_ROOM_NS = 1_000_000;

  private final RowPart.Cells wanted;
  private final CompletableFuture<RowPart> result;
  private final Read read;
  private final NativeBuffer out;
  private final EntryWriter writer;
  private final Row row = new Row();

  // The least position that has not been taken.
  private int column;
  private final NativeBuffer path;

  private int cellsAt;
  private boolean begun;
  private boolean hasMore;

  private RowPartReader(
      RowPart.Cells wanted, Allocator allocator, CompletableFuture<RowPart> result) {
    this.wanted = wanted;
    this.result = result;
    PartitionId partition = wanted.partition();
    byte[] key = partition.key();
    out = new NativeBuffer(allocator, 256);
    Mutation.begin(out, partition.table(), partition.token(), key, 0, key.length);
    writer = new EntryWriter(out);
    column = wanted.column();
    path = new NativeBuffer(allocator, 32);
    path.put(wanted.path(), 0, wanted.path().length);
    read = new Read(allocator, this);
    read.partition(partition.table(), partition.token(), false);
    read.key().put(key, 0, key.length);
    if (wanted.row().length > 0) {
      addBound(Entry.BEFORE);
      addBound(Entry.AFTER);
    }
  }

  private void addBound(int kind) {
    int length = wanted.row().length;
    long bound = read.slices().addBound(length);
    Memory.copy(wanted.row(), 0, bound, length);
    Memory.putByte(bound + length - 1, kind);
  }

  static void start(
      RowPart.Cells cells,
      Store store,
      Scheduler scheduler,
      Allocator allocator,
      CompletableFuture<RowPart> result) {
    if (store.canRead()) {
      store.read(new RowPartReader(cells, allocator, result).read);
    } else {
      scheduler.schedule(NO_ROOM_NS, () -> start(cells, store, scheduler, allocator, result));
    }
  }

  @Override
  public void startPartition(long token, long key, int keyLength) {}

  @Override
  public int enterLargeRow(long entry, NativeBuffer firstPath) {
    if (!enter(entry)) {
      return Piece.LAST_COLUMN;
    }
    firstPath.put(path.address(), path.length());
    return column;
  }

  @Override
  public Keep keep(Row cell) {
    return take(cell) ? Keep.NOTHING : Keep.STOP;
  }

  @Override
  public Next entry(long entry) {
    if (!enter(entry)) {
      return Next.CONTINUE;
    }
    row.wrap(entry);
    for (boolean more = true; more && row.nextCell(); ) {
      more = isTaken(row) || take(row);
    }
    return Next.STOP;
  }

  /** Returns whether it is the entry that is wanted. */
  private boolean enter(long entry) {
    if (wanted.row().length == 0 ? !Entry.isHead(entry) : !Entry.isRow(entry)) {
      return false;
    }
    if (!begun) {
      begun = true;
      row.wrap(entry);
      writer.begin(Entry.key(entry), Entry.keyLength(entry));
      writer.copyHeader(row);
      cellsAt = out.length();
    }
    return true;
  }

  private boolean isTaken(Row cell) {
    return cell.column() == column
        ? Memory.compare(cell.path(), cell.pathLength(), path.address(), path.length()) < 0
        : cell.column() < column;
  }

  /** Returns false if the part ends before this cell. */
  private boolean take(Row cell) {
    if (cell.column() > wanted.lastColumn()) {
      return false;
    }
    hasMore = out.length() - cellsAt > RowPart.BYTES;
    if (hasMore) {
      return false;
    }
    writer.copyCell(cell, cell.valueLength());
    column = cell.column();
    path.clear();
    path.put(cell.path(), cell.pathLength());
    path.putByte(0);
    return true;
  }

  @Override
  public Next endPartition() {
    return Next.CONTINUE;
  }

  @Override
  public void finished(@Nullable StorageException failure) {
    if (begun) {
      writer.end();
    }
    RowPart.Cells rest =
        new RowPart.Cells(
            wanted.partition(), wanted.row(), column, bytes(path), wanted.lastColumn());
    RowPart part = new RowPart(bytes(out), hasMore ? rest : null);
    out.close();
    path.close();
    read.close();
    var _ = failure == null ? result.complete(part) : result.completeExceptionally(failure);
  }

  private static byte[] bytes(NativeBuffer buffer) {
    return Memory.toArray(buffer.address(), buffer.length());
  }
}

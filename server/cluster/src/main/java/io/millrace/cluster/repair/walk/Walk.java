package io.millrace.cluster.repair.walk;

import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.Read;
import io.millrace.storage.StorageException;
import io.millrace.storage.Visitor;
import io.millrace.storage.merge.RangeDeletion;
import io.millrace.storage.row.Bound;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.Piece;
import io.millrace.storage.row.Row;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One bounded read of a shard's part of a stretch. It can stop between any two entries, or cells of
 * a large row, and holds nothing until the next walk goes on from its {@link Mark}. It keeps no
 * cell of a large row for the store to gather, so it never meets a stand-in.
 */
final class Walk implements Visitor {
  /** What a step counts for, beside its bytes. */
  private static final int STEP_BYTES = 32;

  private final Mark from;
  private final Units units;
  private final Read read;
  private final CompletableFuture<Optional<Mark>> result = new CompletableFuture<>();
  private final Row header = new Row();
  private final Row cells = new Row();
  private final RangeDeletion deletion = new RangeDeletion();
  private final NativeBuffer key;

  /** The key of the last row or bound that is done. */
  private final NativeBuffer last;

  /** A copy of the entry of the large row that is under way, or else empty. */
  private final NativeBuffer large;

  /** With the column, the least position in that row which is not done. */
  private final NativeBuffer nextPath;

  private int nextColumn;
  private long token;
  private long budgetBytes;
  private boolean inFirstPartition;
  private boolean resuming;
  private @Nullable Mark stoppedAt;

  Walk(Allocator allocator, Stretch stretch, Mark from, int budgetBytes, Sink sink) {
    this.from = from;
    this.budgetBytes = budgetBytes;
    units = new Units(allocator, stretch, sink);
    key = new NativeBuffer(allocator, 32);
    last = new NativeBuffer(allocator, 32);
    large = new NativeBuffer(allocator, 32);
    nextPath = new NativeBuffer(allocator, 32);
    read = new Read(allocator, this);
    read.scan(stretch.table(), from.token(), stretch.span().end());
    read.key().put(from.key(), 0, from.key().length);
    read.afterEntry().put(from.afterEntry(), 0, from.afterEntry().length);
    read.slices().setAll();
  }

  /** Gives where to go on, or nothing at the end. */
  CompletableFuture<Optional<Mark>> start(LocalShard shard) {
    if (shard.store().canRead()) {
      shard.store().read(read);
    } else {
      shard.later(
          () -> {
            var _ = start(shard);
          });
    }
    return result;
  }

  @Override
  public void startPartition(long newToken, long address, int length) {
    token = newToken;
    key.clear();
    key.put(address, length);
    inFirstPartition = token == from.token() && Arrays.equals(bytes(key), from.key());
    resuming = inFirstPartition && from.afterEntry().length > 0;
    last.clear();
    if (resuming) {
      last.put(from.afterEntry(), 0, from.afterEntry().length);
    }
    units.startPartition(token, key);
  }

  @Override
  public void enterSlice(long at, int length, long deletionTimestamp, long deletedAtSeconds) {
    deletion.set(deletionTimestamp, deletedAtSeconds);
    units.deleteFrom(at, length, deletion, !resuming);
    resuming = false;
    if (last.length() == 0) {
      last.put(at, length);
    }
  }

  @Override
  public void leaveSlice(long at, int length) {
    deletion.clear();
    units.deleteFrom(at, length, deletion, true);
  }

  @Override
  public Next entry(long entry) {
    if (isDone(entry)) {
      return Next.CONTINUE;
    }
    boolean begun = large.length() > 0 && compare(entry, large.address()) == 0;
    if (!begun) {
      endLargeRow();
    }
    if (Entry.isBound(entry)) {
      deletion.set(Bound.timestamp(entry, true), Bound.deletedAtSeconds(entry, true));
      units.deleteFrom(Entry.key(entry), Entry.keyLength(entry), deletion, true);
    } else if (begun || resumesIn(entry)) {
      finishLargeRow(entry, begun);
    } else if (!units.takeWhole(entry)) {
      units.startRow(header.wrap(entry), false);
      for (cells.wrap(entry); cells.nextCell(); ) {
        units.cell(header, cells);
      }
      units.endRow();
    }
    budgetBytes -= STEP_BYTES + Entry.length(entry);
    passTo(entry);
    if (budgetBytes > 0 || Entry.isHead(entry)) {
      return Next.CONTINUE;
    }
    stopInPartition(null);
    return Next.STOP;
  }

  /** The entry has cells only if a compaction has made the row whole since it was begun. */
  private void finishLargeRow(long entry, boolean begun) {
    if (!begun) {
      startLargeRow(entry);
    }
    for (cells.wrap(entry); cells.nextCell(); ) {
      if (cells.column() > nextColumn
          || (cells.column() == nextColumn
              && Memory.compare(
                      cells.path(), cells.pathLength(), nextPath.address(), nextPath.length())
                  >= 0)) {
        units.cell(header, cells);
      }
    }
    endLargeRow();
  }

  @Override
  public int enterLargeRow(long entry, NativeBuffer firstPath) {
    if (isDone(entry)) {
      return Piece.LAST_COLUMN;
    }
    if (large.length() > 0 && compare(entry, large.address()) < 0) {
      // This row was written meanwhile, so the other is not done, and will start again.
      units.endLargeRow();
      large.clear();
    }
    endLargeRow();
    startLargeRow(entry);
    firstPath.put(nextPath.address(), nextPath.length());
    return nextColumn;
  }

  private void startLargeRow(long entry) {
    Mark.Cell cell = resumesIn(entry) ? from.cell() : null;
    large.put(entry, Entry.length(entry));
    units.startRow(header.wrap(large.address()), cell != null);
    nextColumn = cell == null ? 0 : cell.column();
    nextPath.clear();
    if (cell != null) {
      nextPath.put(cell.path(), 0, cell.path().length);
    }
  }

  @Override
  public Keep keep(Row cell) {
    nextColumn = cell.column();
    nextPath.clear();
    nextPath.put(cell.path(), cell.pathLength());
    if (budgetBytes <= 0) {
      stopInPartition(new Mark.Cell(Entry.copyKey(large.address()), nextColumn, bytes(nextPath)));
      return Keep.STOP;
    }
    nextPath.putByte(0);
    budgetBytes -= STEP_BYTES + cell.pathLength() + cell.valueLength();
    units.cell(header, cell);
    return Keep.NOTHING;
  }

  /** The store gives no entry for a large row that has nothing but cells. */
  private void endLargeRow() {
    if (large.length() > 0) {
      units.endLargeRow();
      passTo(large.address());
      large.clear();
    }
  }

  @Override
  public Next endPartition() {
    endLargeRow();
    // A deletion is still open only if a purge has taken the rest of the partition away.
    closeDeletion();
    budgetBytes -= STEP_BYTES;
    if (budgetBytes > 0) {
      return Next.CONTINUE;
    }
    stoppedAt = new Mark(token, Arrays.copyOf(bytes(key), key.length() + 1), new byte[0], null);
    return Next.STOP;
  }

  private void stopInPartition(Mark.@Nullable Cell cell) {
    closeDeletion();
    stoppedAt = new Mark(token, bytes(key), bytes(last), cell);
  }

  private void closeDeletion() {
    deletion.clear();
    units.deleteFrom(last.address(), last.length(), deletion, false);
  }

  @Override
  public void finished(@Nullable StorageException failure) {
    units.close();
    List.of(key, last, large, nextPath).forEach(NativeBuffer::close);
    read.close();
    if (failure == null) {
      result.complete(Optional.ofNullable(stoppedAt));
    } else {
      result.completeExceptionally(failure);
    }
  }

  /** Each read of a partition starts with its head. */
  private boolean isDone(long entry) {
    return inFirstPartition && Entry.isHead(entry) && from.isPastHead();
  }

  private boolean resumesIn(long entry) {
    Mark.Cell cell = inFirstPartition ? from.cell() : null;
    return cell != null && Arrays.equals(cell.row(), Entry.copyKey(entry));
  }

  private void passTo(long entry) {
    if (!Entry.isHead(entry)) {
      last.clear();
      last.put(Entry.key(entry), Entry.keyLength(entry));
    }
  }

  private static int compare(long entry, long other) {
    return Entry.compare(entry, Entry.key(other), Entry.keyLength(other));
  }

  private static byte[] bytes(NativeBuffer buffer) {
    return Memory.toArray(buffer.address(), buffer.length());
  }
}

package io.millrace.replica.view;

import io.millrace.catalog.Table;
import io.millrace.replica.PartitionId;
import io.millrace.replica.Position;
import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.Read;
import io.millrace.storage.StorageException;
import io.millrace.storage.Visitor;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.Mutation;
import io.millrace.storage.row.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Some of a shard's rows of a table, in order, each as a mutation of its own.
 *
 * @param next where the next page starts; null at the end of the table
 */
public record RowPage(List<Item> rows, @Nullable Position next) {
  /** One row. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
  public record Item(long token, byte[] mutation) {}

  /** Reads one page. */
  static final class Reader implements Visitor, AutoCloseable {
    private static final int PAGE_BYTES = 128 << 10;

    final Read read;
    final CompletableFuture<RowPage> page = new CompletableFuture<>();
    private final IntPredicate wanted;
    private final NativeBuffer mutation;
    private final List<Item> rows = new ArrayList<>();
    private int bytes;
    private @Nullable Position next;

    Reader(Allocator allocator, Table table, Position from, IntPredicate wanted) {
      this.wanted = wanted;
      mutation = new NativeBuffer(allocator, 256);
      read = new Read(allocator, this);
      read.scan(table.id(), from.token(), Long.MAX_VALUE);
      read.key().put(from.key(), 0, from.key().length);
      read.afterEntry().put(from.afterEntry(), 0, from.afterEntry().length);
      read.slices().setAll();
    }

    @Override
    public Keep keep(Row cell) {
      return wanted.test(cell.column()) ? Keep.CELL : Keep.NOTHING;
    }

    @Override
    public void startPartition(long token, long key, int keyLength) {
      mutation.clear();
      Mutation.begin(mutation, read.table(), token, key, keyLength);
    }

    @Override
    public Next entry(long entry) {
      if (!Entry.isRow(entry)) {
        return Next.CONTINUE;
      }
      byte[] row = new byte[mutation.length() + Entry.length(entry)];
      Memory.copy(mutation.address(), row, 0, mutation.length());
      Memory.copy(entry, row, mutation.length(), Entry.length(entry));
      rows.add(new Item(Mutation.token(mutation.address()), row));
      bytes += row.length;
      if (bytes < PAGE_BYTES) {
        return Next.CONTINUE;
      }
      PartitionId partition = PartitionId.of(mutation.address());
      next = new Position(partition.token(), partition.key(), Entry.copyKey(entry), true);
      return Next.STOP;
    }

    @Override
    public Next endPartition() {
      return Next.CONTINUE;
    }

    @Override
    public void finished(@Nullable StorageException failure) {
      if (failure == null) {
        page.complete(new RowPage(rows, next));
      } else {
        page.completeExceptionally(failure);
      }
    }

    @Override
    public void close() {
      read.close();
      mutation.close();
    }
  }
}

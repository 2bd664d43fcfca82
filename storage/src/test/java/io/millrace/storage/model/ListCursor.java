package io.millrace.storage.model;

import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.merge.Cursor;
import io.millrace.storage.merge.Step;
import io.millrace.storage.model.Item.Cells;
import io.millrace.storage.model.Item.Edge;
import io.millrace.storage.row.Row;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;

/**
 * A cursor over the model's values that grants no more than {@link Cursor} promises: it can block
 * at any step, and each step wipes what the one before it gave.
 */
public final class ListCursor extends Cursor implements AutoCloseable {
  private final Iterator<Partition> partitions;
  private final BooleanSupplier blocks;
  private final NativeBuffer keyBytes;
  private final NativeBuffer entryBytes;
  private Partition partition;
  private Iterator<Item> items;
  private int entriesGiven;

  public ListCursor(Allocator allocator, List<Partition> partitions, BooleanSupplier blocks) {
    this.partitions = partitions.iterator();
    this.blocks = blocks;
    keyBytes = new NativeBuffer(allocator, 64);
    entryBytes = new NativeBuffer(allocator, 64);
    maxTimestamp = timestamps(partitions).max().orElse(Row.NO_TIMESTAMP);
  }

  /** Those of all writes and deletions. */
  public static LongStream timestamps(List<Partition> partitions) {
    return partitions.stream()
        .flatMap(partition -> partition.items().stream())
        .flatMapToLong(
            item ->
                switch (item) {
                  case Edge edge -> LongStream.of(edge.after().timestamp());
                  case Cells row ->
                      LongStream.concat(
                          LongStream.of(row.deletion().timestamp()),
                          row.cells().stream().mapToLong(Cell::timestamp));
                })
        .filter(timestamp -> timestamp != Row.NO_TIMESTAMP);
  }

  @Override
  public Step nextPartition() {
    if (wipeAndBlock()) {
      return Step.BLOCKED;
    }
    if (!partitions.hasNext()) {
      return Step.END;
    }
    partition = partitions.next();
    token = partition.key().token();
    key = Codec.load(keyBytes, partition.key().hex());
    keyLength = keyBytes.length();
    items = partition.beyond("", false).iterator();
    List<Item> all = partition.items();
    head = !all.isEmpty() && all.getFirst().key().isEmpty() ? encode(all.getFirst()) : 0;
    return Step.FOUND;
  }

  @Override
  public Step seek(long target, int targetLength, boolean reversed) {
    if (wipeAndBlock()) {
      return Step.BLOCKED;
    }
    String hex = Codec.hex(target, targetLength);
    items = partition.beyond(hex, reversed).iterator();
    Deletion open = partition.openBeyond(hex, reversed);
    openTimestamp = open.timestamp();
    openDeletedAtSeconds = open.seconds();
    return Step.FOUND;
  }

  @Override
  public Step nextEntry() {
    if (wipeAndBlock()) {
      return Step.BLOCKED;
    }
    if (!items.hasNext()) {
      return Step.END;
    }
    entry = encode(items.next());
    entriesGiven++;
    return Step.FOUND;
  }

  public int entriesGiven() {
    return entriesGiven;
  }

  private boolean wipeAndBlock() {
    Memory.fill(entryBytes.address(), entryBytes.length(), 0);
    entryBytes.clear();
    return blocks.getAsBoolean();
  }

  private long encode(Item item) {
    Codec.writeItems(entryBytes, List.of(item));
    return entryBytes.address();
  }

  @Override
  public void close() {
    keyBytes.close();
    entryBytes.close();
  }
}

package io.millrace.replica;

import io.millrace.catalog.Table;
import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.Read;
import io.millrace.storage.Sharding;
import io.millrace.storage.Slices;
import io.millrace.storage.StorageException;
import io.millrace.storage.Visitor;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.Row;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads one partition, or one shard's part of a token range, and turns the store's entries into the
 * live rows that CQL sees. Reused from request to request.
 */
public final class ReadCommand extends Command implements Visitor, Reading, AutoCloseable {
  /** A sink hears of it each time this many rows were passed over. */
  private static final int PASSED_ROWS = 100_000;

  private static final int KEPT_BYTES = 1024;

  private final Read read;
  private final RowSink sink;

  /** In a scan, the key of the partition being read: the store's copy lasts only for a call. */
  private final NativeBuffer scanKey;

  private final NativeBuffer head;
  private @Nullable Table table;
  private @Nullable RowView view;
  private long nowSeconds;
  private boolean staticRows;
  private @Nullable BitSet columns;
  private @Nullable Conditional conditional;
  private int scanShard;
  private long token;
  private boolean hadRows;
  private int passedRows;

  public ReadCommand(Allocator allocator, RowSink sink, Consumer<Command> listener) {
    super(listener);
    this.read = new Read(allocator, this);
    this.sink = sink;
    this.scanKey = new NativeBuffer(allocator, 32);
    this.head = new NativeBuffer(allocator, 32);
  }

  /**
   * Says which rows count. This and the slices hold until they are set again.
   *
   * @param staticRows whether a partition with static cells and no row gives a row of those
   */
  public void select(Table table, long nowSeconds, boolean staticRows) {
    this.table = table;
    this.nowSeconds = nowSeconds;
    this.staticRows = staticRows;
  }

  /** Says by their ids which columns the sink reads; null for all. Nobody may change the set. */
  @SuppressWarnings("ReferenceEquality")
  public void columns(@Nullable BitSet ids) {
    if (columns != ids) { // Storing a reference costs a write barrier.
      columns = ids;
    }
  }

  /** Takes over what another command selects. */
  public void selectAs(ReadCommand other) {
    select(other.table(), other.nowSeconds, other.staticRows);
    columns(other.columns);
    slices().copyFrom(other.slices());
  }

  /** Gives a SERIAL read of one partition its request, for as long as it runs. */
  public void setConditional(@Nullable Conditional request) {
    conditional = request;
  }

  public @Nullable Conditional conditional() {
    return conditional;
  }

  public Slices slices() {
    return read.slices();
  }

  public void partition(long token, byte[] key, int offset, int length, boolean reversed) {
    read.partition(table().id(), token, reversed);
    read.key().put(key, offset, length);
    hadRows = false;
  }

  /** Reads what the shard holds from the first token to the last, both included. */
  public void scan(int shard, long firstToken, long lastToken) {
    read.scan(table().id(), firstToken, lastToken);
    scanKey.reset(KEPT_BYTES);
    scanShard = shard;
    hadRows = false;
  }

  /** Moves the start of the partition read or scan that was just set up. */
  public void resume(Position position) {
    if (read.isScan()) {
      scan(scanShard, position.token(), read.lastToken());
      read.key().put(position.key(), 0, position.key().length);
      scanKey.put(position.key(), 0, position.key().length);
    }
    read.afterEntry().put(position.afterEntry(), 0, position.afterEntry().length);
    hadRows = position.hadRows();
  }

  public Table table() {
    return Objects.requireNonNull(table);
  }

  @Override
  public long nowSeconds() {
    return nowSeconds;
  }

  public boolean isScan() {
    return read.isScan();
  }

  /** The token of the partition, or the first of a scan. */
  public long token() {
    return read.token();
  }

  public PartitionId partitionId() {
    return new PartitionId(
        read.table(), read.token(), Memory.toArray(read.key().address(), read.key().length()));
  }

  @Override
  public int rowsWanted() {
    return sink.rowsWanted();
  }

  @Override
  public int rowsWantedPerPartition() {
    return sink.rowsWantedPerPartition();
  }

  @Override
  public long unreadColumns() {
    if (columns == null) {
      return 0;
    }
    long unread = -1;
    for (int id = columns.nextSetBit(0);
        id >= 0 && id < Long.SIZE;
        id = columns.nextSetBit(id + 1)) {
      unread &= ~(1L << id);
    }
    return unread;
  }

  /** Gives back the memory that large static cells took. */
  public void reset() {
    head.reset(KEPT_BYTES);
  }

  /** Also gives back what large keys and many slices took. It must be set up anew. */
  public void forget() {
    reset();
    read.scan(0, 0, 0);
    slices().clear();
  }

  @Override
  public int shard(int shardCount) {
    return read.isScan() ? scanShard : Sharding.shardOf(read.token(), shardCount);
  }

  @Override
  protected boolean start(Replica replica) {
    return replica.tryRead(begin(replica.view()));
  }

  @Override
  public Read begin(RowView runnersView) {
    view = runnersView;
    passedRows = 0;
    return read;
  }

  @Override
  public void startPartition(long token, long key, int keyLength) {
    this.token = token;
    head.clear();
    if (read.isScan() && !Memory.equal(key, keyLength, scanKey.address(), scanKey.length())) {
      scanKey.clear();
      scanKey.put(key, keyLength);
      hadRows = false;
    }
  }

  @Override
  public Keep keep(Row cell) {
    return LiveCells.keep(table(), cell, nowSeconds, columns == null || columns.get(cell.column()));
  }

  @Override
  public Next entry(long entry) {
    if (Entry.isRow(entry)) {
      return offer(entry);
    }
    if (Entry.isHead(entry) && table().hasStatics()) {
      head.put(entry, Entry.length(entry));
    }
    return Next.CONTINUE;
  }

  @Override
  public Next endPartition() {
    return staticRows && !hadRows && head.length() > 0 && offer(0) == Next.STOP
        ? Next.STOP
        : Next.CONTINUE;
  }

  private Next offer(long entry) {
    RowView row = Objects.requireNonNull(view);
    NativeBuffer key = read.isScan() ? scanKey : read.key();
    long statics = head.length() == 0 ? 0 : head.address();
    row.partition(table(), nowSeconds, token, key.address(), key.length(), statics);
    try {
      if (row.row(entry, hadRows)) {
        hadRows = true;
        return sink.row(row);
      }
      return ++passedRows % PASSED_ROWS == 0 ? sink.passed(row) : Next.CONTINUE;
    } catch (RuntimeException e) {
      fail(e);
      return Next.STOP;
    }
  }

  @Override
  public void finished(@Nullable StorageException failure) {
    traceStep("read", "Read the rows");
    fail(failure);
    finish();
  }

  @Override
  public void close() {
    read.close();
    scanKey.close();
    head.close();
  }
}

package io.millrace.cluster.replication;

import io.millrace.catalog.Column;
import io.millrace.catalog.Table;
import io.millrace.replica.Command;
import io.millrace.replica.LiveCells;
import io.millrace.replica.MultiCell;
import io.millrace.replica.Mutations;
import io.millrace.replica.PartitionId;
import io.millrace.replica.Snapshot;
import io.millrace.replica.UpdateCommand;
import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.Slices;
import io.millrace.storage.row.Bound;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.EntryWriter;
import io.millrace.storage.row.Mutation;
import io.millrace.storage.row.Row;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Turns the deltas of a counter update into the totals of the host that leads it. Their timestamps
 * count from 0, and are moved above all that the partition holds.
 */
final class CounterDecision implements UpdateCommand.Decision {
  private final Table table;
  private final PartitionId partition;
  private final long host;
  private final long first;
  private final long end;
  private final Row row = new Row();

  private CounterDecision(Table table, long deltas, int length, long host) {
    this.table = table;
    this.host = host;
    this.first = Mutation.entries(deltas);
    this.end = deltas + length;
    this.partition = PartitionId.of(deltas);
  }

  static final int HOST_BYTES = 2 * Long.BYTES;

  /** Appends a host's id as the path of its cells. */
  static void putHost(UUID id, NativeBuffer out) {
    out.putLong(Long.reverseBytes(id.getMostSignificantBits()));
    out.putLong(Long.reverseBytes(id.getLeastSignificantBits()));
  }

  /** The deltas and the host's path must stay in place until the command has finished. */
  static UpdateCommand command(
      Site site, Table table, long deltas, int length, long host, Consumer<Command> listener) {
    CounterDecision decision = new CounterDecision(table, deltas, length, host);
    long nowSeconds = site.scheduler.epochMillis() / 1000;
    UpdateCommand command =
        new UpdateCommand(
            site.allocator, table, decision.partition, nowSeconds, decision, listener);
    for (long entry = decision.first; entry < decision.end; entry += Entry.length(entry)) {
      if (Entry.isRow(entry)) {
        addBound(entry, Entry.BEFORE, command.slices());
        addBound(entry, Entry.AFTER, command.slices());
      }
    }
    return command;
  }

  private static void addBound(long row, int side, Slices slices) {
    int length = Entry.keyLength(row);
    long key = slices.addBound(length);
    Memory.copy(Entry.key(row), key, length);
    Memory.putByte(key + length - 1, side);
  }

  @Override
  public void decide(Snapshot current, Mutations out) {
    long base = current.timestampMicros();
    EntryWriter writer =
        out.begin(table, partition.token(), partition.key(), 0, partition.key().length);
    for (long entry = first; entry < end; entry += Entry.length(entry)) {
      writer.begin(Entry.key(entry), Entry.keyLength(entry));
      if (Entry.isBound(entry)) {
        writer.bound(
            moved(Bound.timestamp(entry, false), base),
            Bound.deletedAtSeconds(entry, false),
            moved(Bound.timestamp(entry, true), base),
            Bound.deletedAtSeconds(entry, true));
      } else {
        writeRow(entry, current, writer);
      }
      writer.end();
    }
    out.end();
  }

  private static long moved(long timestamp, long base) {
    return timestamp == Row.NO_TIMESTAMP ? timestamp : base + timestamp;
  }

  private void writeRow(long entry, Snapshot current, EntryWriter writer) {
    long base = current.timestampMicros();
    if (Entry.isHead(entry)) {
      current.findStatics();
    } else {
      current.find(Entry.copyKey(entry));
    }
    row.wrap(entry);
    writer.row(false, base, 0, Row.NEVER);
    if (row.deletionTimestamp() != Row.NO_TIMESTAMP) {
      writer.deletion(base + row.deletionTimestamp(), row.deletedAtSeconds());
    }
    writer.copyExactKey(row);
    while (row.nextCell()) {
      if (row.isTombstone()) {
        writer.tombstone(row.column(), base + row.cellTimestamp(), row.cellExpirySeconds());
        writer.value(0);
      } else {
        long total = storedTotal(current, row.column()) + MultiCell.total(row);
        writer.cell(row.column(), base + row.cellTimestamp(), 0, Row.NEVER);
        Memory.copy(host, writer.path(HOST_BYTES), HOST_BYTES);
        Memory.putLong(writer.value(Long.BYTES), Long.reverseBytes(total));
      }
    }
  }

  private long storedTotal(Snapshot current, int columnId) {
    int index = table.indexOf(columnId);
    if (index >= 0) {
      Column column = table.columns().get(index);
      for (LiveCells cells = current.view().cells(column); cells.nextOf(column); ) {
        if (Memory.equal(cells.row().path(), cells.row().pathLength(), host, HOST_BYTES)) {
          return MultiCell.total(cells.row());
        }
      }
    }
    return 0;
  }
}

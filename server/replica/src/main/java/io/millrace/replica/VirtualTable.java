package io.millrace.replica;

import io.millrace.catalog.Column;
import io.millrace.catalog.Table;
import io.millrace.protocol.types.Murmur3;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.stages.Allocator;
import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.Read;
import io.millrace.storage.Slices;
import io.millrace.storage.Visitor.Next;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.EntryWriter;
import io.millrace.storage.row.Row;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table whose rows are computed, not stored. It feeds them to a {@link ReadCommand} just as a
 * store would, so everything that can be asked of a table can be asked of it. Not for a shard's
 * thread: its work is not bounded.
 */
public final class VirtualTable {
  private final Table table;
  private final List<Column> cellColumns;
  private final List<Keyed> rows;

  /** Takes rows in any order, each with wire values in the order of the table's columns. */
  public VirtualTable(Table table, List<byte[][]> values) {
    this.table = table;
    this.cellColumns =
        table.columns().stream()
            .filter(column -> !column.isPrimaryKey())
            .sorted(Comparator.comparingInt(Column::id))
            .toList();
    this.rows =
        values.stream()
            .map(row -> new Keyed(table, row))
            .sorted(
                Comparator.<Keyed>comparingLong(row -> row.token)
                    .thenComparing(row -> row.key, Arrays::compareUnsigned)
                    .thenComparing(row -> row.entryKey, Arrays::compareUnsigned))
            .toList();
  }

  /** Runs the command to its end on this thread, and returns its failure if it has one. */
  public @Nullable RuntimeException read(ReadCommand command, Allocator allocator) {
    Read read = command.begin(new RowView());
    byte[] firstKey = Memory.toArray(read.key().address(), read.key().length());
    try (NativeBuffer key = new NativeBuffer(allocator, 64);
        NativeBuffer entry = new NativeBuffer(allocator, 256)) {
      Next next = Next.CONTINUE;
      byte[] partition = null;
      for (Keyed row : read.isReversed() ? rows.reversed() : rows) {
        int order = row.compareTo(read.token(), firstKey);
        if (order < 0 || (order > 0 && (!read.isScan() || row.token > read.lastToken()))) {
          continue;
        }
        if (!Arrays.equals(partition, row.key)) {
          partition = row.key;
          key.clear();
          key.put(row.key, 0, row.key.length);
          command.startPartition(row.token, key.address(), key.length());
          next = Next.CONTINUE;
        }
        encode(row, entry);
        if (next == Next.CONTINUE && isWanted(read, entry.address(), order == 0)) {
          next = command.entry(entry.address());
        }
        if (next == Next.STOP) {
          break;
        }
      }
    }
    return command.takeFailure();
  }

  private static boolean isWanted(Read read, long entry, boolean inFirstPartition) {
    NativeBuffer after = read.afterEntry();
    if (inFirstPartition && after.length() > 0) {
      int order = Entry.compare(entry, after.address(), after.length());
      if (read.isReversed() ? order >= 0 : order <= 0) {
        return false;
      }
    }
    Slices slices = read.slices();
    return IntStream.range(0, slices.count())
        .anyMatch(
            i ->
                Entry.compare(entry, slices.start(i), slices.startLength(i)) > 0
                    && Entry.compare(entry, slices.end(i), slices.endLength(i)) < 0);
  }

  private void encode(Keyed row, NativeBuffer entry) {
    entry.clear();
    EntryWriter out = new EntryWriter(entry);
    Memory.copy(row.entryKey, 0, out.begin(row.entryKey.length), row.entryKey.length);
    out.row(true, 0, 0, Row.NEVER);
    for (Column column : cellColumns) {
      byte[] value = row.values[table.indexOf(column.id())];
      if (value != null) {
        out.cell(column.id(), 0, 0, Row.NEVER);
        Memory.copy(value, 0, out.value(value.length), value.length);
      }
    }
    out.end();
  }

  /** A row's values with the keys that it sorts by. */
  private static final class Keyed {
    final byte[][] values;
    final byte[] key;
    final long token;
    final byte[] entryKey;

    Keyed(Table table, byte[][] values) {
      WireWriter partition = new WireWriter();
      for (Column column : table.partitionKey()) {
        byte[] value = values[table.indexOf(column.id())];
        PartitionKeys.append(table, value, 0, value.length, partition);
      }
      ClusteringKey clustering = new ClusteringKey();
      for (Column column : table.clustering()) {
        byte[] value = values[table.indexOf(column.id())];
        clustering.append(column, value, 0, value.length);
      }
      this.values = values;
      this.key = partition.toByteArray();
      this.token = Murmur3.token(key, 0, key.length);
      this.entryKey = clustering.toArray(Entry.ROW);
    }

    int compareTo(long otherToken, byte[] otherKey) {
      return token != otherToken
          ? Long.compare(token, otherToken)
          : Arrays.compareUnsigned(key, otherKey);
    }
  }
}

package io.millrace.storage.model;

import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.model.Item.Cells;
import io.millrace.storage.model.Item.Edge;
import io.millrace.storage.row.Bound;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.EntryWriter;
import io.millrace.storage.row.Mutation;
import io.millrace.storage.row.Row;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntToLongFunction;

/** Turns the model's values into the row encoding, and back. */
public final class Codec {
  private Codec() {}

  public static String hex(long address, int length) {
    return HexFormat.of().formatHex(Memory.toArray(address, length));
  }

  /** Makes the buffer hold just these bytes, and returns their address. */
  public static long load(NativeBuffer out, String hex) {
    out.clear();
    put(hex, out::extend);
    return out.address();
  }

  /** Appends a whole {@link Mutation}. */
  public static void writeMutation(NativeBuffer out, int table, Partition mutation) {
    Key key = mutation.key();
    Mutation.begin(out, table, key.token(), key.bytes(), 0, key.length());
    writeItems(out, mutation.items());
  }

  public static void writeItems(NativeBuffer out, List<Item> items) {
    EntryWriter writer = new EntryWriter(out);
    for (Item item : items) {
      put(item.key(), writer::begin);
      switch (item) {
        case Cells row -> writeRow(writer, row);
        case Edge(String _, Deletion before, Deletion after) ->
            writer.bound(before.timestamp(), before.seconds(), after.timestamp(), after.seconds());
      }
      writer.end();
    }
  }

  private static void writeRow(EntryWriter writer, Cells row) {
    Cell first = row.cells().isEmpty() ? null : row.cells().getFirst();
    if (first != null && first.column() == Cell.MARKER) {
      writer.row(true, first.timestamp(), first.ttl(), first.expiry());
    } else {
      writer.row(
          false, first == null ? row.deletion().timestamp() : first.timestamp(), 0, Row.NEVER);
    }
    if (!row.deletion().equals(Deletion.NONE)) {
      writer.deletion(row.deletion().timestamp(), row.deletion().seconds());
    }
    if (!row.exactKey().isEmpty()) {
      put(row.exactKey(), writer::exactKey);
    }
    for (Cell cell : row.cells()) {
      if (cell.column() == Cell.MARKER) {
        continue;
      }
      if (cell.tombstone()) {
        writer.tombstone(cell.column(), cell.timestamp(), cell.expiry());
      } else {
        writer.cell(cell.column(), cell.timestamp(), cell.ttl(), cell.expiry());
      }
      if (!cell.path().isEmpty()) {
        put(cell.path(), writer::path);
      }
      put(cell.value(), writer::value);
    }
  }

  private static void put(String hex, IntToLongFunction room) {
    byte[] bytes = HexFormat.of().parseHex(hex);
    Memory.copy(bytes, 0, room.applyAsLong(bytes.length), bytes.length);
  }

  public static List<Item> readRun(long entries, int length) {
    List<Item> items = new ArrayList<>();
    for (long entry = entries; entry < entries + length; entry += Entry.length(entry)) {
      items.add(read(entry));
    }
    return items;
  }

  public static Item read(long entry) {
    String key = hex(Entry.key(entry), Entry.keyLength(entry));
    if (Entry.isBound(entry)) {
      return new Edge(key, side(entry, false), side(entry, true));
    }
    Row row = new Row().wrap(entry);
    List<Cell> cells = new ArrayList<>();
    if (row.hasMarker()) {
      cells.add(
          new Cell(Cell.MARKER, "", row.timestamp(), false, row.ttl(), row.expirySeconds(), ""));
    }
    while (row.nextCell()) {
      cells.add(
          new Cell(
              row.column(),
              hex(row.path(), row.pathLength()),
              row.cellTimestamp(),
              row.isTombstone(),
              row.cellTtl(),
              row.cellExpirySeconds(),
              hex(row.value(), row.valueLength())));
    }
    Deletion deletion = Deletion.of(row.deletionTimestamp(), row.deletedAtSeconds());
    return new Cells(key, deletion, hex(row.exactKey(), row.exactKeyLength()), cells);
  }

  private static Deletion side(long bound, boolean after) {
    return Deletion.of(Bound.timestamp(bound, after), Bound.deletedAtSeconds(bound, after));
  }
}

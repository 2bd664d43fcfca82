package io.millrace.cluster.capture;

import io.millrace.catalog.Column;
import io.millrace.catalog.Table;
import io.millrace.cluster.journal.JsonLine;
import io.millrace.protocol.types.ComparableForm;
import io.millrace.protocol.wire.WireReader;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.stages.Memory;
import io.millrace.storage.row.Bound;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.Mutation;
import io.millrace.storage.row.Row;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Turns the records of a capture log into JSON, as docs/change-capture.md shows it. */
public final class ChangeDecoder {
  private static final int ID_BYTES = 16;

  private final Map<Integer, Table> tables = new HashMap<>();

  /** For each table, every column that it has had. Ids are never used again. */
  private final Map<Integer, Map<Integer, Column>> columns = new HashMap<>();

  private final Row row = new Row();
  private final WireWriter value = new WireWriter();
  private final MessageDigest digest;
  private final JsonLine json;

  /** Takes a log's definitions, oldest first. */
  public ChangeDecoder(List<byte[]> definitions, JsonLine json) throws IOException {
    this.json = json;
    for (byte[] definition : definitions) {
      Table table = Definitions.decode(definition, Path.of("of a capture log"));
      tables.put(table.id(), table);
      Map<Integer, Column> byId = columns.computeIfAbsent(table.id(), _ -> new HashMap<>());
      table.columns().forEach(column -> byId.put(column.id(), column));
    }
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Adds a record's members to the object that is open. */
  public void decode(byte[] record) {
    try (Arena arena = Arena.ofConfined()) {
      decode(arena.allocateFrom(ValueLayout.JAVA_BYTE, record).address(), record.length);
    }
  }

  private void decode(long record, int length) {
    if (TableEvent.isAt(record)) {
      begin(TableEvent.at(record).name().toLowerCase(Locale.ROOT), TableEvent.table(record));
      id(record, TableEvent.IDENTIFYING_BYTES);
      json.name("timestamp").number(TableEvent.epochMicros(record));
      return;
    }
    Table table = begin("write", Mutation.table(record));
    id(record, length);
    partitionKey(table, record);
    CellDecoder cells = new CellDecoder(Objects.requireNonNull(columns.get(table.id())), json);
    long end = record + length;
    long first = Mutation.entries(record);
    if (first < end && Entry.isHead(first)) {
      row.wrap(first);
      deletion(row.deletionTimestamp());
      cells.decode("static", row);
    }
    ranges(table, first, end);
    json.name("rows").open('[');
    for (long entry = first; entry < end; entry += Entry.length(entry)) {
      if (Entry.isRow(entry)) {
        row(table, entry, cells);
      }
    }
    json.close(']');
  }

  private Table begin(String operation, int id) {
    Table table = Objects.requireNonNull(tables.get(id), "The capture log lacks a schema file");
    json.name("op").text(operation);
    json.name("keyspace").text(table.keyspace()).name("table").text(table.name());
    return table;
  }

  /** Replicas get the same bytes, with the table's id and the timestamps in them. */
  private void id(long record, int length) {
    digest.update(Memory.view(record, length));
    json.name("id").text(HexFormat.of().formatHex(digest.digest(), 0, ID_BYTES));
  }

  private void partitionKey(Table table, long mutation) {
    byte[] key = Mutation.copyKey(mutation);
    boolean composite = table.partitionKey().size() > 1;
    WireReader in = new WireReader().wrap(key);
    json.name("key").open('{');
    for (Column column : table.partitionKey()) {
      int length = composite ? in.readShort() : key.length;
      json.name(column.name()).value(column.type(), key, in.skip(length), length);
      in.skip(composite ? 1 : 0);
    }
    json.close('}');
  }

  private void row(Table table, long entry, CellDecoder cells) {
    row.wrap(entry);
    json.open('{').name("clustering");
    if (row.exactKeyLength() > 0) {
      exactClustering(table);
    } else {
      clustering(table, entry);
    }
    deletion(row.deletionTimestamp());
    if (row.hasMarker()) {
      json.name("inserted").open('{');
      cells.times(row.timestamp(), row.ttl(), row.expirySeconds());
      json.close('}');
    }
    cells.decode("cells", row);
    json.close('}');
  }

  /** Each bound that opens a deletion is followed by the one that closes it. */
  private void ranges(Table table, long first, long end) {
    boolean any = false;
    for (long entry = first; entry < end; entry += Entry.length(entry)) {
      if (!Entry.isBound(entry)) {
        continue;
      }
      if (!any) {
        json.name("ranges").open('[');
        any = true;
      }
      int side = Memory.getUnsignedByte(Entry.key(entry) + Entry.keyLength(entry) - 1);
      if (Bound.timestamp(entry, false) != Row.NO_TIMESTAMP) {
        json.name("to");
        clustering(table, entry);
        json.name("to_inclusive").flag(side == Entry.AFTER);
        deletion(Bound.timestamp(entry, false));
        json.close('}');
      }
      if (Bound.timestamp(entry, true) != Row.NO_TIMESTAMP) {
        json.open('{').name("from");
        clustering(table, entry);
        json.name("from_inclusive").flag(side == Entry.BEFORE);
      }
    }
    if (any) {
      json.close(']');
    }
  }

  /** A bound may have only the first values, or none. */
  private void clustering(Table table, long entry) {
    byte[] form = Entry.copyKey(entry);
    json.open('{');
    for (int i = 0, at = 0; at < form.length - 1; i++) {
      Column column = table.clustering().get(i);
      value.clear();
      at = ComparableForm.decode(column.type(), column.descending(), form, at, value);
      json.name(column.name()).value(column.type(), value.array(), 0, value.length());
    }
    json.close('}');
  }

  private void exactClustering(Table table) {
    WireReader in = new WireReader().wrap(Memory.toArray(row.exactKey(), row.exactKeyLength()));
    json.open('{');
    for (Column column : table.clustering()) {
      int length = in.readInt();
      json.name(column.name()).value(column.type(), in.array(), in.skip(length), length);
    }
    json.close('}');
  }

  private void deletion(long timestamp) {
    if (timestamp != Row.NO_TIMESTAMP) {
      json.name("deleted").number(timestamp);
    }
  }
}

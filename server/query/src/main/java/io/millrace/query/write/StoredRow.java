package io.millrace.query.write;

import io.millrace.catalog.Column;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.types.ElementReader;
import io.millrace.protocol.types.ListType;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.replica.LiveCells;
import io.millrace.replica.MultiCell;
import io.millrace.replica.Snapshot;
import io.millrace.stages.Memory;
import io.millrace.storage.row.Row;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** What the changes that read first ask about the row that they change. For one update. */
final class StoredRow {
  /** A host's total, and how many increments of this update came before the one that made it. */
  record Counter(long total, int earlierIncrements) {}

  private record CounterId(ByteBuffer row, int column) {}

  private final Snapshot snapshot;
  private final Map<CounterId, Counter> counters = new HashMap<>();
  private byte[] entryKey = {};

  StoredRow(Snapshot snapshot) {
    this.snapshot = snapshot;
  }

  void moveToStatics() {
    entryKey = new byte[0];
    snapshot.findStatics();
  }

  void moveTo(byte[] key) {
    entryKey = key;
    snapshot.find(key);
  }

  /** The path of the element of a list at an index, which is to be deleted or set. */
  byte[] pathAt(Column list, int index, boolean deletes) {
    LiveCells cells = snapshot.view().cells(list);
    int size = 0;
    for (; cells.nextOf(list); size++) {
      if (size == index) {
        return path(cells.row());
      }
    }
    throw CqlException.invalid(
        size == 0
            ? "Attempted to %s a list which is null"
                .formatted(deletes ? "delete an element from" : "set an element on")
            : "List index %d out of bound, list has size %d".formatted(index, size));
  }

  /** The paths, in order, of a list's elements that are among those of another list. */
  List<byte[]> pathsOf(Column list, byte[] others) {
    ListType type = (ListType) list.type();
    Set<byte[]> wanted = new TreeSet<>(type.element()::compare);
    ElementReader reader = new ElementReader().wrap(type, others, 0, others.length);
    while (reader.next()) {
      wanted.add(Arrays.copyOfRange(others, reader.offset(), reader.offset() + reader.length()));
    }
    List<byte[]> paths = new ArrayList<>();
    for (LiveCells cells = snapshot.view().cells(list); cells.nextOf(list); ) {
      Row cell = cells.row();
      if (wanted.contains(Memory.toArray(cell.value(), cell.valueLength()))) {
        paths.add(path(cell));
      }
    }
    return paths;
  }

  /** Adds to a host's total. A batch may do so again, and then builds on its own increment. */
  Counter add(Column column, WireWriter host, long delta) {
    return counters.compute(
        new CounterId(ByteBuffer.wrap(entryKey), column.id()),
        (_, earlier) ->
            earlier == null
                ? new Counter(storedTotal(column, host.toByteArray()) + delta, 0)
                : new Counter(earlier.total + delta, earlier.earlierIncrements + 1));
  }

  private long storedTotal(Column column, byte[] host) {
    for (LiveCells cells = snapshot.view().cells(column); cells.nextOf(column); ) {
      if (Arrays.equals(path(cells.row()), host)) {
        return MultiCell.total(cells.row());
      }
    }
    return 0;
  }

  private static byte[] path(Row cell) {
    return Memory.toArray(cell.path(), cell.pathLength());
  }
}

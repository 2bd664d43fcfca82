package io.millrace.query.write;

import io.millrace.catalog.Column;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.types.ElementReader;
import io.millrace.protocol.types.ListType;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.query.expression.Scope;
import io.millrace.replica.LiveCells;
import io.millrace.replica.MultiCell;
import io.millrace.replica.Snapshot;
import io.millrace.stages.Memory;
import io.millrace.storage.row.Row;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** What the changes that read first ask about the row that they change. For one update. */
final class StoredRow {
  /** A host's total, and how many increments of this update came before the one that made it. */
  record Counter(long total, int earlierIncrements) {}

  private record CellsId(ByteBuffer row, int column) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared as a record.
  private record Element(byte[] path, long timestamp, byte @Nullable [] value) {
    /** As storage merges cells: the newer wins, then a deletion, then the greater value. */
    static final Comparator<Element> PRECEDENCE =
        Comparator.comparingLong(Element::timestamp)
            .thenComparing(Element::value, Comparator.nullsLast(Arrays::compareUnsigned));
  }

  /** Roughly what an element takes in a map, beside its value. */
  private static final int ELEMENT_BYTES = 128;

  private final Snapshot snapshot;
  private final Scope scope;
  private final Map<CellsId, List<Element>> written = new HashMap<>();
  private final Map<CellsId, Counter> counters = new HashMap<>();
  private byte[] entryKey = {};

  StoredRow(Snapshot snapshot, Scope scope) {
    this.scope = scope;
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

  /** Forgets what {@link #wrote} was told: list changes see only those of their own statement. */
  void startStatement() {
    written.clear();
  }

  /** Tells of a list's cell that the statement has just written; a null value deletes. */
  void wrote(Column list, byte[] path, long timestamp, byte @Nullable [] value) {
    written
        .computeIfAbsent(id(list), _ -> new ArrayList<>())
        .add(new Element(path, timestamp, value));
  }

  /** The path of the element of a list at an index, which is to be deleted or set. */
  byte[] pathAt(Column list, int index, boolean deletes) {
    List<Element> elements = elements(list);
    if (index < 0 || index >= elements.size()) {
      throw CqlException.invalid(
          elements.isEmpty()
              ? "Attempted to %s a list which is null; append to it first"
                  .formatted(deletes ? "delete an element from" : "set an element on")
              : "List index %d out of bound: count from 0, and stay below the list's size of %d"
                  .formatted(index, elements.size()));
    }
    return elements.get(index).path;
  }

  /** The paths, in order, of a list's elements that are among those of another list. */
  List<byte[]> pathsOf(Column list, byte[] others) {
    ListType type = (ListType) list.type();
    Set<byte[]> wanted = new TreeSet<>(type.element()::compare);
    ElementReader reader = new ElementReader().wrap(type, others, 0, others.length);
    while (reader.next()) {
      wanted.add(Arrays.copyOfRange(others, reader.offset(), reader.offset() + reader.length()));
    }
    return elements(list).stream()
        .filter(each -> wanted.contains(each.value))
        .map(Element::path)
        .toList();
  }

  private List<Element> elements(Column list) {
    Map<byte[], Element> byPath = new TreeMap<>(Arrays::compareUnsigned);
    long bytes = 0;
    for (LiveCells cells = snapshot.view().cells(list); cells.nextOf(list); ) {
      Row cell = cells.row();
      bytes += ELEMENT_BYTES + cell.valueLength();
      scope.checkValue(bytes);
      Element stored =
          new Element(
              path(cell), cell.cellTimestamp(), Memory.toArray(cell.value(), cell.valueLength()));
      byPath.put(stored.path, stored);
    }
    for (Element element : written.getOrDefault(id(list), List.of())) {
      byPath.merge(element.path, element, BinaryOperator.maxBy(Element.PRECEDENCE));
    }
    return byPath.values().stream().filter(each -> each.value != null).toList();
  }

  private CellsId id(Column column) {
    return new CellsId(ByteBuffer.wrap(entryKey), column.id());
  }

  /** Adds to a host's total. A batch may do so again, and then builds on its own increment. */
  Counter add(Column column, WireWriter host, long delta) {
    return counters.compute(
        id(column),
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

package io.millrace.query.write;

import io.millrace.catalog.Column;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.types.CanonicalForm;
import io.millrace.protocol.types.ContainerType;
import io.millrace.protocol.types.CqlType;
import io.millrace.protocol.types.ElementReader;
import io.millrace.protocol.types.ListType;
import io.millrace.protocol.types.MapType;
import io.millrace.protocol.types.NativeType;
import io.millrace.protocol.types.SetType;
import io.millrace.protocol.types.UserType;
import io.millrace.protocol.wire.BigEndian;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.query.expression.Expression;
import io.millrace.query.expression.Scope;
import io.millrace.replica.MultiCell;
import io.millrace.stages.Memory;
import io.millrace.storage.row.EntryWriter;
import io.millrace.storage.row.Row;
import java.util.Arrays;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns changes into the cells of the row that is being written. Reusable; for one thread. */
final class CellWriter {
  private static final int KEPT_BYTES = 16 << 10;

  private final WireWriter value;
  private final WireWriter path = new WireWriter(32);
  private final ElementReader elements = new ElementReader();
  private @Nullable EntryWriter out;
  private long timestamp;
  private int ttl;
  private long nowSeconds;

  /** {@code value} is where each value is worked out. */
  CellWriter(WireWriter value) {
    this.value = value;
  }

  void begin(EntryWriter entries, long timestampMicros, int ttlSeconds, long now) {
    out = entries;
    timestamp = timestampMicros;
    ttl = ttlSeconds;
    nowSeconds = now;
  }

  /** Writes the header of the entry that was just begun. */
  void row(boolean marker) {
    out().row(marker, timestamp, ttl, expirySeconds());
  }

  /** Writes the header of an entry that deletes its row, or if it is the head its partition. */
  void deletedRow() {
    out().row(false, timestamp, 0, Row.NEVER);
    out().deletion(timestamp, nowSeconds);
  }

  /** Writes the body of a bound at which a deletion starts or ends. */
  void bound(boolean starts) {
    if (starts) {
      out().bound(Row.NO_TIMESTAMP, 0, timestamp, nowSeconds);
    } else {
      out().bound(timestamp, nowSeconds, Row.NO_TIMESTAMP, 0);
    }
  }

  /**
   * Writes a change's cells.
   *
   * @param stored null to check the values of a change that reads first, and write nothing of it
   */
  void write(Change change, Scope scope, @Nullable StoredRow stored) {
    value.reset(KEPT_BYTES);
    int length = change.value().append(scope, value);
    Column column = change.column();
    if (length == Expression.UNSET && change.kind() != Change.Kind.PUT) {
      return;
    }
    if (change.kind() != Change.Kind.SET || column.type().isMultiCell()) {
      writeOther(change, length, scope, stored);
    } else if (length == Expression.NULL) {
      deleteColumn(column, timestamp);
    } else {
      out().cell(column.id(), timestamp, ttl, expirySeconds());
      Memory.copy(value.array(), 0, out().value(length), length);
    }
  }

  private void writeOther(Change change, int length, Scope scope, @Nullable StoredRow stored) {
    Column column = change.column();
    switch (change.kind()) {
      case DELETE -> deleteColumn(column, timestamp);
      case SET -> {
        // Just older than the new elements, so that it deletes only those before them.
        deleteColumn(column, timestamp - 1);
        addElements(column, length, false, scope, stored);
      }
      case PUT, DELETE_ELEMENT -> put(change, length, scope, stored);
      case ADD, PREPEND, SUBTRACT -> {
        if (column.type() == NativeType.COUNTER) {
          increment(change, length, scope, stored);
        } else if (change.kind() == Change.Kind.SUBTRACT) {
          subtract(change, length, stored);
        } else {
          addElements(column, length, change.kind() == Change.Kind.PREPEND, scope, stored);
        }
      }
    }
  }

  /** Canonical sets and maps are in the order of their paths already. */
  private void addElements(
      Column column, int length, boolean prepend, Scope scope, @Nullable StoredRow stored) {
    if (length <= 0) {
      return;
    }
    ContainerType type = (ContainerType) column.type();
    if (type.isCollection()) {
      CanonicalForm.checkCount(value.array(), 0);
    }
    long position = 0;
    if (type instanceof ListType) {
      int count = BigEndian.getInt(value.array(), 0);
      long first = scope.uniqueTime().take(scope.nowMicros(), count);
      position = prepend ? -first - count : first;
    }
    elements.wrap(type, value.array(), 0, length);
    while (elements.next()) {
      path.clear();
      int keyAt = elements.offset();
      int keyLength = elements.length();
      if (type instanceof ListType) {
        MultiCell.appendListPath(position++, scope.uniqueTime().hostId().hashCode(), path);
        listElement(column, keyAt, keyLength, stored);
      } else if (type instanceof UserType) {
        if (!elements.isNull()) {
          MultiCell.appendFieldPath(elements.index(), path);
          element(column, keyAt, keyLength);
        }
      } else {
        if (type instanceof MapType) {
          elements.next();
        }
        keyedCell(column, keyAt, keyLength, elements.offset(), elements.length());
      }
    }
  }

  private void subtract(Change change, int length, @Nullable StoredRow stored) {
    Column column = change.column();
    if (length <= 0) {
      return;
    }
    CanonicalForm.checkCount(value.array(), 0);
    if (column.type() instanceof ListType) {
      if (stored != null) {
        stored
            .pathsOf(column, value.toByteArray())
            .forEach(each -> replace(column, each, -1, stored));
      }
      return;
    }
    elements.wrap((ContainerType) change.value().type(), value.array(), 0, length);
    while (elements.next()) {
      path.clear();
      keyedCell(column, elements.offset(), elements.length(), 0, Expression.NULL);
    }
  }

  /** The key is evaluated after the value, in the same buffer. */
  private void put(Change change, int length, Scope scope, @Nullable StoredRow stored) {
    Column column = change.column();
    int keyAt = value.length();
    int keyLength = Objects.requireNonNull(change.key()).append(scope, value);
    boolean list = column.type() instanceof ListType;
    if (keyLength == Expression.UNSET
        && change.kind() == Change.Kind.DELETE_ELEMENT
        && (list || column.type() instanceof SetType)) {
      return;
    }
    if (keyLength < 0 || (list && keyLength == 0)) {
      throw CqlException.invalid(
          "Invalid %s %s"
              .formatted(
                  keyLength == Expression.UNSET ? "unset" : "null",
                  list
                      ? "value for list index"
                      : column.type() instanceof SetType ? "set element" : "map key"));
    }
    path.clear();
    if (length == Expression.UNSET) {
      if (list && stored != null) {
        stored.pathAt(
            column, BigEndian.getInt(value.array(), keyAt), false); // The index must still be good.
      }
    } else if (column.type() instanceof UserType) {
      MultiCell.appendFieldPath(BigEndian.getInt(value.array(), keyAt), path);
      element(column, 0, length);
    } else if (!list) {
      keyedCell(column, keyAt, keyLength, 0, length);
    } else if (stored != null) {
      replace(
          column,
          stored.pathAt(column, BigEndian.getInt(value.array(), keyAt), length < 0),
          length,
          stored);
    }
  }

  private void increment(Change change, int length, Scope scope, @Nullable StoredRow stored) {
    if (length != Long.BYTES) {
      throw CqlException.invalid(
          "Invalid null value for counter increment; give a number, or leave it unset");
    }
    long delta = BigEndian.getLong(value.array(), 0);
    boolean subtracts = change.kind() == Change.Kind.SUBTRACT;
    if (subtracts && delta == Long.MIN_VALUE) {
      throw CqlException.invalid("The negation of " + delta + " overflows a counter");
    }
    if (stored == null) {
      return;
    }
    UUID host = scope.uniqueTime().hostId();
    path.clear();
    path.writeLong(host.getMostSignificantBits());
    path.writeLong(host.getLeastSignificantBits());
    StoredRow.Counter counter = stored.add(change.column(), path, subtracts ? -delta : delta);
    out().cell(change.column().id(), timestamp + counter.earlierIncrements(), 0, Row.NEVER);
    writePath();
    Memory.putLong(out().value(Long.BYTES), Long.reverseBytes(counter.total()));
  }

  /** Writes the cell of a set's element or of a map's entry; a negative length deletes it. */
  private void keyedCell(Column column, int keyAt, int keyLength, int valueAt, int valueLength) {
    CqlType type = column.type();
    MultiCell.appendKeyPath(type, value.array(), keyAt, keyLength, path);
    boolean keepsKey = MultiCell.keepsKeys(type);
    if (valueLength < 0 || !keepsKey) {
      element(column, valueAt, type instanceof SetType ? Math.min(valueLength, 0) : valueLength);
    } else if (type instanceof SetType) {
      element(column, keyAt, keyLength);
    } else {
      int start = value.length();
      value.writeBytes(value.array(), keyAt, keyLength);
      value.writeRaw(value.array(), valueAt, valueLength);
      element(column, start, value.length() - start);
      value.truncate(start);
    }
  }

  private void replace(Column list, byte[] storedPath, int length, StoredRow stored) {
    path.clear();
    path.writeRaw(storedPath);
    listElement(list, 0, length, stored);
  }

  /** Writes the cell at the path, with a range of the value buffer; a negative length deletes. */
  private void element(Column column, int offset, int length) {
    if (length < 0) {
      out().tombstone(column.id(), timestamp, nowSeconds);
      writePath();
      out().value(0);
    } else {
      out().cell(column.id(), timestamp, ttl, expirySeconds());
      writePath();
      Memory.copy(value.array(), offset, out().value(length), length);
    }
  }

  /** The same for a list, whose later changes in the statement must see this one. */
  private void listElement(Column column, int offset, int length, @Nullable StoredRow stored) {
    element(column, offset, length);
    if (stored != null) {
      stored.wrote(
          column,
          path.toByteArray(),
          timestamp,
          length < 0 ? null : Arrays.copyOfRange(value.array(), offset, offset + length));
    }
  }

  private void writePath() {
    Memory.copy(path.array(), 0, out().path(path.length()), path.length());
  }

  private void deleteColumn(Column column, long atTimestamp) {
    out().tombstone(column.id(), atTimestamp, nowSeconds);
    out().value(0);
  }

  private long expirySeconds() {
    return ttl == 0 ? Row.NEVER : nowSeconds + ttl;
  }

  private EntryWriter out() {
    return Objects.requireNonNull(out);
  }
}

package io.millrace.replica;

import io.millrace.catalog.Column;
import io.millrace.catalog.Table;
import io.millrace.protocol.types.ComparableForm;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.stages.Memory;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.Row;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One row as CQL sees it: a flyweight over its partition key, the partition's head and its own
 * entry, which gives any column's value in wire form. For one thread at a time.
 */
public final class RowView {
  private static final byte[] START = {(byte) Entry.BEFORE};
  private static final byte[] END = {(byte) Entry.AFTER};

  private final LiveCells cells = new LiveCells();
  private final LiveCells statics = new LiveCells();
  private byte[] form = new byte[64];
  private @Nullable Table table;
  private long nowSeconds;
  private long token;
  private long key;
  private int keyLength;
  private long head;
  private long entry;
  private boolean hadRows;
  private boolean staticsIndexed;

  /** Points at a partition. The head is 0 if there is none. */
  public void partition(
      Table table, long nowSeconds, long token, long key, int keyLength, long head) {
    if (this.table != table) { // Storing a reference costs a write barrier, and it seldom changes.
      this.table = table;
    }
    this.nowSeconds = nowSeconds;
    this.token = token;
    this.key = key;
    this.keyLength = keyLength;
    this.head = head;
    staticsIndexed = false;
  }

  /**
   * Points at a row of the partition and returns whether it is live. Entry 0 is the row that holds
   * only the static cells.
   *
   * @param hadRows whether an earlier row of the partition was part of the result
   */
  public boolean row(long entry, boolean hadRows) {
    this.entry = entry;
    this.hadRows = hadRows;
    boolean live = cells.index(table(), entry, nowSeconds);
    return entry == 0 ? indexStatics() : live;
  }

  public Table table() {
    return Objects.requireNonNull(table);
  }

  public long token() {
    return token;
  }

  public long key() {
    return key;
  }

  public int keyLength() {
    return keyLength;
  }

  public long head() {
    return head;
  }

  public long entry() {
    return entry;
  }

  /** Whether this is the first row that its partition gives. */
  public boolean startsPartition() {
    return !hadRows;
  }

  /** The stored size of the row, which is about what all its values take in a reply. */
  public int storedBytes() {
    return keyLength
        + (head == 0 ? 0 : Entry.length(head))
        + (entry == 0 ? 0 : Entry.length(entry));
  }

  /** Appends a column's value, with no length before it, and returns its length or -1 for null. */
  public int append(Column column, WireWriter out) {
    Column.Kind kind = column.kind();
    if (kind == Column.Kind.REGULAR) {
      return cells.append(column, out);
    }
    if (kind == Column.Kind.STATIC) {
      return cells(column).append(column, out);
    }
    if (kind == Column.Kind.PARTITION_KEY) {
      return PartitionKeys.extract(table(), column.position(), key, keyLength, out);
    }
    return entry == 0 ? -1 : appendClustering(column, out);
  }

  /** The cells among which a static or regular column's are, before the first. */
  public LiveCells cells(Column column) {
    if (column.isStatic() && !staticsIndexed) {
      indexStatics();
    }
    LiveCells found = column.isStatic() ? statics : cells;
    found.row().rewind();
    return found;
  }

  /** Where a read goes on with the next row. */
  public Position after(boolean reversed, boolean thisRowCounts) {
    return position(
        entry == 0 ? (reversed ? START : END) : Entry.copyKey(entry), hadRows || thisRowCounts);
  }

  /** Where a read goes on with this very row. */
  public Position before(boolean reversed) {
    byte[] bound = entry == 0 ? new byte[1] : Entry.copyKey(entry);
    bound[bound.length - 1] = (byte) (reversed ? Entry.AFTER : Entry.BEFORE);
    return position(bound, hadRows);
  }

  /** Where a read goes on with the next partition. */
  public Position afterPartition(boolean reversed) {
    return position(reversed ? START : END, true);
  }

  private Position position(byte[] afterEntry, boolean partitionHadRows) {
    return new Position(token, Memory.toArray(key, keyLength), afterEntry, partitionHadRows);
  }

  private boolean indexStatics() {
    staticsIndexed = true;
    return statics.index(table(), head, nowSeconds);
  }

  private int appendClustering(Column column, WireWriter out) {
    Row row = cells.row();
    if (row.exactKeyLength() > 0) {
      long value = row.exactKey();
      for (int i = 0; i < column.position(); i++) {
        value += Integer.BYTES + lengthAt(value);
      }
      return copy(value + Integer.BYTES, lengthAt(value), out);
    }
    int length = Entry.keyLength(entry);
    if (length > form.length) {
      form = new byte[length];
    }
    Memory.copy(Entry.key(entry), form, 0, length);
    int at = 0;
    for (int i = 0; i < column.position(); i++) {
      Column earlier = table().clustering().get(i);
      at = ComparableForm.skip(earlier.type(), earlier.descending(), form, at);
    }
    int start = out.length();
    ComparableForm.decode(column.type(), column.descending(), form, at, out);
    return out.length() - start;
  }

  static int lengthAt(long address) {
    return Integer.reverseBytes(Memory.getInt(address));
  }

  static int copy(long value, int length, WireWriter out) {
    int at = out.extend(length);
    Memory.copy(value, out.array(), at, length);
    return length;
  }
}

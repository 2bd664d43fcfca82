package io.millrace.replica;

import io.millrace.catalog.Column;
import io.millrace.protocol.types.ComparableForm;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.stages.Memory;
import io.millrace.storage.row.Entry;
import io.millrace.storage.row.EntryWriter;
import java.util.Arrays;

/**
 * Builds the entry key of a row or a bound from clustering values, and the exact key that a row
 * keeps where that loses something: each value as [bytes]. Reusable; for one thread at a time.
 */
public final class ClusteringKey {
  private static final int KEPT_BYTES = 1024;

  private final WireWriter form = new WireWriter(32);
  private final WireWriter exact = new WireWriter(32);
  private boolean lossy;

  public void clear() {
    form.reset(KEPT_BYTES);
    exact.reset(KEPT_BYTES);
    lossy = false;
  }

  /** Appends the value of the next clustering column. */
  public void append(Column column, byte[] value, int offset, int length) {
    ComparableForm.append(column.type(), column.descending(), value, offset, length, form);
    exact.writeBytes(value, offset, length);
    lossy |= !ComparableForm.isLossless(column.type());
  }

  /** The comparable form of the values so far, which an entry key starts with. */
  public WireWriter form() {
    return form;
  }

  /** The length of the entry key. */
  public int length() {
    return form.length() + 1;
  }

  /** Writes the entry key, ending in {@link Entry#ROW}, {@link Entry#BEFORE} or AFTER. */
  public void copyTo(long address, int kind) {
    Memory.copy(form.array(), 0, address, form.length());
    Memory.putByte(address + form.length(), kind);
  }

  /** The entry key, for slow paths. */
  public byte[] toArray(int kind) {
    byte[] key = Arrays.copyOf(form.array(), length());
    key[form.length()] = (byte) kind;
    return key;
  }

  /** Gives the row that is being written its exact key, if it needs one. */
  public void writeExact(EntryWriter row) {
    if (lossy) {
      Memory.copy(exact.array(), 0, row.exactKey(exact.length()), exact.length());
    }
  }
}

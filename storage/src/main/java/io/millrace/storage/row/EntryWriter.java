package io.millrace.storage.row;

import io.millrace.stages.Memory;
import io.millrace.stages.NativeBuffer;

/**
 * Appends entries to a buffer, in the layouts that {@link Entry}, {@link Row} and {@link Bound}
 * draw. Calls follow the layout's order:
 *
 * <pre>
 * begin, row, [deletion], [exactKey], (cell | tombstone, [path], value)..., end
 * begin, bound, end
 * </pre>
 *
 * Bytes passed by address must lie outside the buffer.
 */
public final class EntryWriter {
  private final NativeBuffer out;
  private int bodyOffset;
  private int cellFlagsOffset;
  private long rowTimestamp;
  private int rowTtl;
  private long rowExpirySeconds;

  public EntryWriter(NativeBuffer out) {
    this.out = out;
  }

  public void begin(long key, int keyLength) {
    Memory.copy(key, begin(keyLength), keyLength);
  }

  /** Starts an entry and returns the address at which the caller must at once put its key. */
  public long begin(int keyLength) {
    long key = Varint.put(out.extend(Varint.size(keyLength) + keyLength + 1), keyLength);
    bodyOffset = out.length();
    return key;
  }

  /** Writes a row's header. The expiry is {@link Row#NEVER} when the ttl is 0. */
  public void row(boolean marker, long timestamp, int ttl, long expirySeconds) {
    rowTimestamp = timestamp;
    rowTtl = ttl;
    rowExpirySeconds = expirySeconds;
    long at = out.extend(1 + Long.BYTES);
    Memory.putByte(at, (marker ? Row.MARKER : 0) | (ttl == 0 ? 0 : Row.EXPIRING));
    Memory.putLong(at + 1, timestamp);
    if (ttl != 0) {
      putExpiry(ttl, expirySeconds);
    }
  }

  public void deletion(long timestamp, long deletedAtSeconds) {
    setFlag(bodyOffset, Row.DELETED);
    putDeletion(timestamp, deletedAtSeconds);
  }

  /** Writes all of a row that comes before its cells: marker, deletion and exact key. */
  public void copyHeader(Row from) {
    row(from.hasMarker(), from.timestamp(), from.ttl(), from.expirySeconds());
    if (from.deletionTimestamp() != Row.NO_TIMESTAMP) {
      deletion(from.deletionTimestamp(), from.deletedAtSeconds());
    }
    copyExactKey(from);
  }

  /** Writes a row's exact key, if it has one. */
  public void copyExactKey(Row from) {
    int length = from.exactKeyLength();
    if (length > 0) {
      Memory.copy(from.exactKey(), exactKey(length), length);
    }
  }

  /** Says that more of the row's cells are in {@link Piece}s. */
  public void continued() {
    setFlag(bodyOffset, Row.CONTINUED);
  }

  /** Makes the cell that was just started one that {@linkplain Row#isOmitted stands in}. */
  public void omitted() {
    setFlag(bodyOffset, Row.OMISSIONS);
    setFlag(cellFlagsOffset, Row.OMITTED);
  }

  /** Makes the cell that was just started the row's {@linkplain Row#isGated gate}. */
  public void gate() {
    setFlag(cellFlagsOffset, Row.GATE);
  }

  /** Writes a row's current cell as it is, but for the end of its value. */
  public void copyCell(Row cell, int valueLength) {
    if (cell.isTombstone()) {
      tombstone(cell.column(), cell.cellTimestamp(), cell.cellExpirySeconds());
    } else {
      cell(cell.column(), cell.cellTimestamp(), cell.cellTtl(), cell.cellExpirySeconds());
    }
    endAs(cell, valueLength);
  }

  /** Ends the cell that was just started with the path of another, and so much of its value. */
  public void endAs(Row cell, int valueLength) {
    if (cell.pathLength() > 0) {
      if (cell.isGate()) {
        gate();
      }
      Memory.copy(cell.path(), path(cell.pathLength()), cell.pathLength());
    }
    Memory.copy(cell.value(), value(valueLength), valueLength);
  }

  /** Returns the address at which the caller must at once put the exact key. */
  public long exactKey(int length) {
    setFlag(bodyOffset, Row.EXACT_KEY);
    return sized(length);
  }

  /** Starts a cell that holds a value. The expiry is {@link Row#NEVER} when the ttl is 0. */
  public void cell(int column, long timestamp, int ttl, long expirySeconds) {
    boolean asRow = ttl == rowTtl && expirySeconds == rowExpirySeconds;
    int expiry = ttl == 0 ? 0 : asRow ? Row.ROW_EXPIRY : Row.OWN_EXPIRY;
    startCell(column, expiry, timestamp, ttl, expirySeconds);
  }

  /** Starts a cell that deletes; its value is empty. */
  public void tombstone(int column, long timestamp, long deletedAtSeconds) {
    startCell(column, Row.TOMBSTONE | Row.OWN_EXPIRY, timestamp, 0, deletedAtSeconds);
  }

  /** Returns the address at which the caller must at once put the cell's path. */
  public long path(int length) {
    setFlag(cellFlagsOffset, Row.PATH);
    return sized(length);
  }

  /** Ends the cell, and returns the address at which the caller must at once put its value. */
  public long value(int length) {
    return sized(length);
  }

  public void bound(
      long beforeTimestamp, long beforeSeconds, long afterTimestamp, long afterSeconds) {
    putDeletion(beforeTimestamp, beforeSeconds);
    putDeletion(afterTimestamp, afterSeconds);
  }

  /** Fills in the body's length. One byte was kept for it, so a longer body moves up. */
  public void end() {
    int bodyLength = out.length() - bodyOffset;
    int extra = Varint.size(bodyLength) - 1;
    if (extra > 0) {
      out.extend(extra);
      Memory.copy(out.address() + bodyOffset, out.address() + bodyOffset + extra, bodyLength);
    }
    Varint.put(out.address() + bodyOffset - 1, bodyLength);
  }

  private void startCell(int column, int flags, long timestamp, int ttl, long expirySeconds) {
    long flagsAt = Varint.put(out.extend(Varint.size(column) + 1), column);
    cellFlagsOffset = out.length() - 1;
    Memory.putByte(flagsAt, flags | (timestamp == rowTimestamp ? 0 : Row.OWN_TIMESTAMP));
    if (timestamp != rowTimestamp) {
      setFlag(bodyOffset, Row.CELL_TIMESTAMPS);
      out.putLong(timestamp);
    }
    if ((flags & Row.OWN_EXPIRY) != 0) {
      setFlag(bodyOffset, Row.CELL_EXPIRIES);
      putExpiry(ttl, expirySeconds);
    }
  }

  private long sized(int length) {
    return Varint.put(out.extend(Varint.size(length) + length), length);
  }

  private void putExpiry(int ttl, long expirySeconds) {
    out.putInt(ttl);
    out.putInt((int) expirySeconds);
  }

  private void putDeletion(long timestamp, long seconds) {
    out.putLong(timestamp);
    out.putInt((int) seconds);
  }

  private void setFlag(int offset, int flag) {
    long at = out.address() + offset;
    Memory.putByte(at, Memory.getByte(at) | flag);
  }
}

package io.millrace.storage.model;

import io.millrace.storage.row.Row;
import java.util.Comparator;

/** A cell, or a row's marker, which is the cell of the column {@link #MARKER}. Bytes are in hex. */
public record Cell(
    int column,
    String path,
    long timestamp,
    boolean tombstone,
    int ttl,
    long expiry,
    String value) {
  public static final int MARKER = -1;

  static final Comparator<Cell> POSITION =
      Comparator.comparingInt(Cell::column).thenComparing(Cell::path);

  /** Of two versions of a cell, the greater wins. */
  static final Comparator<Cell> PRECEDENCE =
      Comparator.comparingLong(Cell::timestamp)
          .thenComparing(Cell::tombstone)
          .thenComparingLong(cell -> cell.expiry == Row.NEVER ? -1 : cell.expiry)
          .thenComparingInt(cell -> -cell.ttl)
          .thenComparing(Cell::value);

  public static Cell marker(long timestamp) {
    return of(MARKER, "", timestamp, "");
  }

  public static Cell of(int column, String path, long timestamp, String value) {
    return new Cell(column, path, timestamp, false, 0, Row.NEVER, value);
  }

  public static Cell tombstone(int column, String path, long timestamp, long seconds) {
    return new Cell(column, path, timestamp, true, 0, seconds, "");
  }

  public Cell expiring(int newTtl, long nowSeconds) {
    return new Cell(column, path, timestamp, false, newTtl, nowSeconds + newTtl, value);
  }

  public boolean isLive(long nowSeconds) {
    return !tombstone && nowSeconds < expiry;
  }

  @Override
  public String toString() {
    String shown =
        value.length() <= 16 ? value : value.substring(0, 8) + ".." + value.length() / 2 + "B";
    return (column == MARKER ? "marker" : "c" + column + (path.isEmpty() ? "" : "[" + path + "]"))
        + (tombstone ? " deleted" : column == MARKER ? "" : "=" + shown)
        + ("@" + timestamp)
        + (expiry == Row.NEVER ? "" : "/" + ttl + "/" + expiry);
  }
}

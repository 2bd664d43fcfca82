package io.millrace.protocol.wire;

import io.millrace.protocol.types.Murmur3;
import java.util.Arrays;
import java.util.List;

/**
 * The columns of a result or the markers of a statement, encoded once. Immutable; any thread may
 * call.
 *
 * <pre>
 * [string] keyspace, [string] table, if all columns share them; then for each column:
 * those two if they do not, [string] name, [option] type
 * </pre>
 */
public final class ResultMetadata {
  /** The metadata of a statement that returns no rows. */
  public static final ResultMetadata EMPTY = new ResultMetadata(List.of());

  private final List<ColumnSpec> columns;
  private final boolean oneTable;
  private final byte[] specs;
  private final byte[] specsBeforeVersion5;
  private final byte[] id = new byte[Long.BYTES];

  /** How much a Rows result says of its columns. */
  public enum Form {
    FULL,
    /** Only their number: the client has the rest from PREPARE. */
    SKIPPED,
    /** Everything, with a new id: what the client has from PREPARE is stale. Version 5 only. */
    CHANGED
  }

  public ResultMetadata(List<ColumnSpec> columns) {
    this.columns = List.copyOf(columns);
    boolean shared = !columns.isEmpty();
    for (ColumnSpec column : columns) {
      shared &=
          column.keyspace().equals(columns.getFirst().keyspace())
              && column.table().equals(columns.getFirst().table());
    }
    oneTable = shared;
    specs = encode(5);
    specsBeforeVersion5 = encode(4);
    BigEndian.putLong(id, 0, Murmur3.token(specs));
  }

  public List<ColumnSpec> columns() {
    return columns;
  }

  public int size() {
    return columns.size();
  }

  /** The result metadata id: a hash of the columns, and so the same on every node. */
  public byte[] id() {
    return id.clone();
  }

  public boolean hasId(byte[] bytes, int offset, int length) {
    return Arrays.equals(id, 0, id.length, bytes, offset, offset + length);
  }

  boolean isOfOneTable() {
    return oneTable;
  }

  void writeId(WireWriter out) {
    out.writeShortBytes(id);
  }

  void writeSpecs(WireWriter out, int version) {
    out.writeRaw(version >= 5 ? specs : specsBeforeVersion5);
  }

  private byte[] encode(int version) {
    WireWriter out = new WireWriter();
    for (ColumnSpec column : columns) {
      if (!oneTable || out.length() == 0) {
        out.writeString(column.keyspace());
        out.writeString(column.table());
      }
      // The name of a computed column is its expression, which can be of any length.
      out.writeStringCutToFit(column.name());
      column.type().writeOption(out, version);
    }
    return out.toByteArray();
  }
}

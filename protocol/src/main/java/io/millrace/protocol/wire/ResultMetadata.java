package io.millrace.protocol.wire;

import io.millrace.protocol.types.Murmur3;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a result or the markers of a statement. Any thread may call.
 *
 * <p>Most unprepared statements send theirs once and never need its id, so the first use encodes
 * straight into the reply, and only a second use or a call for the id keeps the bytes.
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

  // Threads may race to set these, harmlessly: all compute the same, and Encoded is immutable.
  private boolean written;
  private @Nullable Encoded encoded;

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
    for (int i = 1; shared && i < columns.size(); i++) {
      shared =
          columns.get(i).keyspace().equals(columns.getFirst().keyspace())
              && columns.get(i).table().equals(columns.getFirst().table());
    }
    oneTable = shared;
  }

  public List<ColumnSpec> columns() {
    return columns;
  }

  public int size() {
    return columns.size();
  }

  /** The result metadata id: a hash of the columns, and so the same on every node. */
  public byte[] id() {
    return encoded().id.clone();
  }

  public boolean hasId(byte[] bytes, int offset, int length) {
    return Arrays.equals(encoded().id, 0, Long.BYTES, bytes, offset, offset + length);
  }

  boolean isOfOneTable() {
    return oneTable;
  }

  void writeId(WireWriter out) {
    out.writeShortBytes(encoded().id);
  }

  void writeSpecs(WireWriter out, int version) {
    if (written) {
      out.writeRaw(version >= 5 ? encoded().specs : encoded().specsBeforeVersion5);
    } else {
      written = true;
      encode(out, version);
    }
  }

  private Encoded encoded() {
    Encoded known = encoded;
    if (known == null) {
      known = new Encoded();
      encoded = known;
    }
    return known;
  }

  private WireWriter encode(WireWriter out, int version) {
    for (int i = 0; i < columns.size(); i++) {
      ColumnSpec column = columns.get(i);
      if (!oneTable || i == 0) {
        out.writeString(column.keyspace());
        out.writeString(column.table());
      }
      // The name of a computed column is its expression, which can be of any length.
      out.writeStringCutToFit(column.name());
      column.type().writeOption(out, version);
    }
    return out;
  }

  private final class Encoded {
    final byte[] specs = encode(new WireWriter(), 5).toByteArray();
    final byte[] specsBeforeVersion5 = encode(new WireWriter(), 4).toByteArray();
    final byte[] id = new byte[Long.BYTES];

    Encoded() {
      BigEndian.putLong(id, 0, Murmur3.token(specs));
    }
  }
}

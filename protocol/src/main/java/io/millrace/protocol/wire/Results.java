package io.millrace.protocol.wire;

/**
 * Appends the bodies of RESULT replies, between {@link Envelope#begin} and {@link Envelope#end}.
 *
 * <pre>
 * Rows      [int] kind, [int] flags, [int] columns, [bytes] paging state?, [short bytes] new id?,
 *           {@link ResultMetadata}?, [int] rows, then [bytes] for each column of each row
 * Prepared  [int] kind, [short bytes] id, [short bytes] result metadata id (version 5),
 *           [int] flags, [int] markers, [int] n and n times [short] key index (from version 4),
 *           {@link ResultMetadata}; then the result's flags, columns and metadata as in Rows
 * </pre>
 */
public final class Results {
  private static final int VOID = 1;
  private static final int ROWS = 2;
  private static final int SET_KEYSPACE = 3;
  private static final int PREPARED = 4;
  private static final int SCHEMA_CHANGE = 5;

  private static final int ONE_TABLE = 0x01;
  private static final int HAS_MORE_PAGES = 0x02;
  private static final int NO_METADATA = 0x04;
  private static final int METADATA_CHANGED = 0x08;

  private static final int FLAGS_AT = 4;
  private static final int PAGING_STATE_AT = 12;

  private Results() {}

  public static void writeVoid(WireWriter out) {
    out.writeInt(VOID);
  }

  public static void writeSetKeyspace(WireWriter out, String keyspace) {
    out.writeInt(SET_KEYSPACE);
    out.writeString(keyspace);
  }

  public static void writeSchemaChange(WireWriter out, int version, SchemaChange change) {
    out.writeInt(SCHEMA_CHANGE);
    change.write(out, version);
  }

  /**
   * Appends a Prepared body. {@code partitionKeyIndexes} gives the marker of each partition key
   * column, in key order, and is empty unless markers bind the whole key.
   */
  public static void writePrepared(
      WireWriter out,
      int version,
      byte[] id,
      ResultMetadata markers,
      int[] partitionKeyIndexes,
      ResultMetadata result) {
    out.writeInt(PREPARED);
    out.writeShortBytes(id);
    if (version >= 5) {
      result.writeId(out);
    }
    out.writeInt(markers.isOfOneTable() ? ONE_TABLE : 0);
    out.writeInt(markers.size());
    if (version >= 4) {
      out.writeInt(partitionKeyIndexes.length);
      for (int index : partitionKeyIndexes) {
        out.writeShort(index);
      }
    }
    markers.writeSpecs(out, version);
    writeMetadata(
        out,
        version,
        result,
        result.size() == 0 ? ResultMetadata.Form.SKIPPED : ResultMetadata.Form.FULL);
  }

  /**
   * Starts a Rows body. Append the rows' values, then pass what this returns to {@link #endRows}.
   */
  public static int beginRows(
      WireWriter out, int version, ResultMetadata columns, ResultMetadata.Form form) {
    out.writeInt(ROWS);
    writeMetadata(out, version, columns, form);
    return out.extend(Integer.BYTES);
  }

  public static void endRows(WireWriter out, int rowCountAt, int rowCount) {
    out.putInt(rowCountAt, rowCount);
  }

  /**
   * Marks a Rows body as having more pages. Call it after {@link #endRows}, for it moves the rows
   * up.
   *
   * @param bodyStart the length that the writer had before {@link #beginRows}
   */
  public static void insertPagingState(
      WireWriter out, int bodyStart, byte[] state, int offset, int length) {
    int at = bodyStart + PAGING_STATE_AT;
    out.insert(at, Integer.BYTES + length);
    out.putInt(at, length);
    System.arraycopy(state, offset, out.array(), at + Integer.BYTES, length);
    out.putInt(
        bodyStart + FLAGS_AT, BigEndian.getInt(out.array(), bodyStart + FLAGS_AT) | HAS_MORE_PAGES);
  }

  private static void writeMetadata(
      WireWriter out, int version, ResultMetadata columns, ResultMetadata.Form form) {
    if (form == ResultMetadata.Form.SKIPPED) {
      out.writeInt(NO_METADATA);
      out.writeInt(columns.size());
      return;
    }
    boolean changed = form == ResultMetadata.Form.CHANGED && version >= 5;
    out.writeInt((columns.isOfOneTable() ? ONE_TABLE : 0) | (changed ? METADATA_CHANGED : 0));
    out.writeInt(columns.size());
    if (changed) {
      columns.writeId(out);
    }
    columns.writeSpecs(out, version);
  }
}

package io.millrace.protocol.wire;

/**
 * A QUERY, PREPARE or EXECUTE, as ranges of its body. Reused from request to request; for one
 * thread at a time. A request that outlives the decoder's step must be decoded from a copy of the
 * body.
 *
 * <pre>
 * QUERY    [long string] text, {@link QueryOptions}
 * PREPARE  [long string] text; from version 5: [int] flags, [string] keyspace if flagged
 * EXECUTE  [short bytes] id; from version 5: [short bytes] result metadata id; {@link QueryOptions}
 * </pre>
 */
public final class StatementRequest {
  private static final int PREPARE_WITH_KEYSPACE = 0x01;

  private final QueryOptions options = new QueryOptions();
  private int statementOffset;
  private int statementLength;
  private int resultMetadataIdOffset;
  private int resultMetadataIdLength;

  public void decodeQuery(WireReader in, int version) {
    readText(in, version);
    options.readParameters(in);
  }

  /** Of the options, a PREPARE has only the keyspace. */
  public void decodePrepare(WireReader in, int version) {
    readText(in, version);
    if (version >= 5 && (in.readInt() & PREPARE_WITH_KEYSPACE) != 0) {
      options.readKeyspace(in);
    }
  }

  public void decodeExecute(WireReader in, int version) {
    options.reset(in.array(), version);
    statementLength = in.readShort();
    statementOffset = in.skip(statementLength);
    resultMetadataIdLength = version >= 5 ? in.readShort() : -1;
    resultMetadataIdOffset = in.skip(Math.max(0, resultMetadataIdLength));
    options.readParameters(in);
  }

  /** The array that every offset points into. */
  public byte[] body() {
    return options.body();
  }

  /** Where the statement is: its text, which is valid UTF-8, or for an EXECUTE its prepared id. */
  public int statementOffset() {
    return statementOffset;
  }

  public int statementLength() {
    return statementLength;
  }

  public QueryOptions options() {
    return options;
  }

  /** How to describe rows that have these columns to the client that sent this request. */
  public ResultMetadata.Form metadataForm(ResultMetadata columns) {
    if (resultMetadataIdLength >= 0
        && !columns.hasId(body(), resultMetadataIdOffset, resultMetadataIdLength)) {
      return ResultMetadata.Form.CHANGED;
    }
    return options.skipMetadata() ? ResultMetadata.Form.SKIPPED : ResultMetadata.Form.FULL;
  }

  private void readText(WireReader in, int version) {
    options.reset(in.array(), version);
    statementLength = in.readInt();
    statementOffset = in.skipUtf8(statementLength);
    resultMetadataIdLength = -1;
  }
}

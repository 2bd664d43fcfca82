package io.millrace.protocol.wire;

import io.millrace.protocol.CqlException;
import java.util.Arrays;

/**
 * A BATCH, as ranges of its body. The values of all its statements are in one run in its options.
 * Reused from request to request; for one thread at a time.
 *
 * <pre>
 * [byte] kind, [short] n, n times:
 *   [byte] 0, [long string] text | [byte] 1, [short bytes] id; then [short] m, m times [value]
 * {@link QueryOptions}
 * </pre>
 */
public final class BatchRequest {
  private static final int PREPARED = 0;
  private static final int OFFSET = 1;
  private static final int LENGTH = 2;
  private static final int FIRST_VALUE = 3;
  private static final int VALUE_COUNT = 4;
  private static final int FIELDS = 5;

  private static final int INITIAL_STATEMENTS = 8;
  private static final int KEPT_STATEMENTS = 256;

  private final QueryOptions options = new QueryOptions();
  private int[] statements = new int[INITIAL_STATEMENTS * FIELDS];
  private Kind kind = Kind.LOGGED;
  private int size;

  /** What a batch promises. */
  public enum Kind {
    LOGGED,
    UNLOGGED,
    COUNTER
  }

  public void decode(WireReader in, int version) {
    options.reset(in.array(), version);
    if (statements.length > KEPT_STATEMENTS * FIELDS) {
      statements = new int[INITIAL_STATEMENTS * FIELDS];
    }
    int code = in.readByte();
    kind =
        switch (code) {
          case 0 -> Kind.LOGGED;
          case 1 -> Kind.UNLOGGED;
          case 2 -> Kind.COUNTER;
          default -> throw CqlException.protocol("Invalid BATCH message type " + code);
        };
    size = in.readShort();
    for (int i = 0; i < size; i++) {
      readStatement(in, i * FIELDS);
    }
    options.readParameters(in);
  }

  public Kind kind() {
    return kind;
  }

  /** The number of statements. */
  public int size() {
    return size;
  }

  /** The array that every offset points into. */
  public byte[] body() {
    return options.body();
  }

  public QueryOptions options() {
    return options;
  }

  /** Whether the statement is given by its prepared id, rather than by its text in valid UTF-8. */
  public boolean isPrepared(int statement) {
    return statements[statement * FIELDS + PREPARED] != 0;
  }

  public int statementOffset(int statement) {
    return statements[statement * FIELDS + OFFSET];
  }

  public int statementLength(int statement) {
    return statements[statement * FIELDS + LENGTH];
  }

  /** The index in {@link #options} of the statement's first value. */
  public int firstValue(int statement) {
    return statements[statement * FIELDS + FIRST_VALUE];
  }

  public int valueCount(int statement) {
    return statements[statement * FIELDS + VALUE_COUNT];
  }

  private void readStatement(WireReader in, int at) {
    if (at == statements.length) {
      statements = Arrays.copyOf(statements, 2 * at);
    }
    int prepared = in.readByte();
    if (prepared > 1) {
      throw CqlException.protocol(
          "Invalid query kind in a BATCH: send 0 for text or 1 for a prepared id, not " + prepared);
    }
    int length = prepared == 1 ? in.readShort() : in.readInt();
    statements[at + PREPARED] = prepared;
    statements[at + OFFSET] = prepared == 1 ? in.skip(length) : in.skipUtf8(length);
    statements[at + LENGTH] = length;
    statements[at + FIRST_VALUE] = options.valueCount();
    options.readValues(in, false);
    statements[at + VALUE_COUNT] = options.valueCount() - statements[at + FIRST_VALUE];
  }
}

package io.millrace.cli.stress;

import io.millrace.protocol.types.TypeReader;
import io.millrace.protocol.wire.ColumnSpec;
import io.millrace.protocol.wire.Envelope;
import io.millrace.protocol.wire.Opcode;
import io.millrace.protocol.wire.WireReader;
import java.util.ArrayList;
import java.util.List;

/**
 * A view of one reply of protocol version 4, valid until its connection reads again. The layouts of
 * results are drawn in {@link io.millrace.protocol.wire.Results}.
 */
final class Reply {
  private static final int ROWS = 2;
  private static final int ONE_TABLE = 0x01;
  private static final int HAS_MORE_PAGES = 0x02;
  private static final int NO_METADATA = 0x04;

  /** What PREPARE returned. */
  static final class Prepared {
    final byte[] id;
    final List<ColumnSpec> markers;
    final List<ColumnSpec> results;

    private Prepared(byte[] id, List<ColumnSpec> markers, List<ColumnSpec> results) {
      this.id = id;
      this.markers = markers;
      this.results = results;
    }
  }

  final WireReader body = new WireReader();
  int stream;
  int opcode;
  int columns;
  int pagingStateAt;

  /** Negative on the last page. */
  int pagingStateLength;

  void wrap(byte[] bytes, int at, int end) {
    stream = Envelope.stream(bytes, at);
    opcode = Envelope.opcode(bytes, at);
    body.wrap(bytes, at + Envelope.HEADER_BYTES, end);
    if ((Envelope.flags(bytes, at) & Envelope.FLAG_WARNINGS) != 0) {
      skipStrings(body.readShort());
    }
    if ((Envelope.flags(bytes, at) & Envelope.FLAG_CUSTOM_PAYLOAD) != 0) {
      body.skipBytesMap();
    }
  }

  boolean is(Opcode expected) {
    return opcode == expected.code();
  }

  String readError() {
    int code = body.readInt();
    return "%s (error 0x%04x)".formatted(body.readString(), code);
  }

  /** Moves to the first row of a result and returns how many there are; 0 for other kinds. */
  int beginRows() {
    pagingStateLength = -1;
    if (body.readInt() != ROWS) {
      return 0;
    }
    int flags = body.readInt();
    columns = body.readInt();
    if ((flags & HAS_MORE_PAGES) != 0) {
      pagingStateLength = body.readInt();
      pagingStateAt = body.skip(Math.max(0, pagingStateLength));
    }
    if ((flags & NO_METADATA) == 0) {
      for (int i = 0; i < columns; i++) {
        skipStrings(i == 0 || (flags & ONE_TABLE) == 0 ? 3 : 1);
        TypeReader.skip(body);
      }
    }
    return body.readInt();
  }

  Prepared readPrepared() {
    body.skip(Integer.BYTES);
    byte[] id = body.readShortBytes();
    int flags = body.readInt();
    int count = body.readInt();
    body.skip(Short.BYTES * body.readInt());
    List<ColumnSpec> markers = readColumns(flags, count);
    return new Prepared(id, markers, readColumns(body.readInt(), body.readInt()));
  }

  private List<ColumnSpec> readColumns(int flags, int count) {
    List<ColumnSpec> specs = new ArrayList<>();
    if ((flags & NO_METADATA) == 0) {
      boolean shared = (flags & ONE_TABLE) != 0;
      String keyspace = shared ? body.readString() : "";
      String table = shared ? body.readString() : "";
      for (int i = 0; i < count; i++) {
        specs.add(
            new ColumnSpec(
                shared ? keyspace : body.readString(),
                shared ? table : body.readString(),
                body.readString(),
                TypeReader.read(body)));
      }
    }
    return specs;
  }

  private void skipStrings(int count) {
    for (int i = 0; i < count; i++) {
      body.skip(body.readShort());
    }
  }
}

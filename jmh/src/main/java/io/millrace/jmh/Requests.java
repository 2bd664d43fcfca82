package io.millrace.jmh;

import io.millrace.protocol.Consistency;
import io.millrace.protocol.wire.Envelope;
import io.millrace.protocol.wire.Opcode;
import io.millrace.protocol.wire.WireWriter;
import java.util.Arrays;

/** Writes requests as a client would. */
final class Requests {
  static final int VALUE_BYTES = 100;

  private static final int VALUES = 0x01;
  private static final int SKIP_METADATA = 0x02;

  private Requests() {}

  /** Starts an envelope; {@link Envelope#end} completes it. */
  static int begin(WireWriter out, int version, int stream, Opcode opcode) {
    int start = Envelope.begin(out, version, stream, opcode);
    out.array()[start] = (byte) version;
    return start;
  }

  /** Appends an EXECUTE that binds a bigint and, for a write, a blob. */
  static void execute(WireWriter out, int version, int stream, byte[] id, long key, boolean write) {
    int start = begin(out, version, stream, Opcode.EXECUTE);
    out.writeShortBytes(id);
    if (version >= 5) {
      out.writeShortBytes(id);
    }
    out.writeShort(Consistency.ONE.code());
    if (version >= 5) {
      out.writeInt(VALUES | SKIP_METADATA);
    } else {
      out.writeByte(VALUES | SKIP_METADATA);
    }
    out.writeShort(write ? 2 : 1);
    out.writeInt(Long.BYTES);
    out.writeLong(key);
    if (write) {
      out.writeInt(VALUE_BYTES);
      int value = out.extend(VALUE_BYTES);
      Arrays.fill(out.array(), value, value + VALUE_BYTES, (byte) key);
    }
    Envelope.end(out, start);
  }
}

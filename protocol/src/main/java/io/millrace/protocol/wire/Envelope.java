package io.millrace.protocol.wire;

import java.util.List;
import java.util.UUID;

/**
 * The header that precedes every message.
 *
 * <pre>
 * 0         1       2        4        5             9
 * | version | flags | stream | opcode | body length | body ...
 * </pre>
 *
 * The top bit of the version marks a reply. A reply's body starts with its tracing id and then its
 * warnings, and a request's with its custom payload, each only if its flag is set.
 */
public final class Envelope {
  public static final int HEADER_BYTES = 9;
  public static final int MIN_VERSION = 3;
  public static final int MAX_VERSION = 5;

  public static final int FLAG_COMPRESSED = 0x01;
  public static final int FLAG_TRACING = 0x02;
  public static final int FLAG_CUSTOM_PAYLOAD = 0x04;
  public static final int FLAG_WARNINGS = 0x08;

  /** The stream of messages that the server sends unasked. */
  public static final int EVENT_STREAM = -1;

  static final int FLAGS_AT = 1;
  static final int STREAM_AT = 2;

  private static final int OPCODE_AT = 4;
  private static final int LENGTH_AT = 5;
  private static final int REPLY = 0x80;
  private static final int TRACING_ID_BYTES = 16;

  private Envelope() {}

  public static int version(byte[] bytes, int at) {
    return bytes[at] & (REPLY - 1);
  }

  public static boolean isReply(byte[] bytes, int at) {
    return (bytes[at] & REPLY) != 0;
  }

  public static int flags(byte[] bytes, int at) {
    return bytes[at + FLAGS_AT] & 0xFF;
  }

  public static int stream(byte[] bytes, int at) {
    return BigEndian.getShort(bytes, at + STREAM_AT);
  }

  public static int opcode(byte[] bytes, int at) {
    return bytes[at + OPCODE_AT] & 0xFF;
  }

  public static int bodyLength(byte[] bytes, int at) {
    return BigEndian.getInt(bytes, at + LENGTH_AT);
  }

  /** Starts a reply and returns its offset. Append its body, then call {@link #end}. */
  public static int begin(WireWriter out, int version, int stream, Opcode opcode) {
    int start = out.extend(HEADER_BYTES);
    out.putInt(start, ((REPLY | version) << 24) | (stream & 0xFFFF));
    out.array()[start + OPCODE_AT] = (byte) opcode.code();
    return start;
  }

  /** Completes the reply at {@code start}, whose body runs to the end of the writer. */
  public static void end(WireWriter out, int start) {
    out.putInt(start + LENGTH_AT, out.length() - start - HEADER_BYTES);
  }

  /** Gives the writer's last reply, which is at {@code start}, a tracing id. */
  public static void addTracingId(WireWriter out, int start, UUID id) {
    WireWriter field = new WireWriter();
    field.writeLong(id.getMostSignificantBits());
    field.writeLong(id.getLeastSignificantBits());
    addField(out, start, FLAG_TRACING, 0, field);
  }

  /** Gives the writer's last reply its warnings, all at once. Version 3 cannot carry them. */
  public static void addWarnings(WireWriter out, int start, List<String> warnings) {
    if (warnings.isEmpty() || version(out.array(), start) < 4) {
      return;
    }
    WireWriter field = new WireWriter();
    field.writeShort(warnings.size());
    warnings.forEach(field::writeStringCutToFit);
    boolean traced = (flags(out.array(), start) & FLAG_TRACING) != 0;
    addField(out, start, FLAG_WARNINGS, traced ? TRACING_ID_BYTES : 0, field);
  }

  static void setFlag(WireWriter out, int start, int flag) {
    out.array()[start + FLAGS_AT] |= (byte) flag;
  }

  private static void addField(
      WireWriter out, int start, int flag, int offsetInBody, WireWriter field) {
    int at = start + HEADER_BYTES + offsetInBody;
    out.insert(at, field.length());
    System.arraycopy(field.array(), 0, out.array(), at, field.length());
    setFlag(out, start, flag);
    end(out, start);
  }
}

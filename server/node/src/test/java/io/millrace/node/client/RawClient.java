package io.millrace.node.client;

import io.millrace.protocol.Consistency;
import io.millrace.protocol.wire.Opcode;
import io.millrace.protocol.wire.WireWriter;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;

/** A client of protocol version 4 that sends what it is told to, and reads only when asked. */
final class RawClient implements AutoCloseable {
  record Reply(int stream, int opcode, ByteBuffer body) {
    boolean is(Opcode expected) {
      return opcode == expected.code();
    }

    int errorCode() {
      return is(Opcode.ERROR) ? body.getInt(0) : -1;
    }

    String message() {
      return StandardCharsets.UTF_8.decode(body.slice(6, body.getShort(4))).toString();
    }
  }

  private final Socket socket;
  private final DataInputStream in;

  RawClient(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(60_000);
    in = new DataInputStream(socket.getInputStream());
  }

  static RawClient started(int port) throws IOException {
    RawClient client = new RawClient(port);
    WireWriter body = new WireWriter();
    body.writeStringMap(Map.of("CQL_VERSION", "3.0.0"));
    client.send(frame(0, Opcode.STARTUP.code(), body.toByteArray()));
    client.read();
    return client;
  }

  static byte[] frame(int stream, int opcode, byte[] body) {
    return ByteBuffer.allocate(9 + body.length)
        .put((byte) 4)
        .put((byte) 0)
        .putShort((short) stream)
        .put((byte) opcode)
        .putInt(body.length)
        .put(body)
        .array();
  }

  static byte[] query(int stream, String cql, byte[]... values) {
    WireWriter body = new WireWriter();
    body.writeLongString(cql);
    body.writeShort(Consistency.ONE.code());
    body.writeByte(1);
    body.writeShort(values.length);
    Arrays.stream(values).forEach(body::writeBytes);
    return frame(stream, Opcode.QUERY.code(), body.toByteArray());
  }

  void send(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  Reply call(byte[] frame) throws IOException {
    send(frame);
    return read();
  }

  Reply read() throws IOException {
    in.skipNBytes(2);
    int stream = in.readShort();
    int opcode = in.readByte();
    return new Reply(stream, opcode, ByteBuffer.wrap(in.readNBytes(in.readInt())));
  }

  boolean isClosedByServer() throws IOException {
    return in.read() < 0;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}

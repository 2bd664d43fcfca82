package io.millrace.jmh;

import io.millrace.protocol.Consistency;
import io.millrace.protocol.wire.Envelope;
import io.millrace.protocol.wire.Opcode;
import io.millrace.protocol.wire.Startup;
import io.millrace.protocol.wire.WireWriter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Map;

/** A blocking connection that allocates nothing for each request, so as not to hide the node's. */
final class PipelinedClient implements AutoCloseable {
  static final int VERSION = 4;

  private final SocketChannel socket;
  private final WireWriter requests = new WireWriter();
  private final ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20);
  private int unanswered;

  PipelinedClient(int port) throws IOException {
    socket = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    socket.socket().setTcpNoDelay(true);
    Requests.begin(requests, VERSION, 0, Opcode.STARTUP);
    requests.writeStringMap(Map.of("CQL_VERSION", Startup.CQL_VERSION));
    call();
  }

  void query(String cql) throws IOException {
    Requests.begin(requests, VERSION, 0, Opcode.QUERY);
    requests.writeLongString(cql);
    requests.writeShort(Consistency.ONE.code());
    requests.writeByte(0);
    call();
  }

  /** Returns the statement's id. */
  byte[] prepare(String cql) throws IOException {
    Requests.begin(requests, VERSION, 0, Opcode.PREPARE);
    requests.writeLongString(cql);
    call();
    int lengthAt = Envelope.HEADER_BYTES + Integer.BYTES;
    byte[] id = new byte[buffer.getShort(lengthAt)];
    buffer.get(lengthAt + Short.BYTES, id);
    return id;
  }

  private void call() throws IOException {
    Envelope.end(requests, 0);
    unanswered++;
    send();
    awaitReplies();
  }

  void execute(byte[] id, long key, boolean write) {
    Requests.execute(requests, VERSION, unanswered++, id, key, write);
  }

  void send() throws IOException {
    buffer.clear().put(requests.array(), 0, requests.length()).flip();
    requests.clear();
    while (buffer.hasRemaining()) {
      socket.write(buffer);
    }
  }

  /** Waits for the replies to all that was sent, of which none may be an error. */
  void awaitReplies() throws IOException {
    buffer.clear();
    for (int at = 0; unanswered > 0; unanswered--) {
      fill(at + Envelope.HEADER_BYTES);
      if (buffer.get(at + Envelope.HEADER_BYTES - Integer.BYTES - 1) == Opcode.ERROR.code()) {
        throw new IOException("the node answered with an error");
      }
      at += Envelope.HEADER_BYTES + buffer.getInt(at + Envelope.HEADER_BYTES - Integer.BYTES);
      fill(at);
    }
  }

  private void fill(int bytes) throws IOException {
    while (buffer.position() < bytes) {
      if (socket.read(buffer) < 0) {
        throw new IOException("the node closed the connection");
      }
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}

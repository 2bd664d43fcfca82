package io.millrace.node.client;

import io.millrace.protocol.wire.Compression;
import io.millrace.protocol.wire.FrameEncoder;
import io.millrace.protocol.wire.WireWriter;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gathers one connection's replies during a turn, and sends them in one write. */
final class Outbox {
  /** Beyond this the replies leave at once, while they are still in the processor's cache. */
  private static final int SEND_BYTES = 128 << 10;

  private static final int PIECE_BYTES = 2 * SEND_BYTES;

  /** What may wait for the socket uncounted, since counting costs a listener. */
  private static final int UNCOUNTED_BYTES = 8 << 10;

  private final Connection connection;
  private final Clients clients;
  private final Channel channel;
  private final FrameEncoder encoder;

  /** Borrowed from the shard while there is something to send. */
  private @Nullable WireWriter pending;

  private long pendingRoomBytes;
  private int countedSends;
  private long progressNs;
  private boolean watched;

  Outbox(Connection connection, Clients clients, Channel channel) {
    this.connection = connection;
    this.clients = clients;
    this.channel = channel;
    this.encoder = new FrameEncoder(clients.buffers().snappy());
  }

  /** Where to append whole envelopes. */
  WireWriter writer() {
    if (pending == null) {
      pending = clients.batcher().borrowWriter(this);
    }
    return pending;
  }

  /** Adds an envelope, and takes over the room that its request held. */
  void add(WireWriter envelope, long roomBytes) {
    WireWriter out = writer();
    if (out.length() + envelope.length() > SEND_BYTES) {
      send(out);
      out.clear();
    }
    pendingRoomBytes += roomBytes;
    if (envelope.length() > SEND_BYTES) {
      send(envelope);
    } else {
      out.writeRaw(envelope.array(), 0, envelope.length());
    }
  }

  /** Sends what is pending as it is, and what comes later as STARTUP agreed. */
  void start(int version, Compression compression) {
    sendNow();
    encoder.start(version, compression);
  }

  void sendNow() {
    send(writer());
    writer().clear();
  }

  /** Sends what is pending, and gives up the writer. */
  WireWriter flush() {
    WireWriter borrowed = Objects.requireNonNull(pending);
    send(borrowed);
    pending = null;
    return borrowed;
  }

  private void send(WireWriter envelopes) {
    if (envelopes.length() == 0) {
      return;
    }
    WireWriter bytes = envelopes;
    if (!encoder.isPlain()) {
      bytes = clients.batcher().frameWriter(envelopes.length());
      encoder.encode(envelopes.array(), 0, envelopes.length(), bytes);
    }
    long roomBytes = Math.min(pendingRoomBytes, bytes.length());
    clients.releaseRoom(connection, pendingRoomBytes - roomBytes);
    pendingRoomBytes = 0;
    long queuedBytes =
        channel.config().getWriteBufferHighWaterMark() - channel.bytesBeforeUnwritable();
    if (roomBytes == 0 && queuedBytes + bytes.length() <= UNCOUNTED_BYTES) {
      var _ = channel.writeAndFlush(copy(bytes, 0, bytes.length()), channel.voidPromise());
    } else {
      sendCounted(bytes, roomBytes);
    }
  }

  private ByteBuf copy(WireWriter bytes, int offset, int length) {
    return length > SEND_BYTES / 2
        ? Piece.of(channel.alloc(), clients.shard().allocator(), bytes.array(), offset, length)
        : channel.alloc().directBuffer(length).writeBytes(bytes.array(), offset, length);
  }

  /** In pieces, so that memory comes back as the client reads, and a stall shows soon. */
  private void sendCounted(WireWriter bytes, long roomBytes) {
    progressNs = countedSends == 0 ? clients.nowNs() : progressNs;
    for (int at = 0; at < bytes.length(); at += PIECE_BYTES) {
      int length = Math.min(PIECE_BYTES, bytes.length() - at);
      int ofRoom = Math.clamp(roomBytes - at, 0, length);
      clients.buffers().addUnsent(length - ofRoom);
      countedSends++;
      var _ = channel.write(copy(bytes, at, length)).addListener(_ -> sent(length, ofRoom));
    }
    channel.flush();
    if (countedSends > 0 && !watched) {
      watched = true;
      clients.watchdog().watch(connection);
    }
  }

  /** A piece has left, or never will. */
  private void sent(int length, int ofRoom) {
    progressNs = --countedSends > 0 ? clients.tick() : progressNs;
    clients.buffers().addUnsent(ofRoom - length);
    clients.releaseRoom(connection, ofRoom);
    connection.resume();
  }

  /** When the replies that wait began to, or a piece of them last left. */
  long progressNs() {
    return progressNs;
  }

  boolean unwatchIfIdle() {
    watched = isWaiting();
    return !watched;
  }

  /** Whether more than a little waits for the client to read it. */
  boolean isWaiting() {
    return countedSends > 0;
  }
}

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

  private final Connection connection;
  private final Clients clients;
  private final Channel channel;
  private final FrameEncoder encoder = new FrameEncoder();

  /** Borrowed from the shard while there is something to send. */
  private @Nullable WireWriter pending;

  private long pendingRoomBytes;

  Outbox(Connection connection, Clients clients, Channel channel) {
    this.connection = connection;
    this.clients = clients;
    this.channel = channel;
  }

  /** Where to append whole envelopes. */
  WireWriter writer() {
    if (pending == null) {
      pending = clients.borrowWriter(this);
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
      bytes = clients.frameWriter();
      encoder.encode(envelopes.array(), 0, envelopes.length(), bytes);
    }
    ByteBuf buffer = channel.alloc().directBuffer(bytes.length());
    buffer.writeBytes(bytes.array(), 0, bytes.length());
    long roomBytes = pendingRoomBytes;
    pendingRoomBytes = 0;
    if (roomBytes == 0) {
      var _ = channel.writeAndFlush(buffer, channel.voidPromise());
    } else {
      var _ =
          channel
              .writeAndFlush(buffer)
              .addListener(
                  _ -> {
                    connection.madeProgress();
                    clients.releaseRoom(connection, roomBytes);
                  });
    }
  }
}

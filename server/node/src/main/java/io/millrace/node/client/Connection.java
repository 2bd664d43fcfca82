package io.millrace.node.client;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.wire.Event;
import io.millrace.protocol.wire.FrameDecoder;
import io.millrace.protocol.wire.Replies;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * One client's socket. Bytes gather in its decoder until the protocol stage takes them; when that
 * falls behind, the socket is not read, and the kernel holds the client back.
 */
final class Connection extends ChannelInboundHandlerAdapter {
  /** More than this is buffered only for one large frame, and with the shard's leave. */
  private static final int BUFFER_BYTES = 256 << 10;

  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

  private final Clients clients;
  private final Channel channel;
  private final FrameDecoder decoder;
  private final Outbox replies;
  private final Session session;
  private final AtomicLong roomBytes = new AtomicLong();
  private @Nullable String keyspace;
  private int inFlight;
  private long bodyBytes;
  private boolean queued;

  /** Whether it may have whole requests, but must finish or send something first. */
  private boolean heldBack;

  private boolean readsLargeFrame;
  private boolean closing;
  private long progressNs;

  Connection(Clients clients, Channel channel) {
    this.clients = clients;
    this.channel = channel;
    this.decoder = new FrameDecoder(clients.limits().maxFrameBytes());
    this.replies = new Outbox(this, clients, channel);
    this.session = new Session(decoder, replies);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    try {
      if (!closing) {
        int offset = decoder.reserve(bytes.readableBytes());
        bytes.readBytes(decoder.array(), offset, bytes.readableBytes());
      }
    } finally {
      bytes.release();
    }
    if (decoder.bufferedBytes() > BUFFER_BYTES && (heldBack || !readsLargeFrame)) {
      channel.config().setAutoRead(false);
    }
    if (!heldBack) {
      enqueue();
    }
  }

  /** Asks for a turn in the protocol stage. */
  void enqueue() {
    heldBack = false;
    if (!queued && !closing) {
      queued = true;
      clients.enqueue(this);
    }
  }

  /** Takes requests from the decoder for as long as the shard has room for them. */
  void decode() {
    queued = false;
    while (!closing) {
      if (!clients.canAdmit()) {
        enqueue();
        return;
      }
      heldBack = !mayTakeMore();
      if (heldBack || !decodeOne()) {
        return;
      }
    }
  }

  private boolean mayTakeMore() {
    ClientLimits limits = clients.limits();
    return inFlight < limits.requestsPerConnection()
        && channel.isWritable()
        && (bodyBytes == 0
            || (bodyBytes < limits.bulkBytesPerConnection() && clients.hasBodyRoom()));
  }

  /** Returns false if more bytes are needed. */
  private boolean decodeOne() {
    try {
      if (!decoder.next()) {
        readMore();
        return false;
      }
      if (readsLargeFrame) {
        endLargeFrame();
      }
      if (session.isStatement()) {
        inFlight++;
        bodyBytes += clients.admit(this, decoder).bulkBodyBytes();
      } else {
        session.answer();
      }
    } catch (CqlException e) {
      clients.counters().errors++;
      Replies.error(replies.writer(), decoder.version(), decoder.stream(), e);
      if (decoder.mustClose()) {
        closeAfterReplies();
      }
    }
    return true;
  }

  private void readMore() {
    if (decoder.bufferedBytes() > BUFFER_BYTES && !readsLargeFrame) {
      readsLargeFrame = clients.beginLargeFrame(this);
      madeProgress();
      if (!readsLargeFrame) {
        return;
      }
    }
    if (!channel.config().isAutoRead()) {
      channel.config().setAutoRead(true);
    }
  }

  private void endLargeFrame() {
    readsLargeFrame = false;
    clients.endLargeFrame();
  }

  void finished(Request request) {
    inFlight--;
    bodyBytes -= request.bulkBodyBytes();
    if (heldBack) {
      enqueue();
    }
    if (closing && inFlight == 0) {
      closeAfterReplies();
    }
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (heldBack && channel.isWritable()) {
      enqueue();
    }
  }

  void madeProgress() {
    progressNs = clients.nowNs();
  }

  /** Called now and then. A client that sits on memory for which others wait loses it. */
  void sweep(boolean othersWaitToRead, boolean othersWaitToReply) {
    if (!queued) {
      decoder.trim();
    }
    boolean blocksOthers =
        (readsLargeFrame && othersWaitToRead)
            || (roomBytes.get() > 0 && othersWaitToReply && !channel.isWritable());
    if (!readsLargeFrame && channel.isWritable()) {
      madeProgress();
    } else if (blocksOthers && clients.nowNs() - progressNs > clients.limits().timeoutNs()) {
      LOG.warn("Closing the connection from {}: it has stalled", channel.remoteAddress());
      close();
    }
  }

  /** Takes no more requests, and closes when those in progress have been answered. */
  void closeAfterReplies() {
    closing = true;
    if (inFlight == 0) {
      replies.sendNow();
      var _ = channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }
  }

  void close() {
    var _ = channel.close();
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    closing = true;
    if (readsLargeFrame) {
      endLargeFrame();
    }
    clients.closed(this);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LOG.atLevel(cause instanceof IOException ? Level.DEBUG : Level.ERROR)
        .setCause(cause)
        .log("Closing the connection from {}", channel.remoteAddress());
    close();
  }

  /** A client that has stopped reading is told nothing, lest its events pile up. */
  void tell(Event event) {
    if (channel.isWritable() || inFlight > 0) {
      session.tell(event);
    }
  }

  Outbox replies() {
    return replies;
  }

  /** This connection's account in the shard's {@link Room}. */
  AtomicLong roomBytes() {
    return roomBytes;
  }

  @Nullable String keyspace() {
    return keyspace;
  }

  void use(String name) {
    keyspace = name;
  }
}

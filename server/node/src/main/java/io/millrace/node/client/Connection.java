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

/** One client's socket: what it has in progress, and whether it may start more. */
final class Connection extends ChannelInboundHandlerAdapter {
  /** With this many requests waiting for room, more would only take others' places in the pool. */
  private static final int MAX_DEFERRED = 8;

  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

  private final Clients clients;
  private final Channel channel;
  private final FrameDecoder decoder;
  private final Intake intake;
  private final Outbox replies;
  private final Session session;
  private final int maxInFlight;
  private final long maxBodyBytes;
  private final AtomicLong roomBytes = new AtomicLong();
  private @Nullable String keyspace;
  private int inFlight;
  private int deferred;
  private long bodyBytes;
  private boolean queued;

  /** Whether it may have whole requests, but must finish or send something first. */
  private boolean heldBack;

  private boolean closing;
  private long progressNs;

  Connection(Clients clients, Channel channel) {
    this.clients = clients;
    this.channel = channel;
    this.decoder = new FrameDecoder(clients.limits().maxFrameBytes());
    this.intake = new Intake(this, channel, decoder, clients);
    this.maxInFlight = clients.limits().requestsPerConnection();
    this.maxBodyBytes = clients.limits().mediumBodyBytes() / 2;
    this.replies = new Outbox(this, clients, channel);
    this.session = new Session(decoder, replies);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    try {
      if (!closing) {
        intake.append(bytes);
      }
    } finally {
      bytes.release();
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
    if (!closing) {
      decodeAll();
      intake.settle();
    }
  }

  private void decodeAll() {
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
    return inFlight < maxInFlight
        && (inFlight == 0 || clients.hasSpareRequests())
        && deferred < MAX_DEFERRED
        && bodyBytes < maxBodyBytes
        && channel.isWritable()
        && (!clients.buffers().isOutputFull() || (inFlight == 0 && !replies.isWaiting()));
  }

  /** Returns false if more bytes are needed. */
  private boolean decodeOne() {
    try {
      if (!decoder.next()) {
        intake.readMore();
        return false;
      }
      if (session.isStatement()) {
        inFlight++;
        int bulkBytes = clients.admit(this, decoder).bulkBodyBytes();
        if (bulkBytes > 0) {
          bodyBytes += bulkBytes;
          intake.handOver(bulkBytes);
        }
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

  void addDeferred(int change) {
    deferred += change;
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

  /** Replies that were counted have left, or never will. */
  void sent() {
    madeProgress();
    if (heldBack) {
      enqueue();
    }
  }

  void madeProgress() {
    progressNs = clients.nowNs();
  }

  /** Called now and then. A client that sits on memory for which others wait loses it. */
  void sweep(boolean othersWaitToRead, boolean othersWaitToReply) {
    if (!queued && !closing) {
      intake.trim();
    }
    boolean owesBytes = intake.hasGrant() && !queued;
    boolean blocksOthers =
        (owesBytes && othersWaitToRead)
            || (replies.isWaiting() && (othersWaitToReply || (bodyBytes > 0 && othersWaitToRead)));
    if (!owesBytes && !replies.isWaiting()) {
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
    intake.close();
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

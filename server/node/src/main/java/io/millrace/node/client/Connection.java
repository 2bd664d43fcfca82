package io.millrace.node.client;

import io.millrace.catalog.Login;
import io.millrace.node.audit.AuditRecord;
import io.millrace.node.observe.ClientFacts;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.wire.Event;
import io.millrace.protocol.wire.FrameDecoder;
import io.millrace.protocol.wire.Replies;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** One client's socket: what it has in progress, and whether it may start more. */
final class Connection extends ChannelInboundHandlerAdapter {
  /** With this many requests waiting for room, more would only take others' places in the pool. */
  private static final int MAX_DEFERRED = 8;

  private static final int BURST = 8;

  /** How long a client gets to close its side, once it has been sent everything. */
  private static final long LINGER_MILLIS = 250;

  private static final long STAYING = Long.MAX_VALUE;

  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

  private final Clients clients;
  private final Channel channel;
  private final InetSocketAddress address;
  private final FrameDecoder decoder;
  private final Intake intake;
  private final Outbox replies;
  private final Session session;
  private final Backlog backlog;
  private final long maxBodyBytes;
  private final Room.Account account = new Room.Account();
  private @Nullable String keyspace;
  private byte @Nullable [] auditName;
  private int inFlight;
  private long requests;
  private int deferred;
  private long bodyBytes;
  private boolean queued;

  /** Whether it may have whole requests, but must finish or send something first. */
  private boolean heldBack;

  private boolean closing;
  private boolean dropped;

  /** How many bytes had arrived when it was asked to leave. Their requests still run. */
  private long leavingAtBytes = STAYING;

  Connection(Clients clients, Channel channel) {
    this.clients = clients;
    this.channel = channel;
    this.address =
        Objects.requireNonNullElseGet(
            (InetSocketAddress) channel.remoteAddress(), () -> new InetSocketAddress(0));
    this.decoder = new FrameDecoder(clients.limits().maxFrameBytes(), clients.shard().arrays());
    this.intake = new Intake(this, channel, decoder, clients);
    this.backlog = new Backlog(clients);
    this.maxBodyBytes = clients.limits().mediumBodyBytes() / 2;
    this.replies = new Outbox(this, clients, channel);
    this.session = new Session(decoder, replies, channel, clients);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    try {
      if (!closing) {
        intake.append(bytes, backlog.hasWaited(Intake.REST_NS));
      }
    } finally {
      bytes.release();
    }
    wake();
  }

  /** Called when bytes have arrived. */
  void wake() {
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
    boolean refusing = backlog.mustRefuse(intake.takenBytes());
    while (!closing) {
      CqlException refusal = null;
      if (leavingAtBytes != STAYING && intake.takenBytes() >= leavingAtBytes && mayReply()) {
        refusal = clients.refusals().stopping;
      } else if (!clients.canAdmit() || !mayTakeMore()) {
        if (!refusing || !mayReply()) {
          waitForTurn();
          return;
        }
        refusal = clients.refusals().surplus;
      }
      if (!decodeOne(refusal)) {
        caughtUp();
        return;
      }
    }
  }

  private void waitForTurn() {
    backlog.fellBehind(intake.receivedBytes());
    intake.readAhead();
    if (clients.canAdmit()) {
      heldBack = true;
    } else {
      enqueue();
    }
  }

  private void caughtUp() {
    backlog.caughtUp(intake.takenBytes());
    intake.readMore();
    if (leavingAtBytes != STAYING && inFlight == 0) {
      closeAfterReplies();
    }
  }

  private boolean mayTakeMore() {
    return mayReply()
        && (inFlight == 0
            || (clients.isWithinShare(inFlight)
                && deferred < MAX_DEFERRED
                && bodyBytes < maxBodyBytes
                && !clients.buffers().isOutputFull()));
  }

  /** Whether the client keeps up with its replies. */
  boolean mayReply() {
    return channel.isWritable() && !(clients.buffers().isOutputFull() && replies.isWaiting());
  }

  /** Starts a statement, unless it is to be refused. Returns false if more bytes are needed. */
  private boolean decodeOne(@Nullable CqlException refusal) {
    try {
      if (!decoder.next()) {
        return false;
      }
      int bulkBytes = 0;
      if (!session.isStatement()) {
        session.answer();
      } else if (refusal != null) {
        clients.counters().countRefusal();
        Replies.error(replies.writer(), decoder.version(), decoder.stream(), refusal);
      } else {
        clients.addBusyConnections(inFlight++ == 0 ? 1 : 0);
        bulkBytes = clients.admit(this, decoder).bulkBodyBytes();
        bodyBytes += bulkBytes;
        requests++;
      }
      intake.handOver(bulkBytes);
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

  boolean hasDeferred() {
    return deferred > 0;
  }

  boolean holdsBodies() {
    return bodyBytes > 0 || intake.hasGrant();
  }

  void finished(Request request) {
    bodyBytes -= request.bulkBodyBytes();
    if (--inFlight == 0) {
      clients.addBusyConnections(-1);
      if (closing) {
        closeAfterReplies();
      } else if (leavingAtBytes != STAYING) {
        enqueue();
      }
    }
    resume();
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    backlog.setPaused(!channel.isWritable(), clients.tick());
    resume();
  }

  /**
   * Called when something that may have held it back has changed. It waits until it may start
   * several requests, whose replies then leave in one send.
   */
  void resume() {
    if (heldBack
        && (inFlight == 0 || clients.isWithinShare(inFlight + Math.min(inFlight, BURST)))) {
      enqueue();
    }
  }

  /** Called now and then. A client that does not send the body that others wait behind is lost. */
  void sweep() {
    if (queued || closing) {
      return;
    }
    intake.trim();
    if (intake.hasGrant()
        && !heldBack
        && clients.buffers().bodiesWait()
        && clients.nowNs() - intake.grantedNs() > clients.limits().timeoutNs()) {
      drop("it does not finish its request, and others need the memory");
    }
  }

  /** Answers what has arrived, refuses what comes later, and closes. */
  void leave() {
    leavingAtBytes = Math.min(leavingAtBytes, intake.receivedBytes());
    enqueue();
  }

  /** Takes no more requests, and closes when those in progress have been answered. */
  void closeAfterReplies() {
    closing = true;
    if (inFlight == 0 && channel.isActive()) {
      replies.sendNow();
      var _ = channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(_ -> linger());
    }
  }

  /**
   * Closing a socket with unread input resets it, which loses the replies that the kernel holds.
   */
  private void linger() {
    var _ = ((DuplexChannel) channel).shutdownOutput();
    channel.config().setAutoRead(true);
    var _ = channel.eventLoop().schedule(this::close, LINGER_MILLIS, TimeUnit.MILLISECONDS);
  }

  void drop(String reason) {
    if (channel.isActive() && !dropped) {
      dropped = true;
      clients.dropped(channel, reason);
      close();
    }
  }

  boolean isGone() {
    return !channel.isActive();
  }

  void close() {
    closing = true;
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
    LOG.atLevel(isOfClient(cause) ? Level.DEBUG : Level.ERROR)
        .setCause(cause)
        .log("Closing the connection from {}", channel.remoteAddress());
    close();
  }

  private static boolean isOfClient(Throwable cause) {
    return (cause instanceof DecoderException ? cause.getCause() : cause) instanceof IOException;
  }

  /** A client that has stopped reading is told nothing, lest its events pile up. */
  void tell(Event event) {
    if (channel.isWritable() || inFlight > 0) {
      session.tell(event);
    }
  }

  InetSocketAddress address() {
    return address;
  }

  /** Null before a login, and where none is asked for. */
  @Nullable String role() {
    return session.isReady() && !login().equals(Login.ANONYMOUS) ? login().role() : null;
  }

  /** Call once it is logged in. */
  byte[] auditName() {
    if (auditName == null) {
      auditName = AuditRecord.client(login().role(), address);
    }
    return auditName;
  }

  ClientFacts describe() {
    SslHandler tls = channel.pipeline().get(SslHandler.class);
    return new ClientFacts(
        address,
        session.stage(),
        session.version(),
        session.options(),
        role(),
        keyspace,
        tls == null ? null : tls.engine().getSession(),
        requests);
  }

  Outbox replies() {
    return replies;
  }

  Room.Account account() {
    return account;
  }

  Login login() {
    return session.login();
  }

  @Nullable String keyspace() {
    return keyspace;
  }

  void use(String name) {
    keyspace = name;
  }
}

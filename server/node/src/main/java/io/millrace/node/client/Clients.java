package io.millrace.node.client;

import io.millrace.protocol.CqlException;
import io.millrace.protocol.wire.Event;
import io.millrace.protocol.wire.FrameDecoder;
import io.millrace.protocol.wire.Opcode;
import io.millrace.protocol.wire.WireReader;
import io.millrace.protocol.wire.WireWriter;
import io.millrace.query.Statements;
import io.millrace.stages.Scheduler;
import io.millrace.stages.Stage;
import io.netty.channel.Channel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;

/**
 * One shard's clients: the protocol stage, which cuts their bytes into requests, the cql stage,
 * which starts those, and the pool that bounds how many are in progress. A request carries the room
 * for its reply, so nothing that was admitted waits on a queue to be answered.
 *
 * <p>Only the shard's thread may call.
 */
public final class Clients implements AutoCloseable {
  private static final long SWEEP_NS = 5_000_000_000L;
  private static final int FRAMING_FRACTION = 128;
  private static final int KEPT_WRITERS = 16;
  private static final int KEPT_FRAME_BYTES = 512 << 10;

  private final Scheduler scheduler;
  private final Statements statements;
  private final ClientLimits limits;
  private final Room room;
  private final Buffers buffers;
  private final int maxRequests;
  private final Stage<Request> cql;
  private final Stage<Connection> protocol;
  private final RequestCounters counters = new RequestCounters();
  private final Set<Connection> connections = new HashSet<>();
  private final WireReader reader = new WireReader();
  private final WireWriter frameWriter = new WireWriter();

  private final RequestPool pool;
  private final List<Outbox> unsent = new ArrayList<>();
  private final ArrayDeque<WireWriter> writers = new ArrayDeque<>();
  private final ArrayDeque<Request> deferred = new ArrayDeque<>();
  private CompletableFuture<Void> drained = new CompletableFuture<>();

  private int inProgress;

  private int deferredToTry;
  private long unsentSinceNs;
  private boolean sweeping;
  private boolean draining;

  /** Whether a refused connection was logged since the last sweep. */
  private boolean refusing;

  public Clients(Scheduler scheduler, Statements statements, ClientLimits limits) {
    this.scheduler = scheduler;
    this.statements = statements;
    this.limits = limits;
    this.room = new Room(limits);
    this.buffers = new Buffers(limits);
    this.maxRequests = limits.requests();
    this.pool = new RequestPool(maxRequests, () -> new Request(this, statements));
    this.cql = scheduler.addStage("cql", scheduler.limits().maxBatch(), this::start);
    // A connection can queue again before it has left, and after it has closed.
    this.protocol = scheduler.addStage("protocol", 2 * limits.connections(), this::decode);
    scheduler.addPoller(this::retryDeferred);
    scheduler.addFlusher(this::flush);
  }

  /** Serves a channel that is registered with this shard's loop. */
  public void serve(Channel channel) {
    boolean full = connections.size() + protocol.depth() >= limits.connections();
    if (full && !refusing) {
      LoggerFactory.getLogger(Clients.class)
          .warn(
              "Refusing connections: a shard serves at most {} with this memory",
              limits.connections());
    }
    refusing |= full;
    if (draining || full) {
      var _ = channel.close();
      return;
    }
    Connection connection = new Connection(this, channel);
    connections.add(connection);
    counters.connections = connections.size();
    channel.pipeline().addLast(connection);
    if (!sweeping) {
      sweep();
    }
  }

  public void tell(Event event) {
    connections.forEach(connection -> connection.tell(event));
  }

  /** Takes no more requests, and completes when those in progress have been answered. */
  public CompletableFuture<Void> drain() {
    draining = true;
    drained = new CompletableFuture<>();
    List.copyOf(connections).forEach(Connection::closeAfterReplies);
    if (inProgress == 0) {
      drained.complete(null);
    }
    return drained;
  }

  /** Takes new connections again, after a drain. */
  public void resume() {
    draining = false;
  }

  /** Any thread may call. */
  public RequestCounters counters() {
    return counters;
  }

  private int decode(Stage<Connection> ready, int count) {
    for (int i = 0; i < count; i++) {
      if (!canAdmit()) {
        return i;
      }
      ready.peek(i).decode();
    }
    return count;
  }

  private int start(Stage<Request> requests, int count) {
    for (int i = 0; i < count; i++) {
      Request request = requests.peek(i);
      boolean large = request.bulkBodyBytes() > 0;
      request.run(reader);
      if (large) {
        return i + 1; // It may have used the whole quota.
      }
    }
    return count;
  }

  void enqueue(Connection connection) {
    protocol.add(connection);
  }

  boolean canAdmit() {
    return inProgress < maxRequests && cql.hasRoom();
  }

  /** The last eighth of the pool is for connections that have nothing in progress. */
  boolean hasSpareRequests() {
    return inProgress < maxRequests - maxRequests / 8;
  }

  Request admit(Connection connection, FrameDecoder frame) {
    Request request = pool.take(isPreparedRead(frame));
    request.fill(connection, frame, scheduler.nowNs() + limits.timeoutNs());
    inProgress++;

    cql.add(request);
    return request;
  }

  private boolean isPreparedRead(FrameDecoder frame) {
    WireReader body = frame.body();
    return frame.opcode() == Opcode.EXECUTE
        && statements.isQuery(body.array(), body.position(), body.remaining());
  }

  void finished(Request request, boolean failed) {
    counters.requests++;
    counters.errors += failed ? 1 : 0;
    inProgress--;
    request.connection().finished(request);
    if (request.bulkBodyBytes() > 0) {
      buffers.bodiesOf(request.bulkBodyBytes()).release(request.bulkBodyBytes());
    }
    pool.give(request);
    if (draining && inProgress == 0) {
      drained.complete(null);
    }
  }

  Buffers buffers() {
    return buffers;
  }

  Room room() {
    return room;
  }

  void releaseRoom(Connection connection, long bytes) {
    room.release(connection.roomBytes(), bytes);
    deferredToTry = bytes > 0 ? deferred.size() : deferredToTry;
  }

  /** The room may have come free while the request was on another shard, so it is tried at once. */
  void defer(Request request) {
    request.connection().addDeferred(1);
    deferred.add(request);
    deferredToTry = deferred.size();
  }

  private int retryDeferred() {
    int started = 0;
    while (deferredToTry > 0 && cql.hasRoom()) {
      deferredToTry--;
      Request request = deferred.remove();
      if (request.takeWantedRoom()) {
        request.connection().addDeferred(-1);
        cql.add(request);
        started++;
      } else if (scheduler.nowNs() - request.deadlineNs() > 0) {
        request.connection().addDeferred(-1);
        request.fail(
            CqlException.overloaded(
                "The request waited for memory past its deadline; send less at once"));
      } else {
        deferred.add(request);
      }
    }
    return started;
  }

  /** Lends a writer until the end of the turn, when the outbox is flushed. */
  WireWriter borrowWriter(Outbox outbox) {
    unsentSinceNs = unsent.isEmpty() ? scheduler.nowNs() : unsentSinceNs;
    unsent.add(outbox);
    return writers.isEmpty() ? new WireWriter(1024) : writers.pop();
  }

  /** An empty writer for the frames of so many bytes, for use until the next call. */
  WireWriter frameWriter(int bytes) {
    frameWriter.reset(KEPT_FRAME_BYTES);
    frameWriter.extend(bytes + bytes / FRAMING_FRACTION); // Growing later would hold two copies.
    frameWriter.clear();
    return frameWriter;
  }

  /**
   * A send costs as much as ten requests. So while more requests are ready to start, replies wait a
   * little for theirs; with nothing else to do they leave at once.
   */
  private int flush() {
    if (unsent.isEmpty()) {
      return 0;
    }
    if (protocol.depth() > 0
        && canAdmit()
        && scheduler.nowNs() - unsentSinceNs < scheduler.limits().quotaNs()) {
      return 1;
    }
    int count = 0;
    for (; count < unsent.size(); count++) {
      WireWriter writer = unsent.get(count).flush();
      if (writers.size() < KEPT_WRITERS) {
        writer.clear();
        writers.push(writer);
      }
    }
    unsent.clear();
    frameWriter.reset(KEPT_FRAME_BYTES);
    return count;
  }

  private void sweep() {
    // A request whose own connection holds nothing can only be waiting for others.
    boolean othersWait =
        !hasSpareRequests()
            || buffers.isOutputFull()
            || deferred.stream().anyMatch(each -> each.connection().roomBytes().get() == 0);
    for (Connection connection : List.copyOf(connections)) {
      connection.sweep(buffers.bodiesWait(), othersWait);
    }
    deferredToTry = deferred.size();
    refusing = false;
    sweeping = !connections.isEmpty();
    if (sweeping) {
      scheduler.schedule(SWEEP_NS, this::sweep);
    }
  }

  void closed(Connection connection) {
    connections.remove(connection);

    counters.connections = connections.size();
  }

  ClientLimits limits() {
    return limits;
  }

  long nowNs() {
    return scheduler.nowNs();
  }

  /** Frees the requests' memory, once no shard is running. */
  @Override
  public void close() {
    pool.close();
  }
}

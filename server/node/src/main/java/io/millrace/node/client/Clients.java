package io.millrace.node.client;

import io.millrace.node.audit.ShardAudit;
import io.millrace.node.observe.ClientFacts;
import io.millrace.protocol.wire.Event;
import io.millrace.protocol.wire.FrameDecoder;
import io.millrace.protocol.wire.Opcode;
import io.millrace.protocol.wire.WireReader;
import io.millrace.query.Guard;
import io.millrace.query.Statements;
import io.millrace.query.run.ShardContext;
import io.millrace.stages.Scheduler;
import io.millrace.stages.Stage;
import io.netty.channel.Channel;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * One shard's clients: the protocol stage, which cuts their bytes into requests, the cql stage,
 * which starts those, and the pool that bounds how many are in progress. A request carries the room
 * for its reply, so nothing that was admitted waits on a queue to be answered.
 *
 * <p>Only the shard's thread may call.
 */
public final class Clients implements AutoCloseable {
  private static final long SWEEP_NS = 5_000_000_000L;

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

  private final RequestPool pool;
  private final ReplyBatcher batcher;
  private final Waiters waiters;
  private final Watchdog watchdog;
  private final Refusals refusals = new Refusals();
  private final Strangers strangers;
  private final Map<String, List<String>> shardOptions;
  private CompletableFuture<Void> drained = new CompletableFuture<>();

  private @Nullable ShardAudit audit;
  private int inProgress;

  /** The connections that have requests in progress. */
  private int busyConnections;

  private boolean sweeping;
  private boolean draining;

  /** Whether a dropped connection was logged since the last sweep. */
  private boolean dropping;

  public Clients(
      Scheduler scheduler,
      Statements statements,
      ClientLimits limits,
      Recorder recorder,
      Map<String, List<String>> shardOptions) {
    this.shardOptions = shardOptions;
    this.scheduler = scheduler;
    this.statements = statements;
    this.limits = limits;
    this.room = new Room(limits);
    this.buffers = new Buffers(limits);
    this.maxRequests = limits.requests();
    this.pool = new RequestPool(maxRequests, () -> new Request(this, statements, recorder));
    this.cql = scheduler.addStage("cql", scheduler.limits().maxBatch(), this::start);
    // A connection can queue again before it has left, and after it has closed.
    this.protocol = scheduler.addStage("protocol", 2 * limits.connections(), this::decode);
    this.waiters = new Waiters(scheduler, room, cql, counters);
    this.watchdog = new Watchdog(scheduler, this, waiters);
    this.strangers = new Strangers(limits.strangers(), limits.loginTimeoutNs());
    this.batcher = new ReplyBatcher(scheduler, () -> protocol.depth() > 0 && canAdmit());
    scheduler.addPoller(waiters);
    scheduler.addFlusher(batcher);
  }

  /** Serves a channel that is registered with this shard's loop. A stranger has yet to log in. */
  public void serve(Channel channel, boolean stranger) {
    boolean full = connections.size() + protocol.depth() >= limits.connections();
    if (full) {
      dropped(channel, "a shard serves at most " + limits.connections() + " with this memory");
    }
    if (draining || full) {
      var _ = channel.close();
      return;
    }
    if (stranger) {
      strangers.watch(channel);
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

  /** Answers the requests that have arrived, and completes when every connection has closed. */
  public CompletableFuture<Void> drain() {
    draining = true;
    drained = new CompletableFuture<>();
    List.copyOf(connections).forEach(Connection::leave);
    checkDrained();
    return drained;
  }

  private void checkDrained() {
    if (draining && inProgress == 0 && connections.isEmpty()) {
      drained.complete(null);
    }
  }

  /** Takes new connections again, after a drain. */
  public void resume() {
    draining = false;
  }

  public List<ClientFacts> describe() {
    return connections.stream().map(Connection::describe).toList();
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
    if (audit != null && audit.isBehind()) {
      return 0;
    }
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

  /** Busy connections share the pool evenly, with one share left for the next to come. */
  boolean isWithinShare(int inFlight) {
    return inFlight * (busyConnections + 1) < maxRequests && hasSpareRequests();
  }

  void addBusyConnections(int change) {
    busyConnections += change;
  }

  Request admit(Connection connection, FrameDecoder frame) {
    Request request = pool.take(seemsToRead(frame));
    request.fill(connection, frame, scheduler.nowNs() + limits.timeoutNs());
    inProgress++;

    cql.add(request);
    return request;
  }

  private boolean seemsToRead(FrameDecoder frame) {
    WireReader body = frame.body();
    if (frame.opcode() == Opcode.QUERY) {
      // Only SELECT starts with this letter.
      return body.remaining() > Integer.BYTES
          && (body.array()[body.position() + Integer.BYTES] | 0x20) == 's';
    }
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
    checkDrained();
  }

  /** Audits the requests from now on. */
  public void audit(Function<Statements, ShardAudit> maker) {
    audit = maker.apply(statements);
  }

  @Nullable ShardAudit audit() {
    return audit;
  }

  Guard guard() {
    return statements.guard();
  }

  ShardContext shard() {
    return statements.shard();
  }

  Buffers buffers() {
    return buffers;
  }

  ReplyBatcher batcher() {
    return batcher;
  }

  Room room() {
    return room;
  }

  void releaseRoom(Connection connection, long bytes) {
    if (bytes > 0) {
      room.release(connection.account(), bytes);
      waiters.tryAgain();
    }
  }

  void defer(Request request) {
    waiters.add(request);
    watchdog.wake();
  }

  private void sweep() {
    dropping = false;
    List.copyOf(connections).forEach(Connection::sweep);
    sweeping = !connections.isEmpty();
    if (sweeping) {
      scheduler.schedule(SWEEP_NS, this::sweep);
    }
  }

  void closed(Connection connection) {
    connections.remove(connection);
    counters.connections = connections.size();
    waiters.tryAgain();
    checkDrained();
  }

  /** Counts a connection that is closed for a limit's sake. A flood of them gets one line. */
  void dropped(Channel channel, String reason) {
    counters.dropped++;
    LoggerFactory.getLogger(Clients.class)
        .atLevel(dropping ? Level.DEBUG : Level.WARN)
        .log("Closing the connection from {}: {}", channel.remoteAddress(), reason);
    dropping = true;
  }

  Refusals refusals() {
    return refusals;
  }

  Watchdog watchdog() {
    return watchdog;
  }

  Map<String, List<String>> shardOptions() {
    return shardOptions;
  }

  ClientLimits limits() {
    return limits;
  }

  long nowNs() {
    return scheduler.nowNs();
  }

  /** For a socket's events, before which the loop may have slept. */
  long tick() {
    return scheduler.tick();
  }

  /** Frees the requests' memory, once no shard is running. */
  @Override
  public void close() {
    pool.close();
  }
}

package io.millrace.cluster.replication;

import io.millrace.cluster.Shortfall;
import io.millrace.cluster.lane.Caller;
import io.millrace.cluster.lane.DataVerb;
import io.millrace.cluster.lane.Lane;
import io.millrace.cluster.lane.Message;
import io.millrace.cluster.lane.Status;
import io.millrace.protocol.Consistency;
import io.millrace.replica.Completion;
import io.millrace.stages.NativeBuffer;
import io.millrace.storage.row.Mutation;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One mutation on its way to all of its replicas. Its client hears as soon as the level is met; it
 * lives on until every replica has answered or has been left a hint. Pooled.
 *
 * <p>Each replica is in one of the sets below, or else it has missed the write and was hinted.
 */
final class ReplicatedWrite extends Alarms.Task implements Caller, Pool.Item {
  private static final int KEPT_BYTES = 1024;

  private final Site site;
  private final NativeBuffer mutation;
  private int[] ids = new int[4];
  private @Nullable Completion client;
  private @Nullable Routes routes;
  private @Nullable TableRoute route;
  private @Nullable Replicas replicas;
  private @Nullable Quorum quorum;
  private Consistency level = Consistency.ONE;
  private boolean hinted;
  private long triedMillis;
  private @Nullable UUID only;
  private @Nullable String origin;
  private @Nullable CompletableFuture<Void> hint;
  private String reason = "";

  private long acknowledged;
  private long sent;

  /** Their lanes were full. The client waits for these, which holds it to their pace. */
  private long waiting;

  /** They refused for the sake of a catalog, so that the write may have to start over. */
  private long stale;

  /** Those of the hinted that answered with a failure. */
  private long failed;

  ReplicatedWrite(Site site) {
    this.site = site;
    this.mutation = new NativeBuffer(site.allocator, 192);
  }

  /** Copies the mutation. One of the ways to start must follow. */
  ReplicatedWrite of(long address, int length, long deadline, Completion completion) {
    mutation.put(address, length);
    return until(deadline, completion);
  }

  ReplicatedWrite of(byte[] bytes, long deadline, Completion completion) {
    mutation.put(bytes, 0, bytes.length);
    return until(deadline, completion);
  }

  private ReplicatedWrite until(long deadline, Completion completion) {
    deadlineNs = deadline;
    client = completion;
    triedMillis = site.scheduler.epochMillis();
    site.counters.writes++;
    return this;
  }

  /** For a mutation from the backlog, whose hints must be as old as it is. */
  ReplicatedWrite firstTriedAt(long epochMillis) {
    triedMillis = epochMillis;
    return this;
  }

  /** Writes to all replicas, and leaves hints for those that miss it if {@code hints} says so. */
  void start(Consistency wanted, boolean hints) {
    level = wanted;
    hinted = hints;
    route(null);
  }

  /** As {@link #start}, for a mutation that one replica has applied under the present routes. */
  void startAfter(UUID applied, Consistency wanted, boolean hints) {
    level = wanted;
    hinted = hints;
    route(applied);
  }

  /** As {@link #start} without hints, where a LOCAL level may mean another data centre. */
  void startFrom(@Nullable String dataCenter, Consistency wanted) {
    origin = dataCenter;
    start(wanted, false);
  }

  /** Writes to one replica; but to all, if that node is none or the range is moving. */
  void startFor(UUID host) {
    only = host;
    start(Consistency.ONE, true);
  }

  private void route(@Nullable UUID applied) {
    routes = site.routes();
    route = routes.find(Mutation.table(mutation.address()));
    if (route == null) {
      tell(Routes.gone());
      retire();
      return;
    }
    Replicas all = route.replicas(Mutation.token(mutation.address()));
    long target = only == null || all.isMoving() ? 0 : all.of(only);
    replicas = all;
    quorum = target == 0 ? all.toWrite(level, origin) : Quorum.of(target);
    hinted &= target == 0;
    ids = ids.length < all.count() ? new int[all.count()] : ids;
    acknowledged = applied == null ? 0 : all.of(applied);
    waiting = (target == 0 ? all.all() : target) & ~acknowledged;
    stale = 0;
    failed = 0;
    send();
    advance();
  }

  private void send() {
    for (long left = waiting; left != 0; left &= left - 1) {
      int replica = Long.numberOfTrailingZeros(left);
      long bit = 1L << replica;
      Lane lane = replicas().lane(replica);
      if (lane.isUp() && lane.hasRoom()) {
        waiting &= ~bit;
        sent |= bit;
        ids[replica] = lane.begin(DataVerb.WRITE, replicas().catalogVersion, this, replica);
        lane.out().put(mutation.address(), mutation.length());
        lane.end(ids[replica]);
      } else if (!lane.isUp() || (lane.isLagging() && quorum().isMet(acknowledged))) {
        waiting &= ~bit;
        leaveHints(bit);
      }
    }
  }

  @Override
  public void answered(int replica, Status status, long body, int length) {
    long bit = 1L << replica;
    sent &= ~bit;
    if (status == Status.OK) {
      acknowledged |= bit;
    } else if (status == Status.STALE
        || (status == Status.LOST && site.isOutdated(replicas().catalogVersion))) {
      stale |= bit;
    } else {
      if (status != Status.LOST) {
        failed |= bit;
        reason = Message.text(body, length);
      }
      leaveHints(bit);
    }
    if (waiting != 0) {
      send();
    }
    advance();
  }

  private void advance() {
    boolean met = quorum().isMet(acknowledged);
    if (met && waiting == 0) {
      tell(null);
    } else if (stale == 0 && !quorum().isMet(acknowledged | sent | waiting)) {
      giveUp();
    }
    if (client == null && (sent | waiting) == 0) {
      leaveHints(stale);
      retire();
    } else if (waiting != 0 || needsStale()) {
      site.alarms.setSoon(this);
    } else {
      site.alarms.set(this, deadlineNs);
    }
  }

  private boolean needsStale() {
    return stale != 0 && client != null && !quorum().isMet(acknowledged | sent | waiting);
  }

  @Override
  void ring() {
    if (site.isPast(deadlineNs)) {
      leaveHints(cancel() | waiting | stale);
      waiting = 0;
      stale = 0;
    } else if (stale != 0 && client != null && !site.routes().equals(routes)) {
      // Answers under an older placement do not count in a newer one.
      cancel();
      route(null);
      return;
    } else if (needsStale()) {
      waiting |= stale;
      stale = 0;
    }
    send();
    advance();
  }

  private long cancel() {
    long cancelled = sent;
    for (; sent != 0; sent &= sent - 1) {
      int replica = Long.numberOfTrailingZeros(sent);
      replicas().lane(replica).cancel(ids[replica]);
    }
    return cancelled;
  }

  private void leaveHints(long missed) {
    for (long left = hinted ? missed : 0; left != 0; left &= left - 1) {
      Lane lane = replicas().lane(Long.numberOfTrailingZeros(left));
      CompletableFuture<Void> kept =
          site.hints.add(
              lane,
              Objects.requireNonNull(route),
              mutation.address(),
              mutation.length(),
              triedMillis);
      hint = kept == null ? hint : kept;
    }
  }

  /** The level can no longer be met, except that for ANY a durable hint will do. */
  private void giveUp() {
    Completion waiter = client;
    if (waiter == null) {
      return;
    }
    Shortfall shortfall =
        new Shortfall(
            failed == 0 ? "Too few replicas answered" : reason,
            level,
            quorum().received(acknowledged),
            quorum().required(),
            replicas().reasons(failed));
    if (level == Consistency.ANY && hint != null) {
      client = null;
      var _ = hint.whenComplete((_, lost) -> waiter.completed(lost == null ? null : shortfall));
    } else {
      site.counters.timeouts += failed == 0 ? 1 : 0;
      site.counters.failures += failed == 0 ? 0 : 1;
      tell(shortfall);
    }
  }

  private void tell(@Nullable RuntimeException failure) {
    Completion waiter = client;
    if (waiter != null) {
      client = null;
      waiter.completed(failure);
    }
  }

  private void retire() {
    site.alarms.clear(this);
    mutation.reset(KEPT_BYTES);
    only = null;
    origin = null;
    hint = null;
    site.writes.give(this);
  }

  private Replicas replicas() {
    return Objects.requireNonNull(replicas);
  }

  private Quorum quorum() {
    return Objects.requireNonNull(quorum);
  }

  @Override
  public void close() {
    mutation.close();
  }
}

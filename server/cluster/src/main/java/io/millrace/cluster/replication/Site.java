package io.millrace.cluster.replication;

import io.millrace.catalog.Catalog;
import io.millrace.catalog.ReplicaMaps;
import io.millrace.cluster.Coordinator;
import io.millrace.cluster.chunk.Chunk;
import io.millrace.cluster.chunk.Reconciler;
import io.millrace.cluster.lane.Lanes;
import io.millrace.cluster.lane.PeerNetwork;
import io.millrace.cluster.lane.Wires;
import io.millrace.stages.Allocator;
import io.millrace.stages.Scheduler;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the parts of one shard's {@link Replicator} share. Only that shard's thread may use it. */
final class Site implements AutoCloseable {
  final Scheduler scheduler;
  final Allocator allocator;
  final Coordinator coordinator;
  final ReplicationSettings settings;
  final ReplicationCounters counters = new ReplicationCounters();
  final Alarms alarms;
  final Lanes lanes;
  final HintBuffers hints;
  final ChunkBudget chunkBudget;
  final Reconciler reconciler;
  final byte[] digestSpace = Chunk.newDigestSpace();
  final Pool<ReplicatedWrite> writes = new Pool<>(() -> new ReplicatedWrite(this));
  final Pool<ReplicatedRead> reads = new Pool<>(() -> new ReplicatedRead(this));

  /** Native memory of work that is not pooled, to be freed if the shard stops first. */
  final Set<Pool.Item> owned = new HashSet<>();

  private @Nullable Routes routes;

  Site(
      Coordinator coordinator,
      Allocator allocator,
      ReplicationSettings settings,
      Wires wires,
      PeerNetwork network,
      Backlog backlog) {
    this.scheduler = coordinator.scheduler();
    this.allocator = allocator;
    this.coordinator = coordinator;
    this.settings = settings;
    alarms = new Alarms(scheduler);
    lanes =
        new Lanes(
            scheduler,
            wires,
            network,
            settings.self(),
            settings.partBytes(),
            2 * settings.timeoutNs(),
            alarms::ringDue);
    hints = new HintBuffers(this, backlog);
    chunkBudget = new ChunkBudget(settings.partBytes());
    reconciler = new Reconciler(allocator);
  }

  void setCatalog(Catalog catalog, ReplicaMaps maps) {
    lanes.setCatalog(catalog);
    routes = new Routes(catalog, maps, lanes);
  }

  Routes routes() {
    return Objects.requireNonNull(routes);
  }

  /**
   * Whether the ring has changed since that catalog, so that replicas refuse what was sent by it. A
   * node that leaves may close its connections first, so a lost request then counts as refused.
   */
  boolean isOutdated(long catalogVersion) {
    return catalogVersion < routes().catalog().topology().epoch();
  }

  boolean isPast(long deadlineNs) {
    return scheduler.nowNs() - deadlineNs >= 0;
  }

  /** The deadline of work that starts now and has no client. */
  long usualDeadlineNs() {
    return scheduler.nowNs() + settings.timeoutNs();
  }

  /** Keeps something until {@link #disown}. */
  <T extends Pool.Item> T own(T item) {
    owned.add(item);
    return item;
  }

  void disown(Pool.Item item) {
    owned.remove(item);
    item.close();
  }

  @Override
  public void close() {
    owned.forEach(Pool.Item::close);
    owned.clear();
    writes.close();
    reads.close();
    hints.close();
    reconciler.close();
  }
}

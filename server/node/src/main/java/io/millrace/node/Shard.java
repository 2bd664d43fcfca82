package io.millrace.node;

import io.millrace.catalog.Catalog;
import io.millrace.cluster.Coordinator;
import io.millrace.cluster.lane.PeerNetwork;
import io.millrace.cluster.replication.Backlog;
import io.millrace.cluster.replication.ReplicationSettings;
import io.millrace.cluster.replication.Replicator;
import io.millrace.node.client.ClientLimits;
import io.millrace.node.client.Clients;
import io.millrace.node.client.Recorder;
import io.millrace.node.client.RequestCounters;
import io.millrace.node.client.ShardOptions;
import io.millrace.node.config.Settings;
import io.millrace.query.ForwardedRequests;
import io.millrace.query.PreparedTexts;
import io.millrace.query.Statements;
import io.millrace.query.expression.UniqueTime;
import io.millrace.query.run.NodeServices;
import io.millrace.query.run.ShardContext;
import io.millrace.query.run.SpareArrays;
import io.millrace.replica.Replica;
import io.millrace.replica.Traffic;
import io.millrace.replica.index.IndexedShard;
import io.millrace.stages.Allocator;
import io.millrace.stages.Scheduler;
import io.millrace.storage.RowLimits;
import io.millrace.storage.Store;
import io.millrace.storage.StoreSettings;
import io.millrace.storage.disk.Disk;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One core's pipeline and its share of the data. It has no thread or socket of its own, so a loop
 * or a test can turn its scheduler. Its parts are for that thread, unless they say otherwise.
 */
public final class Shard implements AutoCloseable {
  private final Scheduler scheduler;
  private final Disk disk;
  private final Allocator allocator;
  private final Store store;
  private final Replica replica;
  private final Coordinator coordinator;
  private final Statements statements;
  private final Clients clients;
  private final Recorder recorder;
  private final ForwardedRequests forwarded;
  private volatile @Nullable Replicator replicator;

  /** What all shards of a node have in common. */
  public record Common(
      Settings settings,
      Catalog catalog,
      NodeServices services,
      ClientLimits limits,
      PreparedTexts preparedTexts,
      UniqueTime uniqueTime) {
    /** The part of the heap that the texts of prepared statements may take, and their plans too. */
    private static final int PREPARED_FRACTION = 32;

    public Common(Settings settings, UUID hostId, Catalog catalog, NodeServices services) {
      this(
          settings,
          catalog,
          services,
          ClientLimits.of(settings),
          new PreparedTexts(settings.heapBytesPerShard() / PREPARED_FRACTION),
          new UniqueTime(hostId));
    }
  }

  /** Builds the pipeline from back to front. */
  public Shard(int index, Scheduler scheduler, Disk disk, Common common) {
    Settings settings = common.settings();
    this.scheduler = scheduler;
    this.disk = disk;
    allocator = new Allocator(settings.spareBytesPerShard());
    store =
        new Store(
            scheduler,
            disk,
            allocator,
            new StoreSettings(
                settings.storageBytesPerShard(),
                settings.cache(),
                settings.salvage(),
                RowLimits.readingUpTo(common.limits().bulkBytesPerRequest())));
    replica = new Replica(store, scheduler, allocator, common.limits().bulkBytesPerRequest());
    coordinator =
        new Coordinator(
            index,
            settings.shards(),
            scheduler,
            replica,
            common.limits().requests() + ForwardedRequests.MAX);
    ShardContext context =
        new ShardContext(
            scheduler,
            coordinator,
            allocator,
            new SpareArrays(common.limits().spareBytes()),
            common.services(),
            common.catalog());
    statements =
        new Statements(
            context,
            common.preparedTexts(),
            common.uniqueTime(),
            settings.datacenter(),
            common.limits().bulkBytesPerRequest());
    forwarded = new ForwardedRequests(statements, settings.requestTimeout().toNanos());
    recorder = new Recorder(scheduler, common);
    clients =
        new Clients(
            scheduler,
            statements,
            common.limits(),
            recorder,
            ShardOptions.of(index, settings.shards()));
  }

  /** Runs an operation on this shard's thread. Any thread may call. */
  public <T> CompletableFuture<T> call(Supplier<CompletableFuture<T>> operation) {
    return scheduler.call(operation);
  }

  public void setCatalog(Catalog catalog) {
    statements.setCatalog(catalog);
    replica.traffic().keepTablesOf(catalog);
  }

  /** Makes this a shard of a cluster. The replicator must be given a catalog at once. */
  public Replicator replicate(ReplicationSettings settings, PeerNetwork network, Backlog backlog) {
    Replicator made = new Replicator(coordinator, allocator, settings, network, backlog, forwarded);
    replicator = made;
    return made;
  }

  /** Null on a node that has never had a peer. Any thread may call. */
  public @Nullable Replicator replicator() {
    return replicator;
  }

  public Scheduler scheduler() {
    return scheduler;
  }

  public Disk disk() {
    return disk;
  }

  public Allocator allocator() {
    return allocator;
  }

  public Store store() {
    return store;
  }

  public Traffic traffic() {
    return replica.traffic();
  }

  IndexedShard indexed() {
    return new IndexedShard(scheduler, replica, allocator);
  }

  Coordinator coordinator() {
    return coordinator;
  }

  public Clients clients() {
    return clients;
  }

  public Recorder recorder() {
    return recorder;
  }

  public RequestCounters counters() {
    return clients.counters();
  }

  /** Frees what requests hold. Call it after the store has closed and all shards have stopped. */
  @Override
  public void close() {
    clients.close();
    forwarded.close();
    if (replicator != null) {
      replicator.close();
    }
    coordinator.close();
    replica.close();
    allocator.dropSpare();
  }
}

package io.millrace.node.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.catalog.Catalog;
import io.millrace.cluster.Coordinator;
import io.millrace.cluster.replication.ClusterData;
import io.millrace.cluster.replication.ReplicationCounters;
import io.millrace.cluster.replication.ReplicationSettings;
import io.millrace.cluster.replication.Replicator;
import io.millrace.cluster.replication.Sequencers;
import io.millrace.protocol.Consistency;
import io.millrace.query.ForwardedRequests;
import io.millrace.query.PreparedTexts;
import io.millrace.query.Statements;
import io.millrace.query.expression.UniqueTime;
import io.millrace.query.run.NodeServices;
import io.millrace.query.run.ShardContext;
import io.millrace.query.run.SpareArrays;
import io.millrace.query.schema.StorageSettings;
import io.millrace.replica.Replica;
import io.millrace.stages.Limits;
import io.millrace.stages.Scheduler;
import io.millrace.storage.RowLimits;
import io.millrace.storage.Store;
import io.millrace.storage.StoreSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;

/** One run of a node: shards from the statement down to the disk, turned by hand. */
final class SimulatedProcess {
  static final long TIMEOUT_NS = 2_000_000_000L;

  private static final int MAX_REQUESTS = 8192;
  private static final int ROOM_BYTES = 4 << 20;

  final SimulatedNode node;
  final List<Scheduler> schedulers = new ArrayList<>();
  final List<Store> stores = new ArrayList<>();
  final List<Coordinator> coordinators = new ArrayList<>();
  final List<Replicator> replicators = new ArrayList<>();
  final ProcessMemory memory = new ProcessMemory();
  final CompletableFuture<Void> opened;
  ClusterData data;
  boolean dead;
  private Sequencers sequencers;

  private final SimulatedCluster cluster;
  private final List<Statements> statements = new ArrayList<>();
  private final List<ForwardedRequests> forwarded = new ArrayList<>();
  private final Set<Query> queries = new LinkedHashSet<>();
  private final List<Query> answered = new ArrayList<>();

  SimulatedProcess(
      SimulatedCluster cluster, SimulatedNode node, int shards, NodeServices services) {
    this.cluster = cluster;
    this.node = node;
    PreparedTexts texts = new PreparedTexts(ROOM_BYTES);
    UniqueTime time = new UniqueTime(node.id());
    for (int shard = 0; shard < shards; shard++) {
      Scheduler scheduler = new Scheduler(cluster.clock, Limits.DEFAULT);
      Store store =
          new Store(
              scheduler,
              node.files.attach(scheduler),
              memory,
              new StoreSettings(32 << 20, true, false, RowLimits.DEFAULT));
      Replica replica = new Replica(store, scheduler, memory, ROOM_BYTES);
      Coordinator coordinator = new Coordinator(shard, shards, scheduler, replica, MAX_REQUESTS);
      ShardContext context =
          new ShardContext(
              scheduler, coordinator, memory, new SpareArrays(ROOM_BYTES), services, node.catalog);
      schedulers.add(scheduler);
      stores.add(store);
      coordinators.add(coordinator);
      statements.add(new Statements(context, texts, time, node.member.dataCenter(), ROOM_BYTES));
      forwarded.add(new ForwardedRequests(statements.getLast(), TIMEOUT_NS));
    }
    Coordinator.connect(coordinators);
    stores.getFirst().leaveBatchesTo(node::adopt);
    opened =
        Store.open(
                Path.of("/data"),
                stores,
                StorageSettings.of(node.catalog),
                node.catalog.nextTableId())
            .thenRun(this::replicate);
  }

  private void replicate() {
    if (node.catalog.topology().isLone()) {
      return;
    }
    ReplicationSettings settings =
        new ReplicationSettings(node.id(), TIMEOUT_NS, cluster.hintWindowNs, 4 << 20);
    for (int shard = 0; shard < stores.size(); shard++) {
      replicators.add(
          new Replicator(
              coordinators.get(shard),
              memory,
              settings,
              cluster.network.of(this, shard),
              node,
              forwarded.get(shard)));
      replicators.getLast().setCatalog(node.catalog, cluster.mapsOf(node.catalog));
    }
    data = new ClusterData(replicators);
    sequencers = cluster.groups.join(this);
    sequencers.follow(node.catalog.topology().epoch());
  }

  boolean isServing() {
    return !dead && opened.isDone();
  }

  /** Completes when nothing that began under an older catalog is running. */
  CompletableFuture<Void> install(Catalog catalog) {
    node.catalog = catalog;
    List<CompletableFuture<Void>> steps = new ArrayList<>();
    CompletableFuture<Void> known =
        all(stores.stream().map(store -> store.setTables(StorageSettings.of(catalog))).toList());
    for (int i = 0; i < stores.size(); i++) {
      int shard = i;
      steps.add(known.thenComposeAsync(_ -> install(catalog, shard), schedulers.get(shard)));
    }
    return all(steps)
        .thenRun(
            () -> {
              if (sequencers != null) {
                sequencers.follow(catalog.topology().epoch());
              }
            });
  }

  private CompletableFuture<Void> install(Catalog catalog, int shard) {
    statements.get(shard).setCatalog(node.catalog);
    if (!catalog.topology().isLone()) {
      replicators.get(shard).setCatalog(node.catalog, cluster.mapsOf(node.catalog));
    }
    return coordinators.get(shard).generations().drained();
  }

  static CompletableFuture<Void> all(List<? extends CompletableFuture<?>> futures) {
    return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
  }

  CompletableFuture<Reply> query(String cql, Consistency level, int pageSize, byte[] state) {
    int shard = cluster.random.nextInt(stores.size());
    Query query =
        new Query(
            statements.get(shard),
            cluster.nowNs() + TIMEOUT_NS,
            cql,
            level,
            cluster.serialLevel,
            pageSize,
            state);
    queries.add(query);
    schedulers.get(shard).execute(query::begin);
    return query.done.whenComplete((_, _) -> answered.add(query));
  }

  boolean turn() {
    int work = 0;
    for (Scheduler scheduler : schedulers) {
      work += scheduler.turn();
    }
    answered.forEach(queries::remove);
    answered.forEach(Query::close);
    answered.clear();
    return work > 0;
  }

  long count(ToLongFunction<ReplicationCounters> counter) {
    return replicators.stream().map(Replicator::counters).mapToLong(counter).sum();
  }

  void die() {
    dead = true;
    memory.freeAll();
    List.copyOf(queries).forEach(query -> query.done.complete(Reply.NONE));
  }

  /** Call it when the stores have closed. */
  void checkForLeaks() {
    queries.forEach(Query::close);
    forwarded.forEach(ForwardedRequests::close);
    replicators.forEach(Replicator::close);
    coordinators.forEach(Coordinator::close);
    coordinators.forEach(coordinator -> coordinator.replica().close());
    assertThat(memory.blocksInUse()).as("leaked blocks").isZero();
  }
}

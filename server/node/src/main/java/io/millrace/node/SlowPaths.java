package io.millrace.node;

import io.millrace.catalog.Catalog;
import io.millrace.catalog.CatalogCommand;
import io.millrace.catalog.FileCatalogLog;
import io.millrace.catalog.Login;
import io.millrace.catalog.Member;
import io.millrace.catalog.Outcome;
import io.millrace.catalog.Rights;
import io.millrace.catalog.Table;
import io.millrace.node.auth.Logins;
import io.millrace.node.config.Settings;
import io.millrace.node.observe.IndexRows;
import io.millrace.node.observe.LiveTables;
import io.millrace.node.snapshot.SnapshotHost;
import io.millrace.node.snapshot.Snapshots;
import io.millrace.node.streams.Streams;
import io.millrace.node.views.ViewKeeper;
import io.millrace.protocol.wire.SchemaChange;
import io.millrace.query.run.NodeServices;
import io.millrace.query.run.Passwords;
import io.millrace.query.system.NodeFacts;
import io.millrace.query.system.ViewBuildTables;
import io.millrace.replica.index.Candidates;
import io.millrace.replica.index.Indexes;
import io.millrace.replica.index.Search;
import io.millrace.storage.disk.Futures;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Function;
import java.util.function.Supplier;

/** Owns the threads for work that blocks, and hands that work between them and the shards. */
final class SlowPaths implements NodeServices, AutoCloseable {

  private static final int QUERY_THREADS = 2;

  private final Settings settings;
  private final FileCatalogLog log;
  private final CatalogChanges changes;
  private final Logins logins;
  private final List<Shard> shards;
  private final Supplier<Membership> membership;
  private final CompletableFuture<Void> crashed;
  private final Snapshots snapshots;
  private final Indexes indexes;
  private final IndexSearches searches;
  private final ViewKeeper views;
  private final long startedAtSeconds = Instant.now().getEpochSecond();
  private final ExecutorService catalogThread = pool("catalog", 1);
  private final ExecutorService queryThreads = pool("slow", QUERY_THREADS);

  SlowPaths(
      Settings settings,
      Streams streams,
      FileCatalogLog log,
      List<Shard> shards,
      Supplier<Membership> membership,
      CompletableFuture<Void> crashed) {
    this.crashed = crashed;
    this.settings = settings;
    this.log = log;
    this.logins = new Logins(() -> log.catalog().roles());
    this.shards = shards;
    this.membership = membership;
    changes = new CatalogChanges(this, settings, streams, log, membership, catalogThread);
    indexes =
        new Indexes(
            settings.dataDir().resolve("indexes"),
            () -> shards.stream().map(Shard::indexed).toList(),
            settings.heapBytesPerShard() * settings.shards(),
            settings.storageBytesPerShard() * settings.shards());
    searches = new IndexSearches(indexes, log.hostId(), settings.requestTimeout());
    snapshots = new Snapshots(snapshotHost(), settings.dataDir(), settings.autoSnapshotTtl());
    views = new ViewKeeper(new NodeViewHost(this, shards, membership), settings.dataDir());
  }

  SnapshotHost snapshotHost() {
    return new SlowPathsHost(this, changes, log, shards, catalogThread);
  }

  ViewKeeper views() {
    return views;
  }

  Snapshots snapshots() {
    return snapshots;
  }

  /** Its threads start now: one started by a shard would inherit that shard's core. */
  private static ExecutorService pool(String name, int size) {
    ThreadPoolExecutor pool =
        (ThreadPoolExecutor)
            Executors.newFixedThreadPool(
                size, Thread.ofPlatform().name(name + "-", 0).daemon().factory());
    pool.prestartAllCoreThreads();
    return pool;
  }

  @Override
  public NodeFacts facts() {
    Member.Location here = membership.get().location();
    return new NodeFacts(
        log.hostId(),
        here.clientAddress(),
        new InetSocketAddress(settings.address(), here.peerAddress().getPort()),
        here.peerAddress(),
        startedAtSeconds,
        peer -> membership.get().cluster().schemaVersionOf(peer),
        this::estimate);
  }

  private NodeFacts.SizeEstimate estimate(Table table) {
    var parts =
        onEveryShard(
            shard -> CompletableFuture.completedFuture(shard.store().estimate(table.id())));
    return new NodeFacts.SizeEstimate(
        parts.stream().mapToLong(part -> part.partitions()).sum(),
        parts.stream().mapToLong(part -> part.diskBytes() + part.unflushedBytes()).sum());
  }

  @Override
  public CompletableFuture<Candidates> search(Search search, Set<UUID> nodes) {
    return searches.ask(search, nodes, () -> membership.get().cluster().peers());
  }

  Indexes indexes() {
    return indexes;
  }

  IndexSearches searches() {
    return searches;
  }

  @Override
  public List<byte[][]> liveRows(Table table, Login reader) {
    if (IndexRows.areIn(table)) {
      return IndexRows.of(table, indexes.status());
    }
    if (ViewBuildTables.isProgress(table)) {
      return views.progress(table);
    }
    Catalog catalog = log.catalog();
    Rights rights = catalog.roles().rightsOf(reader);
    return new LiveTables(settings, shards, catalog.tables(), facts().broadcastAddress(), rights)
        .rowsOf(table);
  }

  @Override
  public Passwords passwords() {
    return logins;
  }

  @Override
  public Executor slowThreads() {
    return queryThreads;
  }

  @Override
  public CompletableFuture<Outcome> change(CatalogCommand command) {
    return changes.change(command);
  }

  @Override
  public CompletableFuture<Void> truncate(Table table) {
    return changes.truncate(table);
  }

  void check(Catalog next) {
    changes.check(next);
  }

  void install(Catalog next) {
    changes.install(next);
  }

  void tell(SchemaChange change) {
    changes.tell(change);
  }

  /** Runs an operation on all shards at once, and waits for the results. */
  <T> List<T> onEveryShard(Function<Shard, CompletableFuture<T>> operation) {
    CompletableFuture<List<T>> results =
        Futures.results(shards, shard -> shard.call(() -> operation.apply(shard)));
    await(results);
    return results.join();
  }

  /** Waits for work on the shards, unless one of them crashes. */
  void await(CompletableFuture<?> work) {
    try {
      CompletableFuture.anyOf(work, crashed).join();
    } catch (CompletionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new NodeException(
          Objects.requireNonNullElse(cause.getMessage(), cause.toString()), cause);
    }
  }

  @Override
  public void close() {
    logins.close();
    catalogThread.close();
    queryThreads.close();
    snapshots.close();
  }
}

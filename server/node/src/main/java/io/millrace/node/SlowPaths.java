package io.millrace.node;

import io.millrace.catalog.FileCatalogLog;
import io.millrace.node.auth.Logins;
import io.millrace.node.config.Settings;
import io.millrace.node.snapshot.SnapshotHost;
import io.millrace.node.snapshot.Snapshots;
import io.millrace.node.streams.Streams;
import io.millrace.node.views.ViewKeeper;
import io.millrace.query.run.NodeServices;
import io.millrace.replica.index.Indexes;
import io.millrace.storage.disk.Futures;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Function;
import java.util.function.Supplier;

/** Owns the threads for work that blocks, and hands that work between them and the shards. */
final class SlowPaths implements AutoCloseable {

  private static final int QUERY_THREADS = 2;

  private final FileCatalogLog log;
  private final CatalogChanges changes;
  private final Logins logins;
  private final List<Shard> shards;
  private final CompletableFuture<Void> crashed;
  private final Snapshots snapshots;
  private final Indexes indexes;
  private final IndexSearches searches;
  private final ViewKeeper views;
  private final NodeServices services;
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
    this.log = log;
    this.logins = new Logins(() -> log.catalog().roles());
    this.shards = shards;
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
    services = new SlowServices(this, settings, log, logins, shards, membership);
  }

  NodeServices services() {
    return services;
  }

  CatalogChanges changes() {
    return changes;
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

  Indexes indexes() {
    return indexes;
  }

  IndexSearches searches() {
    return searches;
  }

  Executor slowThreads() {
    return queryThreads;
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

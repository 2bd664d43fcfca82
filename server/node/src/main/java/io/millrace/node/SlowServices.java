package io.millrace.node;

import io.millrace.catalog.Catalog;
import io.millrace.catalog.CatalogCommand;
import io.millrace.catalog.FileCatalogLog;
import io.millrace.catalog.Login;
import io.millrace.catalog.Member;
import io.millrace.catalog.Outcome;
import io.millrace.catalog.Rights;
import io.millrace.catalog.Table;
import io.millrace.node.config.Settings;
import io.millrace.node.observe.IndexRows;
import io.millrace.node.observe.LiveTables;
import io.millrace.query.run.NodeServices;
import io.millrace.query.run.Passwords;
import io.millrace.query.system.NodeFacts;
import io.millrace.query.system.ViewBuildTables;
import io.millrace.replica.index.Candidates;
import io.millrace.replica.index.Search;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Gives statements what they need of the node beyond their shard. */
final class SlowServices implements NodeServices {
  private final SlowPaths slowPaths;
  private final Settings settings;
  private final FileCatalogLog log;
  private final Passwords passwords;
  private final List<Shard> shards;
  private final Supplier<Membership> membership;
  private final long startedAtSeconds = Instant.now().getEpochSecond();

  SlowServices(
      SlowPaths slowPaths,
      Settings settings,
      FileCatalogLog log,
      Passwords passwords,
      List<Shard> shards,
      Supplier<Membership> membership) {
    this.slowPaths = slowPaths;
    this.settings = settings;
    this.log = log;
    this.passwords = passwords;
    this.shards = shards;
    this.membership = membership;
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
        slowPaths.onEveryShard(
            shard -> CompletableFuture.completedFuture(shard.store().estimate(table.id())));
    return new NodeFacts.SizeEstimate(
        parts.stream().mapToLong(part -> part.partitions()).sum(),
        parts.stream().mapToLong(part -> part.diskBytes() + part.unflushedBytes()).sum());
  }

  @Override
  public CompletableFuture<Candidates> search(Search search, Set<UUID> nodes) {
    return slowPaths.searches().ask(search, nodes, () -> membership.get().cluster().peers());
  }

  @Override
  public List<byte[][]> liveRows(Table table, Login reader) {
    if (IndexRows.areIn(table)) {
      return IndexRows.of(table, slowPaths.indexes().status());
    }
    if (ViewBuildTables.isProgress(table)) {
      return slowPaths.views().progress(table);
    }
    Catalog catalog = log.catalog();
    Rights rights = catalog.roles().rightsOf(reader);
    return new LiveTables(settings, shards, catalog.tables(), facts().broadcastAddress(), rights)
        .rowsOf(table);
  }

  @Override
  public Passwords passwords() {
    return passwords;
  }

  @Override
  public Executor slowThreads() {
    return slowPaths.slowThreads();
  }

  @Override
  public CompletableFuture<Outcome> change(CatalogCommand command) {
    return slowPaths.changes().change(command);
  }

  @Override
  public CompletableFuture<Void> truncate(Table table) {
    return slowPaths.changes().truncate(table);
  }
}

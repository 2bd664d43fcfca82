package io.millrace.node;

import io.millrace.catalog.Catalog;
import io.millrace.catalog.CatalogCommand;
import io.millrace.catalog.Member;
import io.millrace.catalog.Outcome;
import io.millrace.catalog.Transition;
import io.millrace.cluster.membership.Cluster;
import io.millrace.cluster.membership.ClusterSettings;
import io.millrace.cluster.membership.Host;
import io.millrace.cluster.membership.Liveness;
import io.millrace.cluster.membership.Seeds;
import io.millrace.cluster.peer.PeerException;
import io.millrace.cluster.repair.Repairs;
import io.millrace.cluster.transaction.TransactionGroups;
import io.millrace.node.config.Settings;
import io.millrace.node.snapshot.Backups;
import io.millrace.protocol.CqlException;
import io.millrace.protocol.wire.Event;
import io.millrace.stages.Loop;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Connects a node with its {@link Cluster}. A lone node only opens the peer port, and builds the
 * rest when something first asks for it.
 */
final class Membership implements Host, AutoCloseable {
  private final Node node;
  private final Settings settings;
  private final SlowPaths slowPaths;
  private final Loop acceptor;
  private final PeerPort port;
  private final DataPlane data;
  private final ExecutorService proposer =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().name("proposer").daemon().factory());
  private @Nullable PeerGuard guard;
  private volatile @Nullable Cluster cluster;
  private volatile @Nullable TransactionGroups transactions;
  private volatile @Nullable Repairs repairs;
  private volatile @Nullable Backups backups;

  Membership(Node node, SlowPaths slowPaths, Loop acceptor, List<Loop> loops) {
    this.node = node;
    this.slowPaths = slowPaths;
    this.acceptor = acceptor;
    settings = node.settings();
    port = new PeerPort(acceptor, loops, () -> cluster().peers());
    data =
        new DataPlane(
            settings,
            node.hostId(),
            node.shards(),
            slowPaths,
            (member, shard, ready, failed) ->
                cluster()
                    .peers()
                    .connect(member, shard, loops.get(shard), ready, _ -> failed.run()),
            this::transactions);
  }

  DataPlane data() {
    return data;
  }

  /** Finds the other members. Call it once the stores are open. */
  void open() {
    boolean lone = catalog().topology().isLone();
    if (!settings.allowsPeers()) {
      if (!lone) {
        throw new NodeException(
            "Off loopback or with mutual TLS, a node of a cluster needs the peer.tls settings",
            null);
      }
      return;
    }
    if (!lone
        && catalog().roles().requireLogin()
        && settings.peers().tls().isEmpty()
        && settings.credentials().password() == null) {
      throw new NodeException(
          "Clients must log in to this cluster, so its nodes must too: give each the peer.tls"
              + " settings, or the same password",
          null);
    }
    if (settings.peers().tls().isPresent()) {
      guard();
    }
    try {
      port.open(settings.address(), settings.peers().port());
    } catch (NodeException e) {
      if (!lone || !settings.peers().seeds().isEmpty()) {
        throw e;
      }
      LoggerFactory.getLogger(Membership.class)
          .warn("No node can join this one. {}", e.getMessage());
    }
    if (!lone || !settings.peers().seeds().isEmpty()) {
      try {
        cluster().start();
      } catch (PeerException e) {
        throw new NodeException(e.getMessage(), e);
      }
    }
  }

  void awaitTokens() {
    try {
      cluster().awaitTokens();
    } catch (PeerException e) {
      throw new NodeException(e.getMessage(), e);
    }
  }

  private synchronized PeerGuard guard() {
    if (guard == null) {
      guard = new PeerGuard(settings);
    }
    return guard;
  }

  /** Takes no lock once it is built, which is before any shard asks. */
  Cluster cluster() {
    Cluster built = cluster;
    return built != null ? built : build();
  }

  private synchronized Cluster build() {
    if (cluster == null) {
      ClusterSettings own =
          new ClusterSettings(
              new Seeds(settings.peers().seeds()),
              settings.dataDir().resolve("raft").resolve("catalog"),
              settings.peers().replaceVoterAfter());
      NodeRepairHost local = NodeRepairHost.of(node, slowPaths);
      Repairs mending = new Repairs(local, settings.repair(), settings.dataDir().resolve("repair"));
      Cluster built =
          new Cluster(
              this,
              own,
              guard().dialer(acceptor),
              (shard, channel, _) -> data.accept(shard, channel),
              mending.streamer());
      mending.serve(built.peers());
      backups =
          node.snapshots()
              .backups(
                  new NodeBackupHost(node, slowPaths, local), built.peers(), settings.dataDir());
      repairs = mending;
      slowPaths.searches().serve(built.peers());
      Path groups = settings.dataDir().resolve("raft").resolve("transactions");
      transactions =
          new TransactionGroups(this, built.peers(), built::raftGroups, data::sequencers, groups);
      cluster = built;
    }
    return cluster;
  }

  /** Only once the cluster is built. */
  TransactionGroups transactions() {
    return Objects.requireNonNull(transactions);
  }

  Backups backups() {
    cluster();
    return Objects.requireNonNull(backups);
  }

  Repairs repairs() {
    cluster();
    return Objects.requireNonNull(repairs);
  }

  /** Commands wait here, not on the catalog thread, which must be free to install their results. */
  CompletableFuture<Outcome> propose(CatalogCommand command) {
    return CompletableFuture.supplyAsync(() -> cluster().commit(command), proposer);
  }

  int peerPort() {
    return port.isOpen() ? port.port() : settings.peers().port();
  }

  @Override
  public UUID hostId() {
    return node.hostId();
  }

  @Override
  public Catalog catalog() {
    return node.catalog();
  }

  @Override
  public Member.Location location() {
    return settings.location(peerPort(), node.cqlPort() == 0 ? settings.port() : node.cqlPort());
  }

  @Override
  public boolean servesClients() {
    return node.servesClients();
  }

  @Override
  public long diskBytes() {
    return node.shards().stream().mapToLong(shard -> shard.store().counters().diskBytes()).sum();
  }

  @Override
  public void check(Catalog next) {
    slowPaths.changes().check(next);
  }

  @Override
  public void checkJoiner() {
    guard().checkJoiner(catalog().roles());
  }

  @Override
  public void commit(CatalogCommand command) {
    try {
      slowPaths.changes().change(command).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof CqlException refusal ? refusal : e;
    }
  }

  @Override
  public void install(Catalog next) {
    slowPaths.changes().install(next);
    repairs().wake();
  }

  @Override
  public void awaitOlderRequests() {
    data.awaitOlderRequests();
  }

  @Override
  public void moveTransactions(Catalog catalog, Transition.Phase phase)
      throws IOException, InterruptedException {
    transactions().move(catalog, phase);
  }

  @Override
  public void setLiveness(Liveness liveness) {
    data.setLiveness(liveness);
    repairs().wake();
  }

  @Override
  public void tell(Event event) {
    node.shards().forEach(shard -> shard.scheduler().execute(() -> shard.clients().tell(event)));
  }

  @Override
  public void stopServingClients() {
    if (node.servesClients()) {
      node.drainClients();
    }
  }

  @Override
  public void close() {
    port.close();
    Cluster built;
    PeerGuard opened;
    synchronized (this) {
      built = cluster;
      opened = guard;
    }
    if (built != null) {
      transactions().close();
      repairs().stop();
      built.close();
      repairs().close();
    }
    proposer.close();
    if (opened != null) {
      opened.close();
    }
  }
}

package io.millrace.node;

import io.millrace.catalog.Catalog;
import io.millrace.catalog.FileCatalogLog;
import io.millrace.catalog.Member;
import io.millrace.catalog.MemberCommand;
import io.millrace.cluster.Coordinator;
import io.millrace.cluster.membership.Cluster;
import io.millrace.cluster.repair.Repairs;
import io.millrace.cluster.replication.Transactions;
import io.millrace.node.auth.Superuser;
import io.millrace.node.config.Settings;
import io.millrace.node.snapshot.Backups;
import io.millrace.node.snapshot.SnapshotHost;
import io.millrace.node.snapshot.Snapshots;
import io.millrace.node.streams.Streams;
import io.millrace.protocol.CqlException;
import io.millrace.query.run.Passwords;
import io.millrace.query.schema.StorageSettings;
import io.millrace.query.system.NodeFacts;
import io.millrace.stages.Clock;
import io.millrace.stages.Loop;
import io.millrace.stages.Scheduler;
import io.millrace.stages.StallDetector;
import io.millrace.stages.Transport;
import io.millrace.storage.Store;
import io.millrace.storage.disk.Disks;
import io.millrace.storage.disk.SystemDisk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/** A running database. Any thread but its own shards' may call. Several fit in one JVM. */
public final class Node implements AutoCloseable {
  /** How long a stop waits for requests in progress. */
  private static final int DRAIN_SECONDS = 5;

  private final Settings settings;
  private final DataDirectory directory;
  private final FileCatalogLog catalogLog;
  private final List<Loop> loops = new ArrayList<>();
  private final List<SystemDisk> disks = new ArrayList<>();
  private final List<Shard> shards = new ArrayList<>();
  private final CompletableFuture<Void> crashed = new CompletableFuture<>();
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private final SlowPaths slowPaths;
  private final Streams streams;
  private final Loop acceptor;
  private final Gate gate;
  private final ClientPort port;
  private final Membership membership;
  private final StallDetector stalls;
  private volatile boolean started;
  private boolean closed;

  /** Recovers the data, and returns when clients can be served. */
  public static Node start(Settings settings) {
    return start(settings, true);
  }

  /**
   * As {@link #start}, but a node that is joining returns early, and needs {@link #finishStart}.
   */
  public static Node startOrJoin(Settings settings) {
    return start(settings, false);
  }

  private static Node start(Settings settings, boolean awaitJoin) {
    DataDirectory directory = DataDirectory.open(settings.dataDir());
    Node node;
    try {
      node = new Node(settings, directory);
    } catch (RuntimeException e) {
      directory.close();
      throw e;
    }
    try {
      node.open();
      if (awaitJoin || node.ownsTokens()) {
        node.finishStart();
      }
      return node;
    } catch (RuntimeException e) {
      node.close();
      throw e;
    }
  }

  /** Checks every checksum in the directory of a node that is not running, and lists the faults. */
  public static List<String> verifyStopped(Path dataDir) {
    if (!FileCatalogLog.exists(dataDir)) {
      throw new NodeException(dataDir + " is not a data directory: it holds no catalog", null);
    }
    try (DataDirectory directory = DataDirectory.open(dataDir)) {
      return directory.verify();
    }
  }

  private Node(Settings settings, DataDirectory directory) {
    this.settings = settings;
    this.directory = directory;
    Transport transport = settings.transport().orElseGet(Transport::best);
    if (!transport.isAvailable()) {
      throw new NodeException("The transport " + transport + " is not available here", null);
    }
    catalogLog = directory.openCatalog(settings);
    settings.credentials().checkExposure(settings.address(), catalog().roles().requireLogin());
    locate();
    gate = new Gate(settings.ports());
    streams = new Streams(settings, shards, this::onEveryShard);
    slowPaths = new SlowPaths(settings, streams, catalogLog, shards, this::membership, crashed);
    Shard.Common common = new Shard.Common(settings, hostId(), catalog(), slowPaths.services());
    for (int i = 0; i < settings.shards(); i++) {
      Scheduler scheduler = new Scheduler(Clock.system(), settings.limits());
      Loop loop = new Loop("shard-" + i, scheduler, transport, settings.coreOf(i), this::crash);
      loops.add(loop);
      disks.add(Disks.open(loop, settings.disk()));
      shards.add(new Shard(i, scheduler, disks.getLast(), common));
    }
    Coordinator.connect(shards.stream().map(Shard::coordinator).toList());
    stalls = new StallDetector(loops, settings.monitoring().stall(), Node::logStall);
    Scheduler idle = new Scheduler(Clock.system(), settings.limits());
    acceptor = new Loop("acceptor", idle, transport.listener(), OptionalInt.empty(), this::crash);
    port = new ClientPort(acceptor, loops, shards, gate, () -> catalog().roles().requireLogin());
    membership = new Membership(this, slowPaths, acceptor, loops);
  }

  /** Only a lone node gets past this with another data centre or rack than it had. */
  private void locate() {
    Member.Location was = catalog().topology().existingMember(hostId()).location();
    try {
      catalogLog.commit(
          new MemberCommand.Announce(
              hostId(),
              new Member.Location(
                  settings.datacenter(), settings.rack(), was.peerAddress(), was.clientAddress())));
    } catch (CqlException e) {
      throw new NodeException(String.valueOf(e.getMessage()), e);
    }
  }

  private void open() {
    streams.attach();
    acceptor.start();
    loops.forEach(Loop::start);
    gate.open();
    List<Store> stores = shards.stream().map(Shard::store).toList();
    dataPlane().recover(catalog());
    slowPaths.indexes().recover(catalog());
    slowPaths.await(
        Store.open(
            directory.storage(), stores, StorageSettings.of(catalog()), catalog().nextTableId()));
    slowPaths.indexes().start();
    streams.open(catalog());
    dataPlane().setCatalog(catalog());
    membership.open();
  }

  private boolean ownsTokens() {
    return catalog().topology().existingMember(hostId()).ownsTokens();
  }

  /** Waits until the node has its data, and opens the CQL port. Closing the node makes it throw. */
  public void finishStart() {
    if (!ownsTokens()) {
      membership.awaitTokens();
    }
    serve();
  }

  /** False until a joining node has its data. */
  public boolean hasStarted() {
    return started;
  }

  private synchronized void serve() {
    if (closed) {
      throw new NodeException("This node is stopping", null);
    }
    slowPaths.views().open(catalog());
    Superuser.command(settings.credentials(), catalog().roles())
        .ifPresent(command -> slowPaths.await(slowPaths.changes().change(command)));
    port.open(settings.address(), settings.port());
    if (!catalog().topology().isLone()) {
      cluster().wake();
    }
    stalls.start();
    snapshots().open();
    started = true;
  }

  private static void logStall(StallDetector.Stall stall) {
    LoggerFactory.getLogger(StallDetector.class).warn(stall.getMessage(), stall);
  }

  private void crash(Thread shard, Throwable cause) {
    LoggerFactory.getLogger(Node.class).error("{} has crashed", shard.getName(), cause);
    crashed.completeExceptionally(cause);
    stopped.completeExceptionally(cause);
  }

  public Settings settings() {
    return settings;
  }

  public Gate gate() {
    return gate;
  }

  public NodeFacts facts() {
    return slowPaths.services().facts();
  }

  public Passwords logins() {
    return slowPaths.services().passwords();
  }

  public Cluster cluster() {
    return membership.cluster();
  }

  /** Only for a node that has peers. */
  public Transactions transactions() {
    return membership.transactions();
  }

  public Backups backups() {
    return membership.backups();
  }

  public Repairs repairs() {
    return membership.repairs();
  }

  public DataPlane dataPlane() {
    return membership.data();
  }

  private Membership membership() {
    return membership;
  }

  public int peerPort() {
    return membership.peerPort();
  }

  public int cqlPort() {
    return port.port();
  }

  public UUID hostId() {
    return catalogLog.hostId();
  }

  public Catalog catalog() {
    return catalogLog.catalog();
  }

  public Maintenance maintenance() {
    return new Maintenance(slowPaths);
  }

  public Snapshots snapshots() {
    return slowPaths.snapshots();
  }

  SnapshotHost snapshotHost() {
    return slowPaths.snapshotHost();
  }

  public Streams streams() {
    return streams;
  }

  private void onEveryShard(Function<Shard, CompletableFuture<Void>> operation) {
    slowPaths.onEveryShard(operation);
  }

  public List<Shard> shards() {
    return List.copyOf(shards);
  }

  /** Completes when the node has closed, or fails if a shard crashes. */
  public CompletableFuture<Void> stopped() {
    return stopped.copy();
  }

  public boolean servesClients() {
    return port.isOpen();
  }

  /** Opens the CQL port again, if it is closed. */
  public synchronized void startServingClients() {
    if (!closed && !port.isOpen()) {
      slowPaths.onEveryShard(
          shard -> {
            shard.clients().resume();
            return CompletableFuture.completedFuture(null);
          });
      port.open(settings.address(), settings.port());
    }
  }

  /** Closes the CQL port, and each connection once its requests in progress are answered. */
  public synchronized void stopServingClients() {
    if (!closed) {
      drainClients();
    }
  }

  void drainClients() {
    port.close();
    slowPaths.onEveryShard(
        shard -> shard.clients().drain().completeOnTimeout(null, DRAIN_SECONDS, TimeUnit.SECONDS));
  }

  /** Answers the requests in progress and stops. Nothing depends on this: the log has it all. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    stalls.close();
    slowPaths.views().close();
    try {
      drainClients();
      membership.close();
      dataPlane().flushHints();
      slowPaths.close();
      streams.finish();
      slowPaths.indexes().stopWalking();
      slowPaths.onEveryShard(shard -> shard.store().close());
    } catch (NodeException e) {
      LoggerFactory.getLogger(Node.class).warn("Stopping uncleanly: {}", e.getMessage());
    } finally {
      membership.close();
      dataPlane().close();
      slowPaths.indexes().close();
      acceptor.close();
      loops.forEach(Loop::close);
      slowPaths.close();
      disks.forEach(SystemDisk::close);
      streams.close();
      shards.forEach(Shard::close);
      gate.close();
      directory.close();
      stopped.complete(null);
    }
  }
}

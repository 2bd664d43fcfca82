package io.millrace.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Three voters on a quick clock and a log that is cut every few entries, so that seconds here hold
 * more elections, snapshots and late calls than hours of real processes do.
 */
class RaftFaultsTest {
  private static final long SEED = Long.getLong("millrace.faults.seed", 1);
  private static final int ROUNDS = Integer.getInteger("millrace.raft.rounds", 12);
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final UUID GROUP = new UUID(9, 9);
  private static final List<UUID> IDS = Stream.of(1, 2, 3).map(n -> new UUID(n, n)).toList();

  @TempDir Path directory;
  private final Random random = new Random(SEED);
  private final FaultyPeers peers = new FaultyPeers();
  private final AtomicLong committed = new AtomicLong();

  /** The digest of the first so many entries, as the first voter to get that far had it. */
  private final Map<Long, Long> digests = new ConcurrentHashMap<>();

  private volatile boolean diverged;

  private final class Digest extends SnapshotMachine {
    volatile long count;
    private volatile boolean justRestored;
    private long digest;

    @Override
    protected boolean apply(long term, byte[] entry) {
      long before = count;
      count = before + 1;
      digest = 31 * digest + ByteBuffer.wrap(entry).getLong();
      if (digests.computeIfAbsent(count, _ -> digest) != digest) {
        diverged = true;
      }
      return true;
    }

    @Override
    protected byte[] save() {
      return ByteBuffer.allocate(16).putLong(count).putLong(digest).array();
    }

    @Override
    protected void restore(byte[] snapshot) {
      ByteBuffer in = ByteBuffer.wrap(snapshot);
      count = in.getLong();
      digest = in.getLong();
      justRestored = true;
    }

    /** Ratis calls this as it finishes a load. The delay lets another snapshot land meanwhile. */
    @Override
    public SnapshotInfo getLatestSnapshot() {
      SnapshotInfo latest = super.getLatestSnapshot();
      if (justRestored && Thread.currentThread().getName().endsWith("StateMachineUpdater")) {
        justRestored = false;
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
      }
      return latest;
    }
  }

  /** Logs entries whenever it leads, and opens its voter again if Ratis stops it. */
  private final class Node {
    final UUID id;
    final RaftGroups groups;
    private Thread thread;
    private volatile boolean stopped;
    volatile Digest machine = new Digest();

    Node(UUID id) {
      this.id = id;
      groups = new RaftGroups(id, peers.of(id));
      start();
    }

    void start() {
      stopped = false;
      thread = Thread.ofPlatform().daemon().start(this::run);
    }

    void stop() throws InterruptedException {
      stopped = true;
      thread.join();
    }

    private void run() {
      while (!stopped) {
        try (Voter voter = open()) {
          while (!stopped && !voter.hasStopped()) {
            if (voter.leads()) {
              log(voter);
            } else {
              Thread.sleep(2);
            }
          }
        } catch (IOException | InterruptedException e) {
          throw new AssertionError(e);
        }
      }
    }

    private Voter open() throws IOException {
      Path own = Files.createDirectories(directory.resolve(id.toString()));
      machine = new Digest();
      return groups.open(GROUP, own, IDS, settings(), machine);
    }

    private void log(Voter voter) throws InterruptedException {
      UUID entry = UUID.randomUUID();
      try {
        var answer =
            voter.submit(
                entry, ByteBuffer.allocate(100).putLong(entry.getLeastSignificantBits()).array());
        while (!stopped && !voter.hasStopped()) {
          try {
            answer.get(20, TimeUnit.MILLISECONDS);
            committed.incrementAndGet();
            return;
          } catch (TimeoutException _) {
            // A group's thread waits for as long, too.
          }
        }
      } catch (IOException | ExecutionException _) {
        // It has lost the lead.
      }
    }
  }

  private static RaftProperties settings() {
    RaftProperties properties = RaftSettings.of(16, 1 << 16);
    RaftServerConfigKeys.Log.setPurgePreservationLogNum(properties, 0);
    RaftSettings.setElectionTimeout(properties, 40, 80);
    RaftServerConfigKeys.Rpc.setSleepTime(
        properties, TimeDuration.valueOf(5, TimeUnit.MILLISECONDS));
    RaftServerConfigKeys.Log.setSegmentSizeMax(properties, SizeInBytes.valueOf(2 << 10));
    return properties;
  }

  @Test
  void anyTwoVotersGoOnAfterAnyFaults() throws Exception {
    List<Node> nodes = new ArrayList<>(IDS.stream().map(Node::new).toList());
    try (peers) {
      // Ratis counts no vote from an empty log, which may be that of a voter that lost its disk.
      await(() -> nodes.stream().allMatch(node -> node.machine.count > 0), "a first entry");
      for (int round = 0; round < ROUNDS; round++) {
        for (int faults = random.nextInt(1, 4); faults > 0; faults--) {
          Collections.shuffle(nodes, random);
          peers.cut(nodes.get(0).id, nodes.get(1).id);
          if (random.nextInt(3) > 0) {
            peers.cut(nodes.get(0).id, nodes.get(2).id);
          }
          Thread.sleep(random.nextInt(300));
          peers.heal();
          Thread.sleep(random.nextInt(60));
        }
        Collections.shuffle(nodes, random);
        Node victim = nodes.getFirst();
        boolean restarts = random.nextInt(8) == 0;
        if (restarts) {
          victim.stop();
        }
        nodes.stream().skip(1).forEach(other -> peers.cut(victim.id, other.id));
        long wanted = committed.get() + 5;
        await(() -> committed.get() >= wanted, "entries in round " + round);
        peers.heal();
        if (restarts) {
          victim.start();
        }
      }
      long all = committed.get();
      await(() -> nodes.stream().allMatch(node -> node.machine.count >= all), "all to apply them");
      assertThat(diverged).as("seed %d: voters applied different entries", SEED).isFalse();
    } finally {
      for (Node node : nodes) {
        node.stop();
      }
    }
  }

  private static void await(BooleanSupplier done, String what) throws InterruptedException {
    long startNs = System.nanoTime();
    while (!done.getAsBoolean()) {
      assertThat(Duration.ofNanos(System.nanoTime() - startNs))
          .as("seed %d: the wait for %s", SEED, what)
          .isLessThan(PATIENCE);
      Thread.sleep(5);
    }
  }
}

package io.millrace.node.simulation;

import static io.millrace.node.simulation.SimulatedCluster.MILLIS;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.catalog.ReplicaMap;
import io.millrace.catalog.TransitionCommand;
import io.millrace.protocol.Consistency;
import io.millrace.protocol.ErrorCode;
import io.millrace.protocol.types.Murmur3;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Nodes join and leave under load, and each hears of every step at another time. */
class RingChangeTest {
  private static final int KEYS = 60;

  /** With seed 11, a write is on its way to the leaving node when that closes its connections. */
  static LongStream seeds() {
    return LongStream.concat(
            LongStream.of(11), LongStream.range(0, 2L * SimulatedCluster.SEEDS_FACTOR))
        .distinct();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aQuorumReadMissesNoQuorumWrite(long seed) {
    try (var cluster = new SimulatedCluster(seed, Workload.TABLES).form(3, seed % 2 == 0 ? 3 : 1)) {
      cluster.network.maxDelayNs = 5 * MILLIS;
      List<SimulatedNode> staying = List.copyOf(cluster.nodes.subList(1, 3));
      Workload workload = new Workload(cluster, Consistency.QUORUM, () -> staying);
      workload.readsRaiseFloors = false;
      cluster.sleep(300 * MILLIS);
      joinAndLeave(cluster);
      workload.stop();
      assertThat(workload.failures).isEmpty();
      assertThat(cluster.count(counters -> counters.fenced)).isPositive();
      workload.checkAll();
    }
  }

  @Test
  void aWriteNeedsAQuorumOfTheOldReplicasAndOfTheNew() {
    try (var cluster = new SimulatedCluster(1, "t (k int PRIMARY KEY)").form(3, 3)) {
      Moves moves = new Moves(cluster);
      moves.publish(moves.admit());
      ReplicaMap map = cluster.mapsOf(cluster.catalog).of("ks");
      Set<List<Boolean>> seen = new HashSet<>();
      for (int other = 2; other <= 3; other++) {
        List<Integer> up = List.of(0, other);
        cluster.nodes.forEach(node -> node.paused = !up.contains(node.member.number()));
        cluster.notice();
        for (int k = 0; k < 40; k++) {
          int range = map.rangeOf(Murmur3.token(ByteBuffer.allocate(4).putInt(k).array()));
          List<Boolean> met =
              Stream.of(map.oldReplicas(range), map.newReplicas(range))
                  .map(replicas -> IntStream.of(replicas).filter(up::contains).count() == 2)
                  .toList();
          seen.add(met);
          Reply reply =
              cluster.attempt(
                  cluster.nodes.getFirst(),
                  "INSERT INTO t (k) VALUES (" + k + ")",
                  Consistency.QUORUM);
          assertThat(reply.error()).isEqualTo(met.contains(false) ? ErrorCode.UNAVAILABLE : null);
        }
        cluster.awaitAllUp();
      }
      assertThat(seen).contains(List.of(true, true), List.of(true, false), List.of(false, true));
    }
  }

  /**
   * Node 2 misses the writes, and those for node 1 leave only after the new replica has fetched.
   */
  @Test
  void aWriteThatWaitedForALaneIsNotCountedByTheRingOfItsStart() {
    try (var cluster =
        new SimulatedCluster(1, "t (k int PRIMARY KEY)", "filler (k int PRIMARY KEY, v text)")) {
      cluster.maxShards = 1;
      SimulatedNode first = cluster.form(3, 3).nodes.getFirst();
      Moves moves = new Moves(cluster);
      TransitionCommand join = moves.admit();
      cluster.nodes.get(2).side = 2;
      cluster.notice();
      cluster.nodes.get(1).side = 1;
      var _ =
          cluster.send(
              first,
              "INSERT INTO filler (k, v) VALUES (0, '" + "x".repeat(400_000) + "')",
              Consistency.ONE);
      cluster.sleep(10 * MILLIS);
      var writes =
          IntStream.range(0, KEYS)
              .mapToObj(
                  k ->
                      cluster.send(
                          first, "INSERT INTO t (k) VALUES (" + k + ")", Consistency.QUORUM))
              .toList();
      cluster.sleep(10 * MILLIS);

      moves.begin(join);
      cluster.nodes.get(1).side = 0;
      long acknowledged = writes.stream().map(cluster::await).filter(Reply::succeeded).count();
      cluster.awaitAllUp();
      moves.finish();

      first.paused = true;
      cluster.notice();
      assertThat(acknowledged).isEqualTo(KEYS);
      assertThat(cluster.run(cluster.nodes.getLast(), "SELECT k FROM t", Consistency.QUORUM).rows())
          .hasSize(KEYS);
    }
  }

  /**
   * The first node gives ranges to a fourth, and gets them back from one that missed its counts.
   */
  @Test
  void aNodeThatRegainsACounterGoesOnFromItsLastTotal() {
    try (var cluster = new SimulatedCluster(1, "c (k int PRIMARY KEY, n counter)").form(3, 3)) {
      SimulatedNode first = cluster.nodes.getFirst();
      SimulatedNode behind = cluster.nodes.get(1);
      Runnable addToAll =
          () ->
              IntStream.range(0, KEYS)
                  .forEach(
                      k ->
                          cluster.run(
                              first, "UPDATE c SET n = n + 1 WHERE k = " + k, Consistency.QUORUM));
      behind.paused = true;
      cluster.notice();
      addToAll.run();

      Moves moves = new Moves(cluster);
      moves.join();
      moves.leave(behind);
      addToAll.run();

      assertThat(cluster.run(first, "SELECT sum(n) FROM c", Consistency.ALL).number(0, 0))
          .isEqualTo(2 * KEYS);
    }
  }

  /** Each client adds one if the value is what it last saw, so no value may be won twice. */
  @ParameterizedTest
  @MethodSource("seeds")
  void conditionsOfOneReplicaStayInOrder(long seed) {
    try (var cluster = new SimulatedCluster(seed, "t (k int PRIMARY KEY, v int)").form(3, 1)) {
      cluster.network.maxDelayNs = 5 * MILLIS;
      Set<String> won = new HashSet<>();
      AtomicBoolean stopping = new AtomicBoolean();
      List<CompletableFuture<Void>> clients = new ArrayList<>();
      for (int k = 0; k < 6; k++) {
        cluster.run(
            cluster.any(cluster.nodes),
            "INSERT INTO t (k, v) VALUES (%d, 0) IF NOT EXISTS".formatted(k),
            Consistency.ONE);
        clients.add(compete(cluster, cluster.nodes.get(1), k, 0, won, stopping));
        clients.add(compete(cluster, cluster.nodes.get(2), k, 0, won, stopping));
      }
      joinAndLeave(cluster);
      stopping.set(true);
      cluster.await(SimulatedProcess.all(clients));
      Reply sum = cluster.run(cluster.nodes.getLast(), "SELECT sum(v) FROM t", Consistency.ONE);
      assertThat(sum.number(0, 0)).isPositive().isEqualTo(won.size());
    }
  }

  private static CompletableFuture<Void> compete(
      SimulatedCluster cluster,
      SimulatedNode node,
      int k,
      long seen,
      Set<String> won,
      AtomicBoolean stopping) {
    CompletableFuture<Void> rested = new CompletableFuture<>();
    cluster.after(cluster.random.nextLong(60 * MILLIS), () -> rested.complete(null));
    String cql = "UPDATE t SET v = %d WHERE k = %d IF v = %d".formatted(seen + 1, k, seen);
    return rested
        .thenCompose(_ -> cluster.send(node, cql, Consistency.ONE))
        .thenCompose(
            reply -> {
              assertThat(reply.error()).isIn(null, ErrorCode.OVERLOADED);
              long next =
                  !reply.succeeded()
                      ? seen
                      : reply.number(0, 0) == 1 ? seen + 1 : reply.number(0, 1);
              assertThat(next).isGreaterThanOrEqualTo(seen);
              assertThat(!reply.succeeded() || reply.number(0, 0) == 0 || won.add(cql)).isTrue();
              return stopping.get() ? rested : compete(cluster, node, k, next, won, stopping);
            });
  }

  private static void joinAndLeave(SimulatedCluster cluster) {
    Moves moves = new Moves(cluster);
    moves.join();
    moves.leave(cluster.nodes.getFirst());
  }
}

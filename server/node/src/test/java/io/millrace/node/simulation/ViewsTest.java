package io.millrace.node.simulation;

import static io.millrace.node.simulation.SimulatedCluster.MILLIS;
import static io.millrace.node.simulation.SimulatedCluster.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.catalog.CatalogCommand;
import io.millrace.catalog.Table;
import io.millrace.catalog.ViewCommand;
import io.millrace.cluster.view.Build;
import io.millrace.cluster.view.Pass;
import io.millrace.cluster.view.Sweep;
import io.millrace.cluster.view.Workplace;
import io.millrace.protocol.Consistency;
import io.millrace.protocol.cql.Parser;
import io.millrace.protocol.cql.SchemaStatement;
import io.millrace.query.schema.SchemaPlanner;
import io.millrace.query.where.ViewFilter;
import io.millrace.storage.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every materialized view equals its base, on one node and on several, whatever befalls them. */
class ViewsTest {
  /**
   * A view of the table of {@link RandomStatements}.
   *
   * @param shown the selectors that must agree, starting with k, a and b
   * @param holds which of the base's rows, under those selectors, it has
   */
  private record Shape(
      String name, String definition, String shown, Predicate<List<String>> holds) {}

  private static final String KEYS =
      " FROM t WHERE k IS NOT NULL AND a IS NOT NULL AND b IS NOT NULL";
  private static final List<Shape> SHAPES =
      List.of(
          new Shape(
              "by_v",
              "k, a, b, v, w, e" + KEYS + " AND v IS NOT NULL PRIMARY KEY (v, a, k, b)",
              "k, a, b, v, w, e, writetime(w), ttl(w)",
              row -> row.get(3) != null),
          new Shape(
              "in_k",
              "k, a, b, v, e"
                  + KEYS
                  + " AND v IS NOT NULL AND b > 0 PRIMARY KEY (k, v, b, a) WITH CLUSTERING ORDER BY"
                  + " (v DESC, b ASC, a DESC)",
              "k, a, b, v, e",
              row -> row.get(3) != null && !row.get(2).equals("00000000")),
          new Shape(
              "by_b",
              "k, a, b, v" + KEYS + " PRIMARY KEY ((b, a), k)",
              "k, a, b, v, writetime(v), ttl(v)",
              _ -> true));

  private SimulatedCluster cluster;
  private RandomStatements statements;
  private List<SimulatedNode> nodes;
  private int step;

  static LongStream seeds() {
    // With seed 6, a write that is in the log as a view is created overtakes one that derives it.
    return LongStream.range(6, 6 + 3L * SimulatedCluster.SEEDS_FACTOR);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void onOneNodeAcrossFlushesCompactionsAndCrashes(long seed) {
    try (SimulatedCluster _ = begin(seed, 0, "")) {
      SimulatedNode node = cluster.model;
      writeSome(40, Consistency.ONE).forEach(cluster::await);
      List<CompletableFuture<Reply>> duringBuild = writeSome(40, Consistency.ONE);
      createViews();
      duringBuild.forEach(cluster::await);
      for (int round = 0; round < 14; round++) {
        List<CompletableFuture<Reply>> replies = writeSome(30, Consistency.ONE);
        if (cluster.random.nextInt(3) == 0) {
          cluster.await(cluster.any(replies));
          restart(node);
        } else {
          assertThat(replies.stream().map(cluster::await).map(Reply::error)).containsOnlyNulls();
        }
        assertViewsEqualBase();
        tidy(node, cluster.any(cluster.catalog.tables()));
        cluster.sleep(cluster.random.nextInt(1500) * MILLIS);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void inAClusterAfterCrashesPartitionsHintsAndReadRepair(long seed) {
    try (SimulatedCluster _ = begin(seed, 4, "")) {
      writeSome(40, Consistency.ONE).forEach(cluster::await);
      createViews();
      for (int round = 0; round < 6; round++) {
        SimulatedNode victim = cluster.any(nodes);
        List<CompletableFuture<Reply>> replies = writeSome(20, Consistency.ONE);
        cluster.await(cluster.any(replies));
        if (cluster.random.nextBoolean()) {
          cluster.crash(victim);
        } else {
          victim.side = 1;
        }
        cluster.notice();
        replies.addAll(writeSome(20, Consistency.ONE));
        replies.forEach(cluster::await);
        cluster.awaitAllUp();
        tidy(cluster.any(nodes), cluster.any(cluster.catalog.tables()));
        if (round % 2 == 1) {
          settle();
          rows("SELECT * FROM t");
          settle();
          assertViewsEqualBase();
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aSweepMendsViewsThatMissedWrites(long seed) {
    try (SimulatedCluster _ = begin(seed, 3, "")) {
      createViews();
      writeSome(80, Consistency.ALL).forEach(cluster::await);
      settle();
      nodes.forEach(node -> node.process.stores.forEach(store -> store.divert(null)));
      writeSome(80, Consistency.ALL).forEach(cluster::await);
      assertThat(rows("SELECT k, a, b, v FROM by_b"))
          .isNotEqualTo(rows("SELECT k, a, b, v FROM t"));
      SimulatedNode node = cluster.any(nodes);
      for (Shape shape : SHAPES) {
        for (Sweep.Side side : Sweep.Side.values()) {
          finish(
              new Sweep(
                  workplace(node),
                  node.process.data,
                  cluster.catalog,
                  cluster.table(shape.name),
                  side,
                  Long.MIN_VALUE));
        }
      }
      assertViewsEqualBase();
    }
  }

  @Test
  void aKeyThatComesBackBringsNothingThatTheBaseHasForgotten() {
    try (SimulatedCluster _ = begin(1, 0, " WITH gc_grace_seconds = 1")) {
      createViews();
      run("INSERT INTO t (k, a, b, v, w, e) VALUES (1, 1, 1, 1, 0x01, {1})");
      tidy(cluster.model, cluster.table("by_v"));
      run("UPDATE t SET v = 2 WHERE k = 1 AND a = 1 AND b = 1");
      run("DELETE w, e FROM t WHERE k = 1 AND a = 1 AND b = 1");
      cluster.sleep(3 * SECONDS);
      tidy(cluster.model, cluster.table("t"));
      run("UPDATE t SET v = 1 WHERE k = 1 AND a = 1 AND b = 1");
      assertThat(rows("SELECT v, w, e FROM by_v"))
          .containsExactly(Arrays.asList("00000001", null, null));
    }
  }

  @Test
  void rowsThatComeWithADeletionTheBaseHasAlreadyReachTheViews() {
    try (SimulatedCluster _ = begin(1, 0, "")) {
      createViews();
      for (int a = 0; a < 3; a++) {
        run(
            "BEGIN BATCH DELETE FROM t USING TIMESTAMP 5 WHERE k = 1; UPDATE t USING TIMESTAMP %d SET v = %d WHERE k = 1 AND a IN (0, %2$d) AND b = 1 APPLY BATCH"
                .formatted(6 + a, a));
        assertViewsEqualBase();
      }
      assertThat(rows("SELECT * FROM by_v")).hasSize(3);
    }
  }

  @Test
  void keysOfOneTimestampRankAsInTheBase() {
    try (SimulatedCluster _ = begin(1, 0, "")) {
      createViews();
      for (String write :
          List.of(
              "TIMESTAMP 3 SET v = 3",
              "TIMESTAMP 5 SET v = 2",
              "TIMESTAMP 5 SET v = 3",
              "TIMESTAMP 5 SET v = 4",
              "TIMESTAMP 5 AND TTL 50 SET v = 3",
              "TIMESTAMP 5 AND TTL 60 SET v = 2",
              "TIMESTAMP 5 SET v = null",
              "TIMESTAMP 6 SET v = 2")) {
        run("UPDATE t USING " + write + " WHERE k = 1 AND a = 1 AND b = 1");
        assertViewsEqualBase();
      }
    }
  }

  @Test
  void rowsThatHaveLeftAViewTakeNoRoomInTheEnd() {
    try (SimulatedCluster _ = begin(1, 0, "")) {
      createViews();
      change("ALTER MATERIALIZED VIEW by_v WITH gc_grace_seconds = 1");
      Table view = cluster.table("by_v");
      run("INSERT INTO t (k, a, b, v, w) VALUES (1, 1, 1, 1, 0x01)");
      run("INSERT INTO t (k, a, b, w) VALUES (1, 2, 1, 0x01)");
      run("UPDATE t USING TTL 2 SET v = 7 WHERE k = 1 AND a = 2 AND b = 1");
      tidy(cluster.model, view);
      run("DELETE v FROM t WHERE k = 1 AND a = 1 AND b = 1");
      cluster.sleep(5 * SECONDS);
      tidy(cluster.model, view);
      assertThat(cluster.model.process.stores.getFirst().estimate(view.id()).diskBytes()).isZero();
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aDeletionOfManyPagesIsFinishedAfterACrash(long seed) {
    try (SimulatedCluster _ = begin(seed, 0, "")) {
      createViews();
      String many =
          IntStream.range(0, 40)
              .mapToObj(String::valueOf)
              .collect(Collectors.joining(", ", "(", ")"));
      run("UPDATE t SET v = 1 WHERE k = 1 AND a IN " + many + " AND b IN " + many);
      assertViewsEqualBase();
      var _ = cluster.send(cluster.model, "DELETE FROM t WHERE k = 1", Consistency.ONE);
      while (cluster
              .run(
                  cluster.model,
                  "SELECT k FROM by_v WHERE v = 1 AND a = " + seed % 20 + " LIMIT 1",
                  Consistency.ONE)
              .rows()
              .size()
          == 1) {
        cluster.turn();
      }
      assertThat(run("SELECT k FROM t LIMIT 1").rows()).hasSize(1);
      restart(cluster.model);
      assertThat(rows("SELECT * FROM t")).isEmpty();
      assertViewsEqualBase();
    }
  }

  /** With no peers, the model is the node under test. */
  private SimulatedCluster begin(long seed, int peers, String options) {
    cluster = new SimulatedCluster(seed, RandomStatements.TABLE + options);
    statements = new RandomStatements(cluster.random);
    nodes = peers == 0 ? List.of(cluster.model) : cluster.form(peers, 3).nodes;
    return cluster;
  }

  private void createViews() {
    for (Shape shape : SHAPES) {
      change("CREATE MATERIALIZED VIEW " + shape.name + " AS SELECT " + shape.definition);
      Table view = cluster.table(shape.name);
      for (SimulatedNode node : nodes) {
        assertThat(cluster.attempt(node, "SELECT * FROM " + shape.name, Consistency.ONE).message())
            .contains("still being built");
        finish(new Build(workplace(node), cluster.catalog, view, Long.MIN_VALUE));
        change(new ViewCommand.Built(view.id(), node.id()));
      }
    }
  }

  private void change(String cql) {
    change(
        new SchemaPlanner()
            .plan((SchemaStatement) new Parser().parse(cql).statement(), "ks", cluster.catalog, 0));
  }

  private void change(CatalogCommand command) {
    cluster.catalog = command.apply(cluster.catalog).catalog();
    nodes.stream()
        .map(node -> node.process.install(cluster.catalog))
        .toList()
        .forEach(cluster::await);
  }

  private Workplace workplace(SimulatedNode node) {
    return new Workplace(node.process.coordinators, node.id(), ViewFilter::new, cluster::await);
  }

  private static void finish(Pass pass) {
    try (pass) {
      while (!pass.isOver()) {
        pass.step();
      }
    }
  }

  private List<CompletableFuture<Reply>> writeSome(int count, Consistency level) {
    List<CompletableFuture<Reply>> replies = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String cql =
          cluster.random.nextInt(8) == 0
              ? "BEGIN BATCH " + write() + "; " + write() + "; " + write() + " APPLY BATCH"
              : write();
      replies.add(
          cluster.send(
              cluster.any(nodes.stream().filter(SimulatedNode::isRunning).toList()), cql, level));
      cluster.turn();
    }
    return replies;
  }

  /** Time passes slowly for timestamps, so that many are equal. */
  private String write() {
    String cql = statements.write(step++ / 8);
    return cql.startsWith("DELETE") || cluster.random.nextInt(4) > 0
        ? cql
        : cql.replace("USING", "USING TTL " + cluster.random.nextInt(1, 9) + " AND");
  }

  private void restart(SimulatedNode node) {
    do {
      node.crash();
      cluster.start(node);
      cluster.await(node.process.opened);
      IntStream.range(0, cluster.random.nextInt(8)).forEach(_ -> cluster.turn());
    } while (cluster.random.nextInt(3) == 0);
    node.process.coordinators.forEach(shard -> cluster.await(shard.replica().views().resumed()));
  }

  private void tidy(SimulatedNode node, Table table) {
    for (Store store : node.process.stores) {
      cluster.await(store.flush(table.id()));
      if (step == 0 || cluster.random.nextBoolean()) {
        cluster.await(store.compact(table.id()));
      }
    }
  }

  private void settle() {
    for (int i = 0; i < 2; i++) {
      cluster.sleep(3 * SECONDS);
      cluster.deliverBacklogs();
    }
  }

  private void assertViewsEqualBase() {
    for (Shape shape : SHAPES) {
      Set<List<String>> base;
      Set<List<String>> view;
      long second;
      do {
        second = cluster.clock.epochMicros() / 1_000_000;
        base = rows("SELECT " + shape.shown + " FROM t");
        view = rows("SELECT " + shape.shown + " FROM " + shape.name);
      } while (second != cluster.clock.epochMicros() / 1_000_000);
      base.removeIf(row -> row.get(1) == null || !shape.holds.test(row));
      Set<List<String>> missing = new HashSet<>(base);
      missing.removeAll(view);
      view.removeAll(base);
      assertThat(List.of(missing, view))
          .as("what %s lacks, and has too much", shape.name)
          .containsOnly(Set.of());
    }
  }

  private Reply run(String cql) {
    return cluster.run(nodes.getFirst(), cql, Consistency.ONE);
  }

  private Set<List<String>> rows(String cql) {
    Reply reply =
        cluster.await(cluster.pages(() -> cluster.any(nodes), cql, Consistency.ALL, 100, null));
    assertThat(reply.error()).as(reply.message()).isNull();
    return new HashSet<>(reply.rows());
  }
}

package io.millrace.node.repair;

import static io.millrace.node.cluster.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cluster.repair.walk.Digest;
import io.millrace.cluster.repair.walk.LocalShard;
import io.millrace.cluster.repair.walk.Mark;
import io.millrace.cluster.repair.walk.Moment;
import io.millrace.cluster.repair.walk.Sieve;
import io.millrace.cluster.repair.walk.Span;
import io.millrace.cluster.repair.walk.Stretch;
import io.millrace.node.TestNode;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Two lone nodes with different shards: one is hashed and copied in steps of every size. */
@Timeout(300)
class WalkTest {
  private static final int SEEDS = 2 * Integer.getInteger("millrace.seeds.factor", 1);
  private static final int KEYS = 4;
  private static final int ROWS = 8;

  @TempDir static Path directory;
  private static TestNode source;
  private static TestNode target;

  private SplittableRandom random;
  private String name;

  @BeforeAll
  static void start() {
    source = new TestNode(directory.resolve("source"), "shards=1", "memory=256m");
    target = new TestNode(directory.resolve("target"), "shards=2", "memory=512m");
    TestNode.useNewKeyspace(source.session(), "ks");
    TestNode.useNewKeyspace(target.session(), "ks");
  }

  @AfterAll
  static void stop() {
    source.close();
    target.close();
  }

  static IntStream seeds() {
    return IntStream.range(0, SEEDS);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void whatDiffersIsFoundAndCopyingItMakesNodesEqual(int seed) {
    random = new SplittableRandom(seed);
    create(
        "t" + seed,
        "k int, c int, d int, s set<text> static, v int, e set<text>, PRIMARY KEY (k, c, d)",
        1000);
    List<String> writes = IntStream.range(1, 80).mapToObj(this::statement).toList();
    writes.forEach(write -> execute(source, write));
    Moment moment = new Moment(Instant.now().getEpochSecond(), 0);
    Stretch fine = all().through(Sieve.of(8));
    List<Long> expected = sums(source, fine, moment, () -> Integer.MAX_VALUE);
    assertThat(differing(sums(source, fine, moment, this::step), expected)).isEmpty();

    // A part arrives first, and then only the buckets that still differ.
    copy(all().through(Sieve.of(2).only(bucket -> bucket == seed % 4, 0)));
    List<Long> partial = sums(target, fine, moment, this::step);
    assertThat(partial).isNotEqualTo(expected);
    copy(
        all()
            .through(
                fine.sieve().only(bucket -> !partial.get(bucket).equals(expected.get(bucket)), 0)));
    assertThat(differing(sums(target, fine, moment, this::step), expected)).isEmpty();
    assertThat(rows(target)).isEqualTo(rows(source));

    Stored.compact(source.node());
    assertThat(differing(sums(source, fine, moment, this::step), expected)).isEmpty();
    target.session().execute("TRUNCATE " + name);
    copy(all());
    assertThat(differing(sums(target, fine, moment, this::step), expected)).isEmpty();
    assertThat(rows(target)).isEqualTo(rows(source));
  }

  @Test
  void expiryAndPurgingLeaveADigestAsItWas() {
    random = new SplittableRandom(0);
    create("purged", "k int, c int, v int, PRIMARY KEY (k, c)", 0);
    for (String write :
        List.of(
            "INSERT INTO purged (k, c, v) VALUES (1, 1, 1)",
            "INSERT INTO purged (k, c, v) VALUES (1, 2, 2) USING TTL 1",
            "INSERT INTO purged (k, c, v) VALUES (1, 3, null)",
            "DELETE FROM purged WHERE k = 1 AND c = 4",
            "DELETE FROM purged WHERE k = 1 AND c > 5",
            "DELETE FROM purged WHERE k = 2")) {
      source.session().execute(write);
    }
    copy(all());
    long later = Instant.now().getEpochSecond() + 2;
    for (TestNode node : List.of(source, target)) {
      node.session().execute("ALTER TABLE purged WITH gc_grace_seconds = 1000");
    }
    eventually(() -> assertThat(Instant.now().getEpochSecond()).isGreaterThanOrEqualTo(later));

    Stored.compact(target.node());
    Moment expired = new Moment(later, 0);
    assertThat(sums(target, all(), expired, this::step))
        .isEqualTo(sums(source, all(), expired, this::step));

    target.session().execute("ALTER TABLE purged WITH gc_grace_seconds = 0");
    Stored.compact(target.node());
    assertThat(sums(target, all(), expired, this::step))
        .isNotEqualTo(sums(source, all(), expired, this::step));
    Moment purged = new Moment(later, later);
    assertThat(sums(target, all(), purged, this::step))
        .isEqualTo(sums(source, all(), purged, this::step))
        .doesNotContain(0L);
  }

  private void create(String table, String columns, int graceSeconds) {
    name = table;
    for (TestNode node : List.of(source, target)) {
      node.session()
          .execute(
              "CREATE TABLE %s (%s) WITH gc_grace_seconds = %d"
                  .formatted(table, columns, graceSeconds));
    }
  }

  private String statement(int time) {
    String using = " USING TIMESTAMP " + (time + random.nextInt(40));
    String ttl = random.nextInt(4) == 0 ? " AND TTL 10000" : "";
    int k = random.nextInt(KEYS);
    int c = random.nextInt(ROWS);
    String partition = " WHERE k = " + k;
    String row = partition + " AND c = " + c + " AND d = " + random.nextInt(2);
    return switch (random.nextInt(16)) {
      case 0 -> "DELETE FROM %s USING TIMESTAMP %d%s".formatted(name, time / 4, partition);
      case 1 -> "DELETE FROM " + name + using + row;
      case 2 ->
          "DELETE FROM %s%s%s AND c %s %d"
              .formatted(name, using, partition, random.nextBoolean() ? "<" : ">=", c);
      case 3 ->
          "DELETE FROM %s%s%s AND c >= %d AND c < %d".formatted(name, using, partition, c, c + 3);
      case 4 -> "DELETE FROM " + name + using + partition + " AND c = " + c;
      case 5 -> "DELETE v, e FROM " + name + using + row;
      case 6, 7 -> "UPDATE " + name + using + ttl + " SET s = s + " + elements() + partition;
      case 8, 9, 10 -> "UPDATE " + name + using + ttl + " SET e = e + " + elements() + row;
      case 11 -> "UPDATE " + name + using + " SET e = e - " + elements() + row;
      default ->
          "INSERT INTO %s (k, c, d, v, e) VALUES (%d, %d, 0, %d, %s)%s%s"
              .formatted(name, k, c, time, elements(), using, ttl);
    };
  }

  /** Sometimes so many that the row is kept in pieces. */
  private String elements() {
    return random
        .ints(random.nextInt(4) == 0 ? 100 : 2, 0, 1000)
        .mapToObj(number -> "'" + number + "x".repeat(2000) + "'")
        .collect(Collectors.joining(",", "{", "}"));
  }

  private void execute(TestNode node, String write) {
    node.session().execute(write);
    if (random.nextInt(30) == 0) {
      node.node().maintenance().flush(List.of(Stored.table(node.node(), "ks", name)));
    }
  }

  private static List<Integer> differing(List<Long> sums, List<Long> others) {
    return IntStream.range(0, sums.size())
        .filter(bucket -> !sums.get(bucket).equals(others.get(bucket)))
        .boxed()
        .toList();
  }

  private int step() {
    return 1 << random.nextInt(18);
  }

  private Stretch all() {
    return Stretch.all(Stored.table(source.node(), "ks", name).id(), Span.RING, 7);
  }

  private static List<Long> sums(TestNode node, Stretch stretch, Moment moment, IntSupplier step) {
    Digest digest = Stored.digest(node.node(), stretch, moment, step);
    return IntStream.range(0, stretch.sieve().buckets()).mapToObj(digest::sum).toList();
  }

  private void copy(Stretch stretch) {
    for (LocalShard shard : Stored.shards(source.node())) {
      List<CompletableFuture<Void>> writes = new ArrayList<>();
      for (Mark at = Mark.startOf(stretch.span()); at != null; ) {
        LocalShard.Page page = shard.read(stretch, at, step()).join();
        Stored.shards(target.node()).forEach(other -> writes.add(other.write(page.mutations())));
        at = page.next();
      }
      writes.forEach(CompletableFuture::join);
    }
  }

  private List<String> rows(TestNode node) {
    return node
        .session()
        .execute("SELECT k, c, d, v, writetime(v), s, e FROM " + name)
        .all()
        .stream()
        .map(
            row ->
                IntStream.range(0, 7)
                    .mapToObj(i -> "" + Objects.hashCode(row.getObject(i)))
                    .collect(Collectors.joining(" ")))
        .toList();
  }
}

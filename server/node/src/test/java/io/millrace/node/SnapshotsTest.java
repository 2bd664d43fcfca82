package io.millrace.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import io.millrace.catalog.Catalog;
import io.millrace.catalog.CatalogCommand;
import io.millrace.catalog.Outcome;
import io.millrace.catalog.RestoreCommand;
import io.millrace.node.config.Settings;
import io.millrace.node.snapshot.Listing;
import io.millrace.node.snapshot.Restore;
import io.millrace.node.snapshot.Scope;
import io.millrace.node.snapshot.SnapshotException;
import io.millrace.node.snapshot.SnapshotHost;
import io.millrace.node.snapshot.Snapshots;
import io.millrace.node.snapshot.Tag;
import io.millrace.protocol.wire.SchemaChange;
import io.millrace.storage.Store;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SnapshotsTest {
  private Path directory;
  private TestNode source;
  private TestNode other;
  private CqlSession session;
  private String keyspace;
  private int keyspaces;

  @BeforeAll
  void start(@TempDir Path temporary) {
    directory = temporary;
    source = new TestNode(directory.resolve("source"), "shards=2", "auto_snapshot_ttl=1h");
    other = new TestNode(directory.resolve("other"), "shards=3", "cluster_name=Other");
    session = source.session();
  }

  @BeforeEach
  void useNewKeyspace() {
    keyspace = "k" + keyspaces++;
    TestNode.useNewKeyspace(session, keyspace);
    session.execute("CREATE TABLE t (k int PRIMARY KEY, v text)");
  }

  @AfterAll
  void stop() {
    source.close();
    other.close();
  }

  @Test
  void aSnapshotUnderLoadHoldsEveryAcknowledgedWrite() throws Exception {
    PreparedStatement insert = session.prepare("INSERT INTO t (k, v) VALUES (?, 'v')");
    AtomicInteger acknowledged = new AtomicInteger();
    AtomicBoolean running = new AtomicBoolean(true);
    int[] before = new int[5];
    try (ExecutorService threads = Executors.newFixedThreadPool(2)) {
      Future<?> writer =
          threads.submit(
              () -> {
                while (running.get()) {
                  session.execute(insert.bind(acknowledged.get()));
                  acknowledged.incrementAndGet();
                }
              });
      Future<?> compactor =
          threads.submit(
              () -> {
                while (running.get()) {
                  source.node().maintenance().flush(source.tablesOf(keyspace));
                  source.node().maintenance().compact(source.tablesOf(keyspace));
                }
              });
      try {
        for (int i = 0; i < before.length; i++) {
          session.execute(insert.bind(-1));
          before[i] = acknowledged.get();
          take("load-" + i);
        }
      } finally {
        running.set(false);
      }
      writer.get();
      compactor.get();
    }
    assertThat(before[before.length - 1]).isPositive();
    for (int i = 0; i < before.length; i++) {
      restore(other, path("load-" + i), true);
      assertThat(keys(other)).containsAll(IntStream.range(-1, before[i]).boxed().toList());
    }
  }

  @Test
  void allKindsOfDataSurviveOtherShardCountsAndRestarts() throws IOException {
    session.execute("CREATE TYPE point (x int, y int)");
    session.execute(
        "CREATE TABLE wide (k int, c int, s int STATIC, gone int, p frozen<point>, l list<int>,"
            + " PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC) AND comment = 'kept'");
    session.execute("CREATE TABLE hits (k int PRIMARY KEY, n counter)");
    for (int i = 0; i < 60; i++) {
      session.execute(
          "INSERT INTO wide (k, c, s, gone, p, l) VALUES (%d, %d, 1, 2, {x: 3}, [4, 5])"
              .formatted(i % 20, i));
    }
    session.execute("UPDATE hits SET n = n + 5 WHERE k = 1");
    source.node().maintenance().flush(source.tablesOf(keyspace));
    session.execute("ALTER TABLE wide DROP gone");
    session.execute("ALTER TABLE wide ADD added text");
    session.execute("DELETE FROM wide WHERE k = 3");
    session.execute("DELETE FROM wide WHERE k = 4 AND c > 10");
    String select = "SELECT JSON k, c, s, p, l, added, writetime(p) FROM " + keyspace + ".wide";
    List<String> expected = strings(session, select);
    assertThat(expected).hasSize(55);
    take("kinds");
    assertThat(path("kinds").resolve("schema.cql")).content().contains("CREATE TYPE", "'kept'");

    // Under three shards the files are shared, and a snapshot of those has files in parts.
    restore(other, path("kinds"), false);
    other.node().snapshots().take(new Tag("again"), scope(), true, null, _ -> {});
    Path third = directory.resolve("third");
    try (TestNode node = new TestNode(third, "shards=1")) {
      restore(node, other.node().snapshots().directory(new Tag("again")), false);
      assertThat(strings(node.session(), select)).isEqualTo(expected);
      node.session().execute("UPDATE " + keyspace + ".hits SET n = n + 2 WHERE k = 1");
    }
    try (TestNode node = new TestNode(third, "shards=1")) {
      node.node().maintenance().compact(node.tablesOf(keyspace));
      assertThat(strings(node.session(), select)).isEqualTo(expected);
      assertThat(strings(node.session(), "SELECT toJson(n) FROM " + keyspace + ".hits"))
          .containsExactly("7");
    }
    assertThat(Node.verifyStopped(third)).isEmpty();
  }

  @Test
  void anExistingTableIsReplacedOnlyOnRequestAndIsThenKept() throws IOException {
    PreparedStatement select = session.prepare("SELECT k FROM t");
    insert(1);
    take("one");
    insert(2);
    assertThatThrownBy(() -> restore(source, path("one"), false))
        .hasMessageContainingAll(keyspace + ".t", "--replace");
    assertThat(keys(source)).containsExactlyInAnyOrder(1, 2);

    assertThat(restore(source, path("one"), true).replacedTables())
        .containsExactly(keyspace + ".t");
    assertThat(session.execute(select.bind()).map(row -> row.getInt(0)).all()).containsExactly(1);
    restore(source, automatic("dropped-"), true);
    assertThat(keys(source)).containsExactlyInAnyOrder(1, 2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"TRUNCATE t", "DROP TABLE t", "DROP KEYSPACE %s"})
  void discardedDataCanBeBroughtBack(String statement) throws IOException {
    insert(7);
    session.execute(statement.replace("%s", keyspace));
    boolean truncated = statement.startsWith("TRUNCATE");
    restore(source, automatic(truncated ? "truncated-" : "dropped-"), truncated);
    assertThat(keys(source)).containsExactly(7);
  }

  @Test
  void anEmptyTableOrOneThatDeclinesIsNotKept() throws IOException {
    session.execute("TRUNCATE t");
    session.execute("ALTER TABLE t WITH allow_auto_snapshot = false");
    insert(1);
    session.execute("DROP TABLE t");
    assertThat(source.node().snapshots().list().snapshots())
        .flatMap(Listing.Snapshot::tables)
        .noneMatch(table -> table.keyspace().equals(keyspace));
  }

  @Test
  void nothingIsDroppedIfItCannotBeKeptFirst() throws IOException {
    insert(1);
    take("so that the directory exists");
    Path shelf = directory.resolve("source/snapshots");
    Path aside = Files.move(shelf, directory.resolve("aside"));
    Files.createFile(shelf);
    try {
      assertThatThrownBy(() -> session.execute("DROP TABLE t"))
          .hasMessageContaining("Nothing was dropped");
    } finally {
      Files.delete(shelf);
      Files.move(aside, shelf);
    }
    assertThat(keys(source)).containsExactly(1);
  }

  @Test
  void aTypeMustStillReadTheOldValues() throws IOException {
    session.execute("CREATE TYPE point (x int)");
    session.execute("ALTER TABLE t ADD p point");
    session.execute("INSERT INTO t (k, p) VALUES (1, {x: 2})");
    take("typed");
    session.execute("ALTER TYPE point ADD y text");
    restore(source, path("typed"), true);
    assertThat(strings(session, "SELECT toJson(p) FROM t"))
        .containsExactly("{\"x\": 2, \"y\": null}");

    session.execute("DROP TABLE t");
    session.execute("DROP TYPE point");
    session.execute("CREATE TYPE point (x text)");
    assertThatThrownBy(() -> restore(source, path("typed"), true))
        .hasMessageContaining("point cannot read");
    assertThat(source.tablesOf(keyspace)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"block", "missing", "short", "swapped", "manifest", "catalog"})
  void damageIsFoundBeforeAnythingChanges(String kind) throws IOException {
    Random random = new Random(1);
    for (int k = 0; k < 8; k++) {
      byte[] noise = new byte[20_000];
      random.nextBytes(noise);
      session.execute("INSERT INTO t (k, v) VALUES (?, ?)", k, HexFormat.of().formatHex(noise));
    }
    take(kind);
    Path copy = copy(path(kind), directory.resolve(kind));
    List<Path> files = list(copy.resolve("data/" + keyspace + "/t"));
    Path victim =
        switch (kind) {
          case "manifest" -> copy.resolve("manifest.json");
          case "catalog" -> copy.resolve("catalog");
          default -> files.getFirst();
        };
    switch (kind) {
      case "missing" -> Files.delete(victim);
      case "short" -> Files.write(victim, Arrays.copyOf(Files.readAllBytes(victim), 4096));
      case "swapped" -> Files.write(victim, Files.readAllBytes(files.getLast()));
      case "manifest" ->
          Files.writeString(
              victim,
              Files.readString(victim).replaceFirst("\"firstStripe\" : 0", "\"firstStripe\" : 9"));
      default -> {
        byte[] bytes = Files.readAllBytes(victim);
        bytes[40] ^= 1;
        Files.write(victim, bytes);
      }
    }
    Restore.Request check = new Restore.Request(copy, Scope.EVERYTHING, false, null, true);
    assertThatThrownBy(() -> other.node().snapshots().restore(check, _ -> {}))
        .hasMessageContaining("" + victim);
    assertThatThrownBy(() -> restore(other, copy, false)).hasMessageContaining("" + victim);
    assertThat(other.node().catalog().keyspace(keyspace)).isNull();
    assertThat(list(directory.resolve("other/snapshots")))
        .noneMatch(path -> path.toString().contains(".scratch"));
  }

  /** Copies the data directory as a kill would leave it just before the restore's last step. */
  @Test
  void aCrashDuringARestoreLeavesTheOldTable() throws IOException {
    insert(1);
    take("old");
    insert(2);
    Path crashed = directory.resolve("crashed");
    Path live = directory.resolve("live");
    try (TestNode node = new TestNode(live)) {
      take("new");
      restore(node, path("new"), false);
      SnapshotHost host =
          new InterruptedHost(node.node().snapshotHost(), () -> copy(live, crashed));
      try (Snapshots snapshots = new Snapshots(host, live, Duration.ZERO)) {
        Restore.Request request =
            new Restore.Request(path("old"), Scope.EVERYTHING, true, null, false);
        assertThatThrownBy(() -> snapshots.restore(request, _ -> {})).hasMessage("interrupted");
      }
      assertThat(keys(node)).containsExactlyInAnyOrder(1, 2);
    }
    try (TestNode node = new TestNode(crashed)) {
      assertThat(keys(node)).containsExactlyInAnyOrder(1, 2);
      restore(node, path("old"), true);
      assertThat(keys(node)).containsExactly(1);
    }
  }

  private record InterruptedHost(SnapshotHost host, Runnable beforeInstall)
      implements SnapshotHost {
    @Override
    public Catalog catalog() {
      return host.catalog();
    }

    @Override
    public <T> List<T> onEveryStore(BiFunction<Store, Integer, CompletableFuture<T>> operation) {
      return host.onEveryStore(operation);
    }

    @Override
    public <T> T alone(Supplier<T> work) {
      return host.alone(work);
    }

    @Override
    public Outcome commit(CatalogCommand command) {
      if (command instanceof RestoreCommand.Install) {
        beforeInstall.run();
        throw new IllegalStateException("interrupted");
      }
      return host.commit(command);
    }

    @Override
    public void announce(SchemaChange change) {
      host.announce(change);
    }
  }

  @Test
  void rolesComeBackOnlyWithEverythingOrOnRequest() throws IOException {
    Path passwordFile = Files.writeString(directory.resolve("password"), "first password");
    Path snapshot;
    try (Node closed =
            Node.start(
                Settings.of(
                    "data_dir=" + directory.resolve("closed"),
                    "port=0",
                    "shards=1",
                    "password_file=" + passwordFile));
        CqlSession root = TestNode.logIn(closed, "cassandra", "first password")) {
      TestNode.useNewKeyspace(root, "shop");
      root.execute("CREATE TABLE t (k int PRIMARY KEY)");
      root.execute("CREATE ROLE clerk WITH LOGIN = true AND PASSWORD = 'of the clerk'");
      root.execute("GRANT SELECT ON t TO clerk");
      snapshot =
          Path.of(
              closed
                  .snapshots()
                  .take(new Tag("all"), Scope.EVERYTHING, true, null, _ -> {})
                  .directory());
    }
    Files.writeString(passwordFile, "second password");
    try (Node fresh =
            Node.start(
                Settings.of(
                    "data_dir=" + directory.resolve("fresh"),
                    "port=0",
                    "shards=1",
                    "password_file=" + passwordFile));
        CqlSession root = TestNode.logIn(fresh, "cassandra", "second password")) {
      Restore.Request all = new Restore.Request(snapshot, Scope.EVERYTHING, true, null, false);
      assertThat(fresh.snapshots().restore(all, _ -> {}).skippedRoles())
          .containsExactly("cassandra");
      try (CqlSession clerk = TestNode.logIn(fresh, "clerk", "of the clerk")) {
        assertThat(clerk.execute("SELECT k FROM shop.t").all()).isEmpty();
        assertThatThrownBy(() -> clerk.execute("TRUNCATE shop.t"))
            .isInstanceOf(UnauthorizedException.class);
      }
      root.execute("DROP ROLE clerk");
      assertThat(fresh.snapshots().restore(all, _ -> {}).roles()).isEmpty();
      assertThat(fresh.catalog().roles().role("clerk")).isNull();
      Restore.Request asked = new Restore.Request(snapshot, Scope.EVERYTHING, true, true, false);
      assertThat(fresh.snapshots().restore(asked, _ -> {}).roles()).containsExactly("clerk");
    }
  }

  @Test
  void aSnapshotExpires() throws IOException, InterruptedException {
    source.node().snapshots().take(new Tag("brief"), scope(), true, Duration.ofSeconds(1), _ -> {});
    Instant deadline = Instant.now().plusSeconds(60);
    while (Files.exists(directory.resolve("source/snapshots/brief"))) {
      assertThat(Instant.now()).isBefore(deadline);
      Thread.sleep(20);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " ", ".", "..", "../x", "a/b", "/tmp/x", ".scratch-1", "a\nb", "a\0"})
  void aTagIsNeverAPath(String text) {
    assertThatThrownBy(() -> new Tag(text)).isInstanceOf(SnapshotException.class);
  }

  private Scope scope() {
    return new Scope(Set.of(keyspace), Set.of());
  }

  private void insert(int key) {
    session.execute("INSERT INTO t (k) VALUES (" + key + ")");
  }

  private void take(String tag) throws IOException {
    source.node().snapshots().take(new Tag(tag), scope(), true, null, _ -> {});
  }

  private Path path(String tag) {
    return source.node().snapshots().directory(new Tag(tag));
  }

  /** The first snapshot that this test's keyspace was given under such a name. */
  private Path automatic(String prefix) throws IOException {
    Listing.Snapshot found =
        source.node().snapshots().list().snapshots().stream()
            .filter(each -> each.tag().startsWith(prefix))
            .filter(each -> each.tables().getFirst().keyspace().equals(keyspace))
            .findFirst()
            .orElseThrow();
    assertThat(found.expiresAt()).isNotNull();
    return Path.of(found.directory());
  }

  private static Restore.Result restore(TestNode node, Path snapshot, boolean replace)
      throws IOException {
    Restore.Request request = new Restore.Request(snapshot, Scope.EVERYTHING, replace, null, false);
    return node.node().snapshots().restore(request, _ -> {});
  }

  private List<Integer> keys(TestNode node) {
    return node.session()
        .execute("SELECT k FROM " + keyspace + ".t")
        .map(row -> row.getInt(0))
        .all();
  }

  private static List<String> strings(CqlSession session, String select) {
    return session.execute(select).map(row -> row.getString(0)).all();
  }

  private static List<Path> list(Path directory) throws IOException {
    if (!Files.exists(directory)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.list(directory)) {
      return paths.sorted().toList();
    }
  }

  private static Path copy(Path from, Path to) {
    try {
      Files.copy(from, to);
      if (Files.isDirectory(from)) {
        list(from).forEach(child -> copy(child, to.resolve(child.getFileName())));
      }
    } catch (NoSuchFileException _) {
      // A running node has deleted it meanwhile.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return to;
  }
}

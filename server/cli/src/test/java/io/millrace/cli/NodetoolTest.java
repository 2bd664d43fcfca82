package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.node.Node;
import io.millrace.node.admin.AdminServer;
import io.millrace.node.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;

/** The reports and the snapshot commands, against one node. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class NodetoolTest {
  private Path directory;
  private Node node;
  private AdminServer admin;
  private CqlSession session;

  @BeforeAll
  void start(@TempDir Path temporary) throws IOException {
    directory = temporary;
    node =
        Node.start(
            Settings.of(
                "data_dir=" + directory.resolve("data"),
                "port=0",
                "admin.port=0",
                "shards=2",
                "stages.pin=off"));
    admin = new AdminServer(node, new LoggingRoutes());
    session = CommandsTest.connect(node);
    for (String keyspace : List.of("shop", "blog")) {
      session.execute(
          "CREATE KEYSPACE %s WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}"
              .formatted(keyspace));
      session.execute("CREATE TABLE %s.a (k text PRIMARY KEY)".formatted(keyspace));
      session.execute("CREATE TABLE %s.b (k text PRIMARY KEY)".formatted(keyspace));
    }
    session.execute("INSERT INTO shop.b (k) VALUES ('one')");
  }

  @AfterEach
  void clearSnapshots() {
    assertThat(run("clearsnapshot --all").status()).isZero();
  }

  @AfterAll
  void stop() {
    session.close();
    admin.close();
    node.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          status                              | UN  127.0.0.1                  | /nodes/0/state      | NORMAL
          info                                | Data Center            : datacenter1 | /shards       | 2
          version                             | ReleaseVersion: 5.0.           | /releaseVersion     | 5.0.9
          statusbinary                        | running                        | /running            | true
          tpstats                             | commit log                     | /0/shard            | 0
          tpstats --by-shard                  | 1/commit log                   | /0/shard            | 0
          compactionstats -H                  | pending tasks: 0               | /failed             | 0
          tablestats shop.a                   | Local write count: 0           | /0/table            | a
          cfstats -i shop blog.a              | Total number of tables: 1      | /0/table            | b
          tablestats -s local_write_count -t 1 | Keyspace: shop                | /0/table            | b
          toppartitions shop a 1              | Nothing recorded               | /millis             | 1
          listsnapshots                       | There are no snapshots         | /trueBytes          | 0
          clearsnapshot -t absent             | No snapshot matched            | /cleared/0          | ''
          flush shop                          | ''                             | /done               | true
          """)
  void eachCommandHasTextJsonAndHelp(String line, String text, String pointer, String value)
      throws IOException {
    assertThat(run(line).out()).contains(text);
    Result json = run(line + " --json");
    assertThat(json.status()).isZero();
    assertThat(json.json().at(pointer).asText()).isEqualTo(value);
    assertThat(run(line + " --help").out()).contains("Usage: millrace", "--json");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          snapshot -t ../../escape        | 1 | A tag has 1 to 200 bytes
          clearsnapshot -t ..             | 1 | A tag has 1 to 200 bytes
          restore -t ../storage           | 1 | A tag has 1 to 200 bytes
          snapshot absent                 | 1 | has no keyspace 'absent'
          snapshot -kt shop               | 1 | KEYSPACE.TABLE
          snapshot -kt shop.a shop        | 2 | give no keyspace
          snapshot -cf a                  | 2 | just one keyspace
          snapshot --ttl soon             | 2 | such as 3d
          clearsnapshot                   | 2 | either -t TAG or --all
          clearsnapshot -t a --older-than 1d | 2 | with --all
          restore                         | 2 | either -t TAG or --from DIR
          restore -t absent               | 1 | There is no snapshot 'absent'
          restore --from absent           | 1 | manifest.json is missing
          tablestats shop.absent          | 1 | does not exist
          cfstats flush                   | 1 | 'flush' does not exist
          tablestats -s colour            | 2 | space_used_live
          toppartitions shop a            | 2 | milliseconds
          setlogginglevel io.millrace LOUD | 1 | The levels are
          """)
  void aMistakeIsExplained(String line, int status, String message) {
    Result result = run(line);
    assertThat(result.err()).contains(message).doesNotContain("\tat ");
    assertThat(result.status()).isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource({"0, 0 bytes", "1023, 1023 bytes", "1024, 1.00 KiB", "1610612736, 1.50 GiB"})
  void aSizeIsShownInTheLargestUnit(long bytes, String text) {
    assertThat(Text.size(bytes)).isEqualTo(text);
  }

  @Test
  void rolesAreRestoredOrNotAsAsked() {
    assertThat(CommandLine.populateCommand(new RestoreCommand()).roles).isNull();
    assertThat(CommandLine.populateCommand(new RestoreCommand(), "--roles").roles).isTrue();
    assertThat(CommandLine.populateCommand(new RestoreCommand(), "--no-roles").roles).isFalse();
  }

  @Test
  void anErrorIsJsonToo() throws IOException {
    assertThat(run("flush absent --json").json().path("error").asText())
        .isEqualTo("Keyspace 'absent' does not exist.");
  }

  @Test
  void snapshotsAreChosenListedAndClearedAsWithNodetool() throws IOException {
    assertThat(run("snapshot -t all").out()).endsWith("Snapshot directory: all\n");
    assertThat(run("snapshot -t all").err()).contains("already exists");
    run("snapshot -t t:1&x=2 -cf b shop --ttl 2d");
    run("snapshot -t some -kt shop.a,blog.b -sf");
    assertThat(listed(""))
        .containsExactly(
            "all blog.a",
            "all blog.b",
            "all shop.a",
            "all shop.b",
            "some blog.b",
            "some shop.a",
            "t:1&x=2 shop.b");
    assertThat(listed(" -nt")).hasSize(6);
    assertThat(run("listsnapshots").out())
        .containsPattern("\nall +shop +b +0 bytes +[1-9].* KiB +2");

    assertThat(run("clearsnapshot --all --older-than 1h").out()).isEqualTo("No snapshot matched\n");
    run("clearsnapshot --all shop");
    assertThat(listed("")).containsExactly("all blog.a", "all blog.b", "some blog.b");
    assertThat(run("restore -t all --check").out()).startsWith("Tables: blog.a, blog.b\n");
  }

  @Test
  void aCopyIsRestoredAndAMissingFileIsNoticed() throws IOException {
    Path taken = Path.of(run("snapshot shop --json").json().path("directory").asText());
    Path away = Files.move(taken, directory.resolve("away"));
    session.execute("DROP TABLE shop.b");
    assertThat(run("listsnapshots --json").json().path("trueBytes").asLong()).isPositive();
    assertThat(run("restore --from " + away).err()).contains("exist: shop.a.");
    assertThat(run("restore --from " + away + " shop b").out())
        .startsWith("Tables: shop.b\nRestored ");
    assertThat(session.execute("SELECT k FROM shop.b").map(row -> row.getString(0)).all())
        .contains("one");

    Files.move(away, taken);
    try (Stream<Path> files = Files.list(taken.resolve("data/shop/b"))) {
      Path lost = files.findFirst().orElseThrow();
      Files.delete(lost);
      Result listing = run("listsnapshots");
      assertThat(listing.err()).contains(lost + " is missing");
      assertThat(listing.status()).isEqualTo(Exit.FAILED);
    }
  }

  @Test
  void aBackupGoesOnlyWhereItMayAndOneTableComesBackFromIt() throws IOException {
    Path backups = directory.resolve("back&ups");
    assertThat(run("backup --to " + backups).err()).contains("is not a directory");
    Files.createDirectory(backups);
    assertThat(run("backup -t ../out --to " + backups).err()).startsWith("A tag has");
    assertThat(run("backup --to " + backups + "/../data").err()).contains("outside the data");
    Path file = Files.createFile(backups.resolve("file"));
    assertThat(run("backup -t file --to " + backups).err()).contains(file + ": File exists");
    Files.delete(file);
    session.execute("INSERT INTO blog.b (k) VALUES ('saved')");
    assertThat(run("backup -t one --to " + backups).out()).contains(backups + "/one. Nodes: 1.");
    assertThat(run("backup --json --to " + backups).json().path("copiedBytes").asLong(-1)).isZero();
    assertThat(
            run("backup --json --full -t two --to " + backups).json().path("copiedBytes").asLong())
        .isPositive();

    session.execute("INSERT INTO blog.b (k) VALUES ('later')");
    assertThat(run("restore --check --from " + backups + "/one").out()).contains("is sound");
    assertThat(run("restore --replace --from " + backups + "/one blog b").out())
        .startsWith("Tables: blog.b\nReplaced: blog.b\n");
    assertThat(session.execute("SELECT k FROM blog.b").map(row -> row.getString(0)).all())
        .containsExactly("saved");
    session.execute("TRUNCATE blog.b");
  }

  @Test
  void aHotKeyCannotCommandTheTerminal() {
    CompletableFuture<Result> watched =
        CompletableFuture.supplyAsync(() -> run("toppartitions -a READS blog a 1000"));
    while (!watched.isDone()) {
      session.execute("SELECT k FROM blog.a WHERE k = ?", "\u001b[2Jhot");
    }
    assertThat(watched.join().out())
        .containsPattern("\nblog.a +'\\?\\[2Jhot' +[1-9]")
        .doesNotContain("writes");
  }

  @Test
  void aLoggingLevelIsSetAndTakenBack() {
    Logger logger = LoggerFactory.getLogger("io.millrace.example.Part");
    run("setlogginglevel io.millrace.example trace");
    assertThat(logger.isTraceEnabled()).isTrue();
    assertThat(run("getlogginglevels").out()).containsPattern("io.millrace.example +TRACE");
    run("setlogginglevel");
    assertThat(logger.isTraceEnabled()).isFalse();
  }

  private List<String> listed(String options) throws IOException {
    List<String> rows = new ArrayList<>();
    for (JsonNode snapshot : run("listsnapshots --json" + options).json().path("snapshots")) {
      for (JsonNode table : snapshot.path("tables")) {
        rows.add(
            "%s %s.%s"
                .formatted(
                    snapshot.path("tag").asText(),
                    table.path("keyspace").asText(),
                    table.path("table").asText()));
      }
    }
    return rows;
  }

  private Result run(String line) {
    return Result.run(("-p " + admin.port() + " " + line).split(" "));
  }
}

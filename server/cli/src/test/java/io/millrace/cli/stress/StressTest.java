package io.millrace.cli.stress;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.management.ThreadMXBean;
import io.millrace.node.Node;
import io.millrace.node.config.Settings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class StressTest {
  private static final String EVERY_TYPE =
      "src/test/resources/io/millrace/cli/stress/every-type.yaml";

  /** Unprepared reads through a {@link Relay}, which can tell them from the statement's PREPARE. */
  private static final String RELAYED = "--partitions 1 --mix read=1 --unprepared --connections 1";

  private record Run(int status, String out, String err) {
    JsonNode at(String pointer) throws IOException {
      return new ObjectMapper().readTree(out).requiredAt(pointer);
    }

    long number(String pointer) throws IOException {
      return at(pointer).asLong();
    }

    Run succeeded() {
      assertThat(status).as(err).isZero();
      return this;
    }
  }

  private Path directory;
  private Node node;
  private Servers servers;
  private Connection connection;
  private int tests;
  private String keyspace;

  @BeforeAll
  void start(@TempDir Path temporary) throws IOException {
    directory = temporary;
    node =
        Node.start(
            Settings.of(
                "data_dir=" + directory.resolve("data"), "port=0", "admin.port=0", "shards=2"));
    servers =
        new Servers(
            new Servers.Target(
                List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), node.cqlPort())),
                null,
                null,
                new ClientOptions(),
                Duration.ofSeconds(30)));
    connection = servers.connect(1).getFirst();
  }

  @BeforeEach
  void takeAKeyspace() {
    keyspace = "k" + tests++;
  }

  @AfterAll
  void stop() throws IOException {
    servers.close();
    node.close();
  }

  Stream<String> workloads() throws IOException {
    try (Stream<Path> shipped = Files.list(Path.of("../../jmh/profiles"))) {
      return Stream.concat(Stream.of("key-value", "time-series"), shipped.map(Path::toString))
          .toList()
          .stream();
    }
  }

  @ParameterizedTest
  @MethodSource("workloads")
  void everyShippedWorkloadRunsPreparedAndNot(String workload) throws IOException {
    for (String form : List.of("", " --unprepared --no-fill")) {
      Run run = stress(workload + " --partitions 20 --requests 101 --threads 2" + form).succeeded();
      assertThat(run.number("/requests")).isEqualTo(101);
    }
  }

  @ParameterizedTest
  @CsvSource({"cosine, 48", "cosine, 130", "dot_product, 64", "euclidean, 64"})
  void ourIndexesRecallNineteenOfTwentyNeighbours(String similarity, int dimensions)
      throws IOException {
    String points =
        profile(
            """
            schema:
              - CREATE TABLE t (k int PRIMARY KEY, v vector<float, %s>)
              - "CREATE INDEX IF NOT EXISTS ON t (v) USING 'sai' WITH OPTIONS = {'similarity_function': '%s'}"
            partitions: 2000
            columns: {v: {clusters: 4}}
            fill: write
            operations:
              write: INSERT INTO t (k, v) VALUES (?, ?)
              nearest: SELECT k FROM t ORDER BY v ANN OF ? LIMIT 10
            """
                .formatted(dimensions, similarity));
    stress(points + " --duration 0").succeeded();
    node.maintenance()
        .flush(List.copyOf(node.catalog().existingKeyspace(keyspace).tables().values()));
    String measure = points + " --no-fill --recall 40";
    assertThat(stress(measure).succeeded().at("/recall").asDouble()).isBetween(0.95, 1.0);
    // Most of the nearest are among the rows that were never written.
    assertThat(stress(measure + " --partitions 8000").at("/recall").asDouble()).isBetween(0.1, 0.4);
  }

  @Test
  void theProfileInTheManualRuns() throws IOException {
    String yaml =
        Files.readString(Path.of("../../docs/stress.md")).split("```yaml")[1].split("```")[0];
    Run run = stress(profile(yaml) + " --partitions 30 --requests 200").succeeded();
    assertThat(run.at("/operations/history/checked_columns")).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        " --unprepared",
        " --protocol 5",
        " --protocol 5 --compress --unprepared",
        " --shard-aware",
        " --driver --protocol 5 --compress"
      })
  void everyTypeReadsBackAsWritten(String form) throws IOException {
    Run run = stress(EVERY_TYPE + " --requests 300" + form).succeeded();
    assertThat(run.at("/operations/row/checked_columns")).hasSize(24);
    assertThat(run.at("/operations/scan/checked_columns")).hasSize(24);
    assertThat(run.number("/operations/scan/rows_read"))
        .isEqualTo(run.number("/operations/scan/requests") * count("things"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", batch: 4", ", batch: 4, batch_over: partitions"})
  void aFillWritesEachRowAndNoOther(String batch) throws IOException {
    String yaml =
        """
        schema: CREATE TABLE t (p int, c int, PRIMARY KEY (p, c))
        fill: w
        operations: {w: {cql: 'INSERT INTO t (p, c) VALUES (?, ?)' %s}}
        """
            .formatted(batch);
    stress(profile(yaml) + " --partitions 23 --rows 1..9 --threads 3 --duration 0").succeeded();
    assertThat(count("t"))
        .isEqualTo(
            new Population(23, Distribution.parse("1..9", 1, 9), Population.Access.UNIFORM)
                .totalRows());
  }

  @Test
  void damagedNullAndLostRowsAreEachFound() throws IOException {
    stress("--partitions 50 --duration 0").succeeded();
    cql("UPDATE %s.key_value SET value = 0x00 WHERE key = 3");
    cql("DELETE value FROM %s.key_value WHERE key = 4");
    cql("DELETE FROM %s.key_value WHERE key = 49");
    String check = "--partitions 50 --no-fill --mix read=1 --access sequential --requests 50";
    Run run = stress(check);
    assertThat(run.status).isEqualTo(1);
    assertThat(run.at("/faults"))
        .hasToString("{\"errors\":0,\"wrong\":2,\"missing\":1,\"unanswered\":0}");
    assertThat(run.err)
        .contains("(partition 3, row 0): value is 0x00, not", "value is null", "0 rows, not 1");
    assertThat(stress(check + " --seed 1").number("/faults/wrong")).isEqualTo(49);
    stress(check + " --no-verify").succeeded();
  }

  @Test
  void aScanFindsDamageOnALaterPageAndALostRow() throws IOException {
    String scan = "../../jmh/profiles/scan.yaml --partitions 600 --requests 1";
    assertThat(stress(scan).succeeded().number("/rows_read")).isEqualTo(6000);
    cql("UPDATE %s.readings SET value = 0x00 WHERE sensor = 3 AND number = 9");
    assertThat(stress(scan + " --no-fill").number("/faults/wrong")).isEqualTo(1);
    cql("DELETE FROM %s.readings WHERE sensor = 3 AND number = 9");
    assertThat(stress(scan + " --no-fill").err).contains("5999 rows, not 6000");
  }

  @Test
  void errorsAndFailedConditionsAreFaults() throws IOException {
    Run refused = stress("--partitions 5 --consistency any --mix read=1 --requests 7");
    assertThat(refused.status).isEqualTo(1);
    assertThat(refused.number("/faults/errors")).isEqualTo(7);
    Run unfilled =
        stress("../../jmh/profiles/conditional.yaml --no-fill --mix renew=1 --requests 5");
    assertThat(List.of(unfilled.number("/not_applied"), unfilled.number("/faults/wrong")))
        .containsExactly(5L, 5L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " --protocol 5"})
  void valuesLargerThanTheSocketBuffersPass(String form) throws IOException {
    Run run =
        stress("--partitions 4 --size value=3M --requests 6 --connections 1" + form).succeeded();
    assertThat(run.number("/requests")).isEqualTo(6);
    assertThat(run.number("/sent_bytes") + run.number("/received_bytes"))
        .isBetween(18_000_000L, 18_100_000L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"4", "5"})
  void compressionShrinksBothWays(String version) throws IOException {
    String slices = "../../jmh/profiles/slices.yaml --partitions 2 --protocol " + version;
    for (String load :
        List.of(
            " --mix write=1 --requests 20",
            " --no-fill --mix forward=1 --access sequential --requests 20")) {
      String bytes = load.contains("write") ? "/sent_bytes" : "/received_bytes";
      assertThat(stress(slices + load + " --compress").succeeded().number(bytes))
          .isLessThan(stress(slices + load).succeeded().number(bytes) * 9 / 10);
    }
  }

  @Test
  void shardAwareRequestsArriveAtTheShardOfTheirKey() throws IOException {
    String profile =
        profile(
            """
            schema: CREATE TABLE t (a text, b int, PRIMARY KEY ((a, b)))
            operations: {write: 'INSERT INTO t (b, a) VALUES (?, ?)'}
            """);
    ClientOptions client = new ClientOptions();
    client.shardAware = true;
    LoadOptions load = new LoadOptions();
    load.connections = 2;
    Overrides overrides = new Overrides();
    overrides.keyspace = keyspace;
    overrides.access = "sequential";
    Profile parsed = ProfileReader.read(profile, overrides);
    stress(profile + " --access sequential --requests 50").succeeded();
    try (Servers aware =
        new Servers(
            new Servers.Target(servers.target.addresses(), null, null, client, load.timeout))) {
      List<Connection> both = aware.connect(2);
      Schema schema = new Schema(aware, both, parsed, new Schema.Options());
      schema.use(both);
      Workload workload = new Workload(parsed, new RequestOptions(), schema, aware, both);
      Operation write = new Operation(parsed.operations().getFirst(), workload, new Faults());
      new Worker(
              both,
              new Sender.Task(
                  new Chooser(workload, List.of(write), false, 0, 1),
                  new Sender.Pace(50, Long.MAX_VALUE, 0, 2, Long.MAX_VALUE),
                  new Faults(),
                  new AtomicBoolean(),
                  System.nanoTime()))
          .run();
      long requestBytes = (both.get(0).sentBytes + both.get(1).sentBytes) / 50;
      for (Connection each : both) {
        assertThat(each.sentBytes / requestBytes)
            .isEqualTo(
                cql("SELECT cast(token(a, b) AS text) FROM %s.t").stream()
                    .filter(row -> each.shard.owns(Long.parseLong(row.getFirst())))
                    .count());
      }
    }
    assertThat(stress("--shard-aware --connections 1").err).contains("only 1 of the 2 shards");
  }

  @Test
  void theDriversAnswersAreCheckedToo() throws IOException {
    String scan = "../../jmh/profiles/scan.yaml --partitions 600";
    stress(scan + " --duration 0").succeeded();
    cql("DELETE FROM %s.readings WHERE sensor = 3 AND number = 9");
    assertThat(stress(scan + " --no-fill --driver --requests 1").err)
        .contains("5999 rows, not 6000");
  }

  @Test
  void eachLineOfInputIsARunAndAppendsFurtherRows() throws IOException {
    Run run =
        stress(
                node.cqlPort(),
                "time-series --partitions 1 --no-fill --mix append=1 --rate 1000 --on-demand",
                "30ms\n20ms\n")
            .succeeded();
    assertThat(run.out.lines()).hasSize(2);
    long written = 0;
    for (String line : run.out.lines().toList()) {
      written += new Run(0, line, "").number("/requests");
    }
    assertThat(count("time_series")).isEqualTo(written);
    assertThat(stress(node.cqlPort(), "--no-fill --on-demand", "soon\n").err)
        .contains("not 'soon'");
  }

  @Test
  void aSearchFindsTheWordsThatWereWritten() throws IOException {
    Run run =
        stress("../../jmh/profiles/text-search.yaml --partitions 100 --mix search=1 --requests 100")
            .succeeded();
    assertThat(run.number("/rows_read")).isPositive();
  }

  @Test
  void aUsersTableIsNeitherOverwrittenNorDroppedUnasked() {
    cql(
        "CREATE KEYSPACE %s WITH replication = {'class': 'SimpleStrategy', 'replication_factor':"
            + " 1}");
    cql("CREATE TABLE %s.key_value (key bigint PRIMARY KEY, value blob)");
    cql("INSERT INTO %s.key_value (key, value) VALUES (0, textAsBlob('mine'))");
    cql("INSERT INTO %s.key_value (key, value) VALUES (77, textAsBlob('mine'))");
    for (String options : List.of("", " --recreate", " --no-fill", " --mix read=1")) {
      Run run = stress("--partitions 1 --requests 5" + options);
      assertThat(run.status).isEqualTo(2);
      assertThat(run.err).contains("did not create", "--write-existing");
    }
    stress("--partitions 1 --requests 5 --no-fill --mix read=1 --no-verify --recreate").succeeded();
    assertThat(cql("SELECT value FROM %s.key_value"))
        .containsExactly(List.of("mine"), List.of("mine"));
    stress("--partitions 1 --requests 5 --write-existing --recreate").succeeded();
    assertThat(cql("SELECT value FROM %s.key_value")).hasSize(2).containsOnlyOnce(List.of("mine"));
  }

  @Test
  void itsOwnTableIsDroppedOnlyWhenAsked() throws IOException {
    stress("--partitions 9 --duration 0").succeeded();
    String other =
        profile(
            """
            schema: CREATE TABLE key_value (key int PRIMARY KEY)
            operations: {read: SELECT * FROM key_value}
            """);
    assertThat(stress(other + " --requests 1").err).contains("another definition", "--recreate");
    assertThat(count("key_value")).isEqualTo(9);
    stress(other + " --requests 1 --recreate").succeeded();
    assertThat(count("key_value")).isZero();
  }

  @Test
  void whatOnlyTheServerCanRefuseNamesItsLine() throws IOException {
    String table = "schema: CREATE TABLE t (k int PRIMARY KEY)\n";
    assertThat(stress(profile(table + "operations:\n  a: SELECT absent FROM t")).err)
        .contains(".yaml:3: a: ", "absent");
    assertThat(stress(profile(table + "operations:\n  a: SELECT k FROM t LIMIT ?")).err)
        .contains(".yaml:3: a: give the marker");
    assertThat(
            stress(profile(table + "columns:\n  kk: {size: 1}\noperations: {a: SELECT k FROM t}"))
                .err)
        .contains(".yaml:3: kk: no column or marker has this name");
  }

  @Test
  void aStallIsChargedToEveryRequestThatFellDueInIt() throws IOException {
    try (Relay relay = new Relay(node.cqlPort(), "key = 0", _ -> Thread.sleep(1200))) {
      Run run = stress(relay.port(), RELAYED + " --depth 1 --rate 1000 --requests 200").succeeded();
      // Only the first request was at the server, and the last fell due 200 ms after it.
      assertThat(run.number("/latency_us/p50")).isGreaterThan(1_000_000);
      assertThat(run.err).contains("requests/s");
      assertThat(run.number("/series/0/requests_per_second")).isZero();
    }
  }

  @Test
  void aRateIsNeverExceeded() throws IOException {
    Run run = stress("--partitions 5 --rate 1000 --duration 300ms --threads 2").succeeded();
    assertThat(run.number("/requests") + run.number("/unsent")).isEqualTo(300);
  }

  @Test
  void aLostOrSilentServerEndsTheRunWithAFault() throws IOException {
    for (Relay.Mischief mischief :
        List.<Relay.Mischief>of(Socket::close, _ -> Thread.sleep(60_000))) {
      try (Relay relay = new Relay(node.cqlPort(), "key = 0", mischief)) {
        Run run = stress(relay.port(), RELAYED + " --depth 3 --duration 1h --timeout 2s");
        assertThat(run.status).as(run.err).isEqualTo(1);
        assertThat(run.number("/faults/unanswered")).isEqualTo(3);
      }
    }
  }

  @Test
  void aRequestAllocatesNothing() throws Exception {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    stress("--partitions 100 --requests 100").succeeded();
    var run =
        CompletableFuture.supplyAsync(
            () -> stress("--partitions 100 --no-fill --requests 200k --depth 128"));
    long allocated = 0;
    while (!run.isDone()) {
      for (Thread thread : Thread.getAllStackTraces().keySet()) {
        if (thread.getName().equals("stress-0")) {
          allocated = Math.max(allocated, threads.getThreadAllocatedBytes(thread.threadId()));
        }
      }
      Thread.sleep(5);
    }
    run.get().succeeded();
    // The smallest object has 16 bytes; buffers and histograms take the rest as they grow.
    assertThat(allocated).isBetween(1L, 200_000L * 12);
  }

  private Run stress(String arguments) {
    return stress(node.cqlPort(), arguments);
  }

  private Run stress(int port, String arguments) {
    return stress(port, arguments, "");
  }

  private Run stress(int port, String arguments, String input) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String line =
        "%s --port %s --keyspace %s --warmup 0 --json".formatted(arguments, port, keyspace);
    int status =
        new CommandLine(new StressCommand(new ByteArrayInputStream(input.getBytes(UTF_8))))
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(line.split(" "));
    return new Run(status, out.toString(), err.toString());
  }

  private String profile(String yaml) throws IOException {
    return Files.writeString(Files.createTempFile(directory, "", ".yaml"), yaml).toString();
  }

  private List<List<String>> cql(String statement) {
    return servers.query(connection, statement.replace("%s", keyspace));
  }

  private long count(String table) {
    return cql("SELECT * FROM %s." + table).size();
  }
}

package io.millrace.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import io.millrace.stages.Transport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NodeTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({"io_uring, auto, V5, lz4", "epoll, threads, V4, snappy", "nio, threads, V3, none"})
  void keepsRowsThroughRestartsWithOtherShardCounts(
      String transport, String disk, String version, String compression) {
    assumeTrue(Transport.valueOf(transport.toUpperCase(Locale.ROOT)).isAvailable());
    int rows = 500;
    int written = 0;
    for (int shards : new int[] {2, 1, 4}) {
      try (TestNode node =
              new TestNode(
                  directory, "transport=" + transport, "disk=" + disk, "shards=" + shards);
          CqlSession session =
              TestNode.connect(
                  node.node().cqlPort(),
                  config ->
                      config
                          .withString(DefaultDriverOption.PROTOCOL_VERSION, version)
                          .withString(DefaultDriverOption.PROTOCOL_COMPRESSION, compression)
                          .withInt(DefaultDriverOption.REQUEST_PAGE_SIZE, 77))) {
        if (written == 0) {
          TestNode.useNewKeyspace(session, "k");
          session.execute("CREATE TABLE t (k int PRIMARY KEY, v text)");
        }
        PreparedStatement insert = session.prepare("INSERT INTO k.t (k, v) VALUES (?, ?)");
        for (int i = 0; i < rows; i++, written++) {
          session.execute(insert.bind(written, "v" + written));
          if (i == rows / 2) {
            node.node().maintenance().flush(node.node().catalog().tables());
          }
        }
        assertThat(session.execute("SELECT * FROM k.t").all())
            .hasSize(written)
            .allMatch(row -> row.getString("v").equals("v" + row.getInt("k")));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"V4", "V5"})
  void preparedStatementsFollowTheSchema(String version) {
    try (TestNode node = new TestNode(directory);
        CqlSession other =
            TestNode.connect(
                node.node().cqlPort(),
                config -> config.withString(DefaultDriverOption.PROTOCOL_VERSION, version))) {
      CqlSession session = node.sessionInNewKeyspace("k");
      session.execute("CREATE TABLE t (k int PRIMARY KEY, z text)");
      session.execute("INSERT INTO t (k, z) VALUES (1, 'z')");
      String text = "SELECT * FROM k.t WHERE k = ?";
      PreparedStatement select = other.prepare(text);
      assertThat(select.getPartitionKeyIndices()).containsExactly(0);

      // Someone else prepares it anew, so this client is never told to.
      session.execute("ALTER TABLE t ADD a int");
      session.prepare(text);
      Row row = other.execute(select.bind(1)).one();
      assertThat(row.getFormattedContents()).isEqualTo("[k:1, a:NULL, z:'z']");

      session.execute("DROP TABLE t");
      assertThatThrownBy(() -> other.execute(select.bind(1)))
          .isInstanceOf(InvalidQueryException.class);
      session.execute("CREATE TABLE t (k int PRIMARY KEY, b boolean)");
      session.execute("INSERT INTO t (k, b) VALUES (1, true)");
      assertThat(other.execute(select.bind(1)).one().getFormattedContents())
          .isEqualTo("[k:1, b:true]");
    }
  }

  @Test
  void refusesLevelsThatOneNodeCannotMeet() {
    try (TestNode node = new TestNode(directory)) {
      CqlSession session = node.session();
      session.execute(
          "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor':"
              + " 3}");
      session.execute("CREATE TABLE k.t (k int PRIMARY KEY)");
      SimpleStatement insert = SimpleStatement.newInstance("INSERT INTO k.t (k) VALUES (1)");
      assertThatThrownBy(() -> session.execute(insert.setConsistencyLevel(ConsistencyLevel.QUORUM)))
          .hasMessageContaining("UnavailableException");
      assertThat(session.execute("SELECT * FROM k.t").all()).isEmpty();
    }
  }

  @Test
  void tellsDriversOfOtherClientsSchemaChanges() throws Exception {
    try (TestNode node = new TestNode(directory);
        CqlSession watcher =
            TestNode.connect(
                node.node().cqlPort(),
                config ->
                    config
                        .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, true)
                        .withDuration(
                            DefaultDriverOption.METADATA_SCHEMA_WINDOW, Duration.ofMillis(10)))) {
      TestNode.useNewKeyspace(node.session(), "k");
      for (int i = 0; i < 3000 && watcher.getMetadata().getKeyspace("k").isEmpty(); i++) {
        Thread.sleep(10);
      }
      assertThat(watcher.getMetadata().getKeyspace("k")).isPresent();
    }
  }

  @Test
  void refusesATakenDirectoryOrPort() {
    try (TestNode node = new TestNode(directory.resolve("a"))) {
      assertThatThrownBy(() -> new TestNode(directory.resolve("a"))).hasMessageContaining("in use");
      assertThatThrownBy(
              () -> new TestNode(directory.resolve("b"), "port=" + node.node().cqlPort()))
          .hasMessageContaining("Cannot listen on");
    }
    new TestNode(directory.resolve("b")).close();
  }
}

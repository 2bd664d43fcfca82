package io.millrace.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Plays the files under {@code src/test/cql}, whose results are Cassandra 5.0's. To record them,
 * run this with {@code -Dcql.record=PORT} against a Cassandra on loopback; {@code -Dcql.files=GLOB}
 * chooses files.
 */
class CqlFilesTest {
  private static TestNode one;
  private static TestNode three;

  @BeforeAll
  static void start(@TempDir Path directory) {
    one = new TestNode(directory.resolve("one"), "shards=1");
    three = new TestNode(directory.resolve("three"), "shards=3", "cache=off");
  }

  @AfterAll
  static void stop() {
    one.close();
    three.close();
  }

  static List<Path> files() throws IOException {
    List<Path> files = new ArrayList<>();
    try (var found =
        Files.newDirectoryStream(
            Path.of("src/test/cql"), System.getProperty("cql.files", "*.cql"))) {
      found.forEach(files::add);
    }
    return files;
  }

  @ParameterizedTest
  @MethodSource("files")
  void givesTheResultsFromMemory(Path file) throws IOException {
    try (CqlSession session = inNewKeyspace(one.node().cqlPort())) {
      String results = CqlFile.play(file, statement -> CqlFile.run(session, statement, false, 0));
      assertThat(results.lines()).containsExactlyElementsOf(Files.readAllLines(file));
    }
  }

  @ParameterizedTest
  @MethodSource("files")
  void givesThemFromFilesOnThreeShardsAtAnyPageSize(Path file) throws IOException {
    try (CqlSession session = inNewKeyspace(three.node().cqlPort())) {
      String results = CqlFile.play(file, statement -> flushAndPage(session, statement));
      assertThat(results.lines()).containsExactlyElementsOf(Files.readAllLines(file));
    }
  }

  private static List<String> flushAndPage(CqlSession session, String statement) {
    if (!statement.startsWith("SELECT")) {
      return CqlFile.run(session, statement, false, 0);
    }
    String keyspace = session.getKeyspace().orElseThrow().asInternal();
    three.node().maintenance().flush(three.tablesOf(keyspace));
    List<String> whole = CqlFile.run(session, statement, false, 0);
    // Rows of several partitions are sorted together only without paging.
    if (!statement.matches(".* IN .*ORDER BY.*")) {
      for (int pageSize = 1; pageSize <= 3; pageSize++) {
        assertThat(CqlFile.run(session, statement, pageSize == 3, pageSize))
            .as("%s in pages of %d", statement, pageSize)
            .isEqualTo(whole);
      }
    }
    return whole;
  }

  @ParameterizedTest
  @MethodSource("files")
  @EnabledIfSystemProperty(named = "cql.record", matches = "\\d+")
  void record(Path file) throws IOException {
    assumeFalse(file.endsWith("corrected.cql"), "Cassandra's results are wrong for this file");
    try (CqlSession session = inNewKeyspace(Integer.getInteger("cql.record"))) {
      Files.writeString(file, CqlFile.play(file, each -> CqlFile.run(session, each, false, 0)));
      session.execute("DROP KEYSPACE " + session.getKeyspace().orElseThrow());
    }
  }

  private static CqlSession inNewKeyspace(int port) {
    CqlSession session =
        TestNode.connect(port, config -> config.withInt(DefaultDriverOption.REQUEST_PAGE_SIZE, 0));
    TestNode.useNewKeyspace(session, "cql" + UUID.randomUUID().toString().replace("-", ""));
    return session;
  }
}
